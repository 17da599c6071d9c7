"""How a Prediction draws itself in a notebook."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Template

from absa_demo.schema import MAIN_ATTENTIONS

if TYPE_CHECKING:
    from absa_demo.inference.prediction import Prediction, Sentence


def draw(prediction: Prediction) -> str:
    """Return HTML with the text, and a row for each detected aspect with its words highlighted."""
    source = Path(__file__).with_suffix(".html").read_text("utf-8")
    template = Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    html: str = template.render(prediction=prediction, weighed=_weighed)
    return html.encode(errors="replace").decode()  # a notebook cannot save half an emoji


def _weighed(sentence: Sentence, aspect: int) -> Iterator[tuple[int, int, float]]:
    """Yield each word's start and end, and the larger of its two attentions."""
    names = [name for name in MAIN_ATTENTIONS if name in sentence.info.attentions]
    rows = [sentence.attention(aspect, name) for name in names]
    for start, end, *weights in zip(sentence.starts, sentence.ends, *rows, strict=True):
        yield start, end, max(weights, default=0.0)
