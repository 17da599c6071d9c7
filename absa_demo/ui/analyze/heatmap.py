"""Words against aspects, for each attention."""

from collections.abc import Sequence

from absa_demo.explain.heatmap import Column, Heatmap, Row
from absa_demo.schema import ModelInfo
from absa_demo.text.names import plain_names
from absa_demo.ui.analyze.focus import Focus
from absa_demo.ui.shared.figures import saveable, shortened
from absa_demo.ui.shared.highlight import ATTENTION_NAMES
from absa_demo.ui.shared.markup import Html, join, tag
from absa_demo.ui.shared.palette import PLAIN, colour, labelled

_TITLE = "Where the model looks"
_WRITTEN = 0.05  # a weight below this is only tinted
_DARKEST = 72  # percent of the hue, at which the figure on it can still be read


def pager(focus: Focus, parts: int) -> Html:
    if parts < 2:
        return Html()
    buttons = (
        tag(
            "button.chip",
            title,
            data_pick=focus.on_part(part),
            disabled=None if 0 <= part < parts else "",
        )
        for title, part in (("← Earlier words", focus.part - 1), ("Later words →", focus.part + 1))
    )
    return tag("div.chips", *buttons, tag("span.muted", f"Part {focus.part + 1:,} of {parts:,}"))


def _word(column: Column, focus: Focus) -> Html:
    is_removed = column.start == focus.removed
    button = tag(
        "button" + ".removed" * is_removed,
        shortened(column.word, 16),
        data_pick=focus.on_word(column.start, in_heatmap=True),
        aria_pressed=str(is_removed).lower(),
    )
    return tag("th" + ".opens" * column.opens_sentence, button, scope="col")


def _cells(weights: Sequence[float], hues: Sequence[str]) -> Html:
    """There are hundreds, and they hold nothing of a user's, so they are written without `tag`."""
    return Html(
        "".join(
            f'<td style="--hue:{hue};--glow:{_DARKEST * weight**0.7:.0f}%" title="{weight:.3f}">'
            f"{f'{weight:.2f}'.removeprefix('0') if weight >= _WRITTEN else ''}</td>"
            for weight, hue in zip(weights, hues, strict=True)
        )
    )


def _look(row: Row, info: ModelInfo, name: str) -> tuple[Html, list[str]]:
    """Return a row's header, with the symbol of each polarity in it, and its cells' hues."""
    found = {polarity: info.side(polarity) for polarity in row.polarities if polarity}
    hues = {polarity: colour(polarity, side) for polarity, side in found.items()}
    symbols = (
        tag("span", labelled(p, side)[0], style=f"color:{hues[p]}", title=p)
        for p, side in found.items()
    )
    kind = "th" if found else "th.muted"
    header = tag(kind, shortened(name, 30), " ", *symbols, scope="row", title=name)
    return header, [hues.get(polarity or "", PLAIN) for polarity in row.polarities]


def heatmap_table(
    drawn: Heatmap, info: ModelInfo, attentions: Sequence[str], focus: Focus, source: str
) -> Html:
    if not attentions:
        return tag("p.empty", "n/a: this model has no such attention")
    if not drawn.columns:
        return Html()
    names = plain_names(info.aspects)
    looks = [_look(row, info, names[row.aspect]) for row in drawn.rows]
    words = tag("thead", tag("tr", tag("td"), *(_word(each, focus) for each in drawn.columns)))
    blocks = (
        tag(
            "tbody",
            tag(
                "tr.attention",
                tag("th", ATTENTION_NAMES[name], scope="rowgroup"),
                tag("td", colspan=len(drawn.columns)),
            ),
            *(
                tag("tr", header, _cells(row.weights[name], hues))
                for row, (header, hues) in zip(drawn.rows, looks, strict=True)
            ),
        )
        for name in attentions
    )
    polarities = dict.fromkeys(p for row in drawn.rows for p in row.polarities if p)
    key = [*(labelled(p, info.side(p)) for p in polarities), "grey: the aspect does not come up"]
    if len(drawn.rows) < len(info.aspects):
        key.append(f"{len(drawn.rows)} of {len(info.aspects)} aspects, the likeliest or the chosen")
    table = tag("div.wide", tag("table", words, *blocks), tabindex=0)
    return saveable("heatmap", _TITLE, source, join([table, tag("p.muted", " · ".join(key))]))
