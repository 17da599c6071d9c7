"""Figures that are drawn as plain HTML or SVG, which a browser shows far sooner than Plotly's."""

from absa_demo.ui.shared.markup import Html, tag

_SOURCE_CHARACTERS = 240


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


def saveable(kind: str, title: str, source: str, *children: object) -> Html:
    """Mark a figure for save.js, which heads its files with the title and the source.

    Parts of the class `unsaved`, such as controls, are left out of the files.
    """
    source = shortened(source, _SOURCE_CHARACTERS)
    return tag(f"div.{kind}", *children, data_figure=title, data_source=source)
