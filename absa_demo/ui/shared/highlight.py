"""The original text, lit by attention. The pieces always join back to the exact input."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import pandas as pd

from absa_demo.insights.corpus import Corpus, Passage
from absa_demo.insights.explain import Highlight, highlights
from absa_demo.schema import Prediction
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.markup import Html, badge, join, table, tag
from absa_demo.ui.shared.palette import colour

ATTENTION_NAMES = {
    "aspect": "Topic",
    "sentiment": "Opinion",
    "shared": "Shared",
    "aspect_states": "Topic, in context",
    "sentiment_vectors": "Opinion, word alone",
}
ATTENTION_HELP = (
    "Topic words are the papers' aspect attention, and opinion words their sentiment attention. "
    "Shared is AS-Capsules' third attention, which feeds both answers. The joint model has each of "
    "the two twice: over words alone, and over words in context."
)
MAIN_ATTENTIONS = ("aspect", "sentiment")
_STRONG = 0.5  # from here a word is underlined too, so that colour is not the only cue
_TABLED_WORDS = 100
_UNDERLINES = {1: "praise", -1: "complaint", 0: "other"}


def _word(
    text: str, strength: float, polarity: str | None, side: int, *extra: str, **attributes: object
) -> Html:
    classes = ["span", "word", *extra]
    if strength >= _STRONG:
        classes += ["strong", _UNDERLINES[side]]
    style = f"--hue:{colour(polarity)};--glow:{42 * strength:.0f}%"
    return tag(".".join(classes), text, style=style, **attributes)


def _weave(text: str, words: Iterable[tuple[int, int, Html]]) -> Html:
    pieces, position = [], 0
    for start, end, word in words:
        pieces += [text[position:start], word]
        position = end
    return join([*pieces, text[position:]])


def _weights(glow: Highlight, names: Mapping[str, str]) -> list[str]:
    return [
        f"{names[about]}, {ATTENTION_NAMES[attention].lower()}: {weight:.2f}"
        for about, attention, weight in glow.weights
        if weight >= 0.005
    ] or ["0.00"]


def weight_table(prediction: Prediction, aspect: str | None, attentions: Sequence[str]) -> Html:
    """What hovering tells, for a keyboard or a finger."""
    names = plain_names(prediction.info.aspects)
    rows = [
        (prediction.text[glow.start : glow.end][:40], " · ".join(_weights(glow, names)))
        for glow in islice(highlights(prediction, aspect, attentions), _TABLED_WORDS)
    ]
    if not rows:
        return Html()
    title = "Word by word" + f" (the first {_TABLED_WORDS})" * (len(rows) == _TABLED_WORDS)
    weights = table(["Word", "Its largest attention weights"], rows, "weights")
    return tag("details", tag("summary", title), weights)


def highlighted(prediction: Prediction, aspect: str | None, attentions: Sequence[str]) -> Html:
    names, text = plain_names(prediction.info.aspects), prediction.text
    words = (
        (
            glow.start,
            glow.end,
            _word(
                text[glow.start : glow.end],
                glow.strength,
                glow.polarity,
                prediction.info.side(glow.polarity),
                title="\n".join(_weights(glow, names)),
                data_aspect=names[glow.leads] if glow.leads and aspect is None else None,
            ),
        )
        for glow in highlights(prediction, aspect, attentions)
    )
    return tag("div.lit", _weave(text, words), dir="auto")


def weighted_text(text: str, words: Iterable[tuple[int, int, float]], polarity: str | None) -> Html:
    """Highlight words that are given as a start, an end and a strength from 0 to 1."""
    lit = ((a, b, _word(text[a:b], strength, polarity, None)) for a, b, strength in words)
    return tag("div.lit", _weave(text, lit), dir="auto")


def _passage(
    passage: Passage, side: int, names: Mapping[str, str], row: pd.Series, dates: str
) -> Html:
    strongest = max(weight for _, _, weight in passage.words) or 1.0
    words = (
        (
            start,
            end,
            _word(
                passage.text[start:end],
                weight / strongest,
                passage.polarity,
                side,
                *(["marked"] if (start, end) in passage.marked else []),
                title=f"weight {weight:.2f}",
            ),
        )
        for start, end, weight in passage.words
    )
    facts = [
        row["group"],
        None if pd.isna(row["date"]) else row["date"].strftime(dates),
        None if pd.isna(row["rating"]) else f"{row['rating']:g} ★",
        f"review {passage.row + 1:,}",
    ]
    return tag(
        "li",
        tag("div.lit", _weave(passage.text, words), dir="auto"),
        tag(
            "div.facts",
            badge(passage.polarity or "", names[passage.aspect or ""]),
            tag("span.muted", " · ".join(filter(None, facts))),
        ),
    )


def passage_list(corpus: Corpus, passages: list[Passage], total: int) -> Html:
    names = plain_names(corpus.info.aspects)
    count = f"{total:,} sentence{'' if total == 1 else 's'}"
    if total > len(passages):
        count += f"; {len(passages)} of the strongest are shown"
    dates = "%b %Y" if (corpus.rows["date"].dropna().dt.day == 1).all() else "%Y-%m-%d"
    items = (
        _passage(
            passage, corpus.info.side(passage.polarity), names, corpus.rows.loc[passage.row], dates
        )
        for passage in passages
    )
    return join([tag("p.muted", count), tag("ol.passages", *items, tabindex=0)])
