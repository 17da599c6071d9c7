"""The original text, lit by attention. The pieces always join back to the exact input."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from absa_demo.explain.verdicts import Highlight, highlights
from absa_demo.schema import Prediction
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.markup import Html, join, tag
from absa_demo.ui.shared.palette import colour

ATTENTION_NAMES = {
    "aspect": "Topic words",
    "sentiment": "Opinion words",
    "shared": "Shared attention",
    "aspect_states": "Topic words, in context",
    "sentiment_vectors": "Opinion words, alone",
}
ATTENTION_HELP = (
    "Topic words are the papers' aspect attention, and opinion words their sentiment attention. "
    "Shared is AS-Capsules' third attention, which feeds both answers. The joint model has each of "
    "the two twice: over words alone, and over words in context."
)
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


def _word(
    text: str,
    strength: float,
    polarity: str | None,
    side: int | None,
    *extra: str,
    **attributes: object,
) -> Html:
    classes = ["span", "word", *extra]
    if strength >= _STRONG:
        classes += ["strong", _UNDERLINES[side or 0]]
    style = f"--hue:{colour(polarity, side)};--glow:{42 * strength:.0f}%"
    return tag(".".join(classes), text, style=style, **attributes)


def _weave(text: str, words: Iterable[tuple[int, int, Html]]) -> Html:
    pieces, position = [], 0
    for start, end, word in words:
        pieces += [text[position:start], word]
        position = end
    return join([*pieces, text[position:]])


def _weights(word: Highlight, names: Mapping[str, str]) -> list[str]:
    return [
        f"{names[about]}, {ATTENTION_NAMES[attention].lower()}: {weight:.2f}"
        for about, attention, weight in word.weights
        if weight >= 0.005
    ] or ["0.00"]


def highlighted(
    prediction: Prediction,
    aspect: str | None,
    attentions: Sequence[str],
    on_word: Callable[[int], str],
    removed: int | None,
) -> Html:
    """`on_word` gives what a click on the word at a start sends, and `removed` is such a start."""
    names, text = plain_names(prediction.info.aspects), prediction.text
    words = (
        (
            word.start,
            word.end,
            _word(
                text[word.start : word.end],
                word.strength,
                word.polarity,
                prediction.info.side(word.polarity),
                *["removed"] * (word.start == removed),
                data_pick=on_word(word.start),
                title="\n".join(_weights(word, names)),
                data_aspect=names[word.leads] if word.leads and aspect is None else None,
            ),
        )
        for word in highlights(prediction, aspect, attentions)
    )
    return tag("div.lit", _weave(text, words), dir="auto")


def weighted_text(
    text: str,
    words: Sequence[tuple[int, int, float]],
    polarity: str | None,
    side: int | None = None,
    marked: Sequence[tuple[int, int]] = (),
) -> Html:
    """Highlight words that are given as a start, an end and a weight."""
    strongest = max((weight for _, _, weight in words), default=0) or 1.0

    def lit(start: int, end: int, weight: float) -> tuple[int, int, Html]:
        extra, title = ["marked"] * ((start, end) in marked), f"weight {weight:.2f}"
        return (
            start,
            end,
            _word(text[start:end], weight / strongest, polarity, side, *extra, title=title),
        )

    return tag("div.lit", _weave(text, (lit(*word) for word in words)), dir="auto")
