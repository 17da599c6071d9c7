"""All that the tab shows of the selected models' answers to one text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from absa_demo.corpus.corrections import Correction, overrule
from absa_demo.explain.heatmap import heatmap, parts
from absa_demo.explain.removal import Removal
from absa_demo.explain.verdicts import disagreements, ranked
from absa_demo.schema import Prediction
from absa_demo.server.models.answers import Reading
from absa_demo.text.entities import aspects_under
from absa_demo.ui.analyze.charts import aspect_chart
from absa_demo.ui.analyze.focus import Focus
from absa_demo.ui.analyze.heatmap import heatmap_table, pager
from absa_demo.ui.analyze.removal import removal_table
from absa_demo.ui.analyze.verdict import by_sentence, verdict
from absa_demo.ui.shared.figures import saveable
from absa_demo.ui.shared.highlight import MAIN_ATTENTIONS, highlighted
from absa_demo.ui.shared.markup import Html, heading, join, tag

_CHART_HELP = "Each aspect's probability, and each polarity's. Faded rows are below the threshold."
_HEATMAP_HELP = "Each row's attention adds up to 1 over a sentence. Click a word to remove it."
_KEY = "Darker words have more attention. A straight line marks praise, and a wavy one complaint."
_CLICK = "Click a word to see the answer without it."


class Shown(NamedTuple):
    """One model's answer, at the chosen threshold."""

    reading: Reading
    prediction: Prediction
    removal: Removal | None = None

    @property
    def source(self) -> str:
        return f"By {self.reading.model}, on “{self.prediction.text}”"


@dataclass(frozen=True)
class Drawing:
    models: list[Shown]
    aspect: str | None  # or an entity. None: all that are detected
    attention: str | None  # None: topic and opinion in the text, and all in the heatmap
    focus: Focus
    can_name: bool
    checks: Sequence[
        Correction
    ] = ()  # they overrule a verdict, but not the charts of what a model did

    def answer(self, place: int) -> Html:
        """Return one model's verdict and its highlighted text."""
        shown, focus = self.models[place], self.focus
        prediction, checked = overrule(shown.prediction, self.checks)
        other, _ = overrule(self.models[-1 - place].prediction, self.checks)
        results = ranked(prediction, like=self.models[0].prediction)
        attentions = [self.attention] if self.attention else MAIN_ATTENTIONS
        lit = highlighted(prediction, self.aspect, attentions, focus.on_word, focus.removed)
        lacks = self.attention and self.attention not in prediction.info.attentions
        hint = tag("p.muted.unsaved.hint", "This model has no such attention." if lacks else _CLICK)
        text = saveable(
            "text", "The words behind the verdict", f"By {shown.reading.model}. {_KEY}", lit, hint
        )
        return join(
            [
                verdict(
                    shown.reading,
                    prediction,
                    results,
                    disagreements(prediction, other),
                    self.can_name,
                    checked,
                ),
                text if prediction.sentences else "",
                "" if focus.in_heatmap else self._removal(shown),
                by_sentence(prediction),
            ]
        )

    def evidence(self) -> Html:
        """Return the models' charts side by side, and their heatmaps one under the other."""
        first = self.models[0].prediction
        if not first.sentences:
            return Html()
        charts = (
            tag(
                "div",
                self._name(s),
                aspect_chart(s.prediction, ranked(s.prediction, first), s.source),
            )
            for s in self.models
        )
        return join(
            [
                heading("Every aspect", _CHART_HELP),
                tag("div.pair" if self.models[1:] else "div", *charts),
                heading("Where the model looks", _HEATMAP_HELP),
                *self._heatmaps(),
            ]
        )

    def _heatmaps(self) -> list[Html]:
        spans = parts(self.models[0].prediction)
        focus = replace(self.focus, part=min(self.focus.part, len(spans) - 1))
        drawn = [pager(focus, len(spans))]
        for shown in self.models:
            info = shown.prediction.info
            chosen = aspects_under(self.aspect or "", info.aspects)
            cells = heatmap(shown.prediction, spans[focus.part], first=chosen)
            attentions = [name for name in info.attentions if self.attention in (None, name)]
            source = f"Attention of {shown.reading.model}. Each row adds up to 1 over a sentence."
            table = heatmap_table(cells, info, attentions, focus, source)
            removal = self._removal(shown) if focus.in_heatmap else ""
            drawn.append(tag("section", self._name(shown), table, removal))
        return drawn

    def _name(self, shown: Shown) -> Html:
        return tag("h4", shown.reading.model)

    def _removal(self, shown: Shown) -> Html:
        return removal_table(shown.removal, shown.prediction.info, self.focus, shown.reading.model)
