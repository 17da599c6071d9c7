"""How a Prediction draws itself in a notebook. Styles are inline, since a notebook drops sheets."""

from __future__ import annotations

import math
from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from absa_demo.inference.prediction import AspectResult, Prediction, Sentence

_MAX_ASPECTS, _MAX_SENTENCES = 12, 3  # the latter for each aspect
# The page's colour and symbol for praise, for complaint and for neither.
_LOOKS = {1: ("31,131,198", "▲"), -1: ("221,100,18", "▼"), 0: ("139,147,161", "●")}
_CELL = 'style="padding:4px 10px;text-align:left;vertical-align:top"'
# Jupyter would read what stands between two dollar signs as a formula.
_NO_FORMULAS = "tex2jax_ignore mathjax_ignore"


def _text(value: str) -> str:
    return escape(value.encode(errors="replace").decode())


def _lit(prediction: Prediction, sentence: Sentence, aspect: int) -> str:
    """Return the sentence, with each word tinted by the larger of its two attentions."""
    info, text = prediction.info, prediction.text
    rows = [sentence.attention(aspect, n) for n in ("aspect", "sentiment") if n in info.attentions]
    if not rows:
        return _text(text[sentence.start : sentence.end])
    hue, _ = _LOOKS[info.side(sentence.polarity(aspect))]
    weights = [max(column) for column in zip(*rows, strict=True)]
    pieces, position, strongest = [], sentence.start, max(weights) or 1
    for start, end, weight in zip(sentence.starts, sentence.ends, weights, strict=True):
        style = f"border-radius:3px;background:rgba({hue},{0.45 * weight / strongest:.2f})"
        word = f'<span style="{style}" title="{weight:.2f}">{_text(text[start:end])}</span>'
        pieces += [_text(text[position:start]), word]
        position = end
    return "".join(pieces)


def _row(prediction: Prediction, result: AspectResult) -> str:
    index = prediction.info.aspects.index(result.aspect)
    found = [s for s in prediction.sentences if s.probabilities[index] >= prediction.threshold]
    sentences = [_lit(prediction, sentence, index) for sentence in found[:_MAX_SENTENCES]]
    if len(found) > _MAX_SENTENCES:
        sentences.append(f"<small>and {len(found) - _MAX_SENTENCES:,} more</small>")
    _, symbol = _LOOKS[prediction.info.side(result.polarity)]
    cells = [
        f"<b>{_text(result.aspect)}</b>",
        f"{symbol}&nbsp;{_text(str(result.polarity))}",
        "n/a" if math.isnan(result.probability) else f"{result.probability:.0%}",
        "<br>".join(sentences),
    ]
    return "<tr>" + "".join(f"<td {_CELL}>{cell}</td>" for cell in cells) + "</tr>"


def draw(prediction: Prediction) -> str:
    """Return HTML with the text, and a row for each detected aspect with its words highlighted."""
    detected, notes = prediction.detected, list(prediction.notes)
    if not detected:
        notes.insert(0, "No aspect was detected.")
    if len(detected) > _MAX_ASPECTS:
        notes.insert(0, f"These are the likeliest {_MAX_ASPECTS} of {len(detected)} aspects.")
    titles = ("Aspect", "Polarity", "Probability", "Attended words")
    header = "".join(f"<th {_CELL}>{title}</th>" for title in titles)
    rows = "".join(_row(prediction, result) for result in detected[:_MAX_ASPECTS])
    return "".join(
        [
            f'<div class="{_NO_FORMULAS}">',
            f'<p style="white-space:pre-wrap" dir="auto">{_text(prediction.text)}</p>',
            f"<table><tr>{header}</tr>{rows}</table>" if rows else "",
            *(f"<p><small>{_text(note)}</small></p>" for note in notes),
            "</div>",
        ]
    )
