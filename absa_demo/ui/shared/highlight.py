"""A text, lit by attention. Its pieces always join back to the exact input."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from absa_demo.ui.shared.palette import colour

ATTENTION_NAMES = {
    "aspect": "Topic words",
    "sentiment": "Opinion words",
    "shared": "Shared attention",
    "aspect_states": "Topic words, in context",
    "sentiment_vectors": "Opinion words, alone",
}
MAIN_ATTENTIONS = ("aspect", "sentiment")
_STRONG = 0.5  # from here a word is underlined too, so that colour is not the only cue
_UNDERLINES = {1: "praise", -1: "complaint", 0: "other"}


class Piece(NamedTuple):
    """A lit word, and the plain text between it and the word before."""

    before: str
    word: str = ""  # empty in the last piece
    classes: str = ""
    style: str = ""
    title: str = ""


def look(strength: float, polarity: str | None, side: int | None) -> tuple[str, str]:
    """Return the classes and the style of a word that is lit so strongly, from 0 to 1."""
    classes = f"word strong {_UNDERLINES[side or 0]}" if strength >= _STRONG else "word"
    return classes, f"--hue:{colour(polarity, side)};--glow:{42 * strength:.0f}%"


def weighted_pieces(
    text: str,
    words: Sequence[tuple[int, int, float]],
    polarity: str | None,
    side: int | None,
    marked: Sequence[tuple[int, int]],
) -> Iterator[Piece]:
    """Cut a text at its words, which are given as a start, an end and a weight."""
    strongest, position = max((weight for _, _, weight in words), default=0) or 1.0, 0
    for start, end, weight in words:
        classes, style = look(weight / strongest, polarity, side)
        classes += " marked" * ((start, end) in marked)
        yield Piece(text[position:start], text[start:end], classes, style, f"weight {weight:.2f}")
        position = end
    yield Piece(text[position:])
