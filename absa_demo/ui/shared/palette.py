"""One colour and one symbol per polarity, and words lit by attention in those colours."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from zlib import crc32

from absa_demo.schema import CONFLICT, MIXED, NEGATIVE, NEUTRAL, NO_POLARITY, POSITIVE
from absa_demo.text.polarities import guess_sides
from absa_demo.ui.shared.charts import Mark

# The hues are Okabe and Ito's, which colour-blind readers can tell apart.
PRAISE, COMPLAINT, PLAIN, ACCENT = "#1f83c6", "#dd6412", "#8b93a1", "#0f9272"
SERIES: tuple[tuple[str, Mark], ...] = (
    (ACCENT, "circle"),
    ("#7a6fd0", "square"),
    ("#a8902a", "diamond"),
)
GHOST = "rgba(139,147,161,0.45)"
_KNOWN = {
    POSITIVE: (PRAISE, "▲"),
    NEGATIVE: (COMPLAINT, "▼"),
    NEUTRAL: (PLAIN, "●"),
    NO_POLARITY: (ACCENT, "○"),
    MIXED: ("#c268a0", "◆"),
    CONFLICT: ("#c268a0", "◆"),
}
_BY_SIDE = {1: ("#56b4e9", "△"), -1: ("#e69f00", "▽")}
_OTHERS = (("#7a6fd0", "■"), ("#a8902a", "★"), ("#3fa7a0", "✚"), ("#a06a4b", "◐"))
ATTENTION_NAMES = {
    "aspect": "Topic words",
    "sentiment": "Opinion words",
    "shared": "Shared attention",
    "aspect_states": "Topic words, in context",
    "sentiment_vectors": "Opinion words, alone",
}
_STRONG = 0.5  # from here a word is underlined too, so that colour is not the only cue
_UNDERLINES = {1: "praise", -1: "complaint", 0: "other"}


def _style(polarity: str, side: int | None) -> tuple[str, str]:
    """Return a polarity's colour and symbol. With no `side`, that is guessed from the name."""
    side = guess_sides([polarity])[polarity] if side is None else side
    other = _OTHERS[crc32(polarity.encode(errors="replace")) % len(_OTHERS)]
    return _KNOWN.get(polarity) or _BY_SIDE.get(side or 0, other)


def colour(polarity: str | None, side: int | None = None) -> str:
    return ACCENT if polarity is None else _style(polarity, side)[0]


def labelled(polarity: str, side: int | None = None) -> str:
    return f"{_style(polarity, side)[1]} {polarity.replace('_', ' ')}"


class Piece(NamedTuple):
    """A lit word, and the plain text between it and the word before."""

    before: str
    word: str = ""  # empty in the last piece
    classes: str = ""
    style: str = ""
    title: str = ""


def word_style(strength: float, polarity: str | None, side: int | None) -> tuple[str, str]:
    """Return the classes and the style of a lit word. `strength` is from 0 to 1."""
    classes = f"word strong {_UNDERLINES[side or 0]}" if strength >= _STRONG else "word"
    return classes, f"--hue:{colour(polarity, side)};--glow:{42 * strength:.0f}%"


def weighted_pieces(
    text: str,
    words: Sequence[tuple[int, int, float]],
    polarity: str | None,
    side: int | None,
    marked: Sequence[tuple[int, int]],
) -> Iterator[Piece]:
    """Cut a text at its `words`: each a start, an end and a weight. No character is lost."""
    strongest, position = max((weight for _, _, weight in words), default=0) or 1.0, 0
    for start, end, weight in words:
        classes, style = word_style(weight / strongest, polarity, side)
        classes += " marked" * ((start, end) in marked)
        yield Piece(text[position:start], text[start:end], classes, style, f"weight {weight:.2f}")
        position = end
    yield Piece(text[position:])
