"""How a model did on labelled texts: shown after a training, and in the Models tab."""

from collections.abc import Mapping

import gradio as gr

from absa_demo.checkpoint.scores import HEADLINE, percent
from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.evaluation.mistakes import Mistake
from absa_demo.schema import Sides
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.events import Updates
from absa_demo.ui.shared.highlight import weighted_text
from absa_demo.ui.shared.markup import Html, badge, heading, join, notices, table, tag
from absa_demo.ui.shared.widgets import html_block, plot
from absa_demo.ui.train.charts import confusion_chart

_PER_ASPECT = ("detection_f1", "polarity_accuracy", "pair_f1")
_KEY = (
    "In percent. Detection is finding the aspects, and polarity is judging those that are "
    "labelled. Joint accuracy and pair F1 need both to be right."
)


def _worded(text: str, invented: bool) -> str:
    """Matching a language model's labels of its own inventions is not accuracy."""
    return text.replace("accuracy", "agreement") if invented else text


def score_table(
    first_column: str, scores: Mapping[str, Mapping[str, float | None]], invented: bool = False
) -> Html:
    rows = ([name, *(percent(found.get(m)) for m in HEADLINE)] for name, found in scores.items())
    return table([first_column, *(_worded(t, invented) for t in HEADLINE.values())], rows)


class ScoresView:
    def __init__(self) -> None:
        with gr.Column(visible=False) as self.box:
            self._headline = html_block()
            with gr.Row():
                with gr.Column(min_width=320):
                    self._aspects = html_block()
                with gr.Column(min_width=320):
                    html_block(
                        heading("What it confuses", "Each label, against the model's answer.")
                    )
                    self._confusion = plot()
            self._mistakes = html_block()
        self.outputs = [self.box, self._headline, self._aspects, self._confusion, self._mistakes]

    def draw(
        self, evaluations: Mapping[str, Evaluation], remarks: Html, invented: bool = False
    ) -> Updates:
        """Show the first model in detail, and any other beside it in the headline."""
        first = next(iter(evaluations.values()))
        headline = score_table(
            "Model", {name: e.headline for name, e in evaluations.items()}, invented
        )
        notes = notices(first.scores.get("notes", ()))
        mistakes = [_mistake(mistake, first.sides) for mistake in first.mistakes]
        return {
            self.box: gr.update(visible=True),
            self._headline: join(
                [heading("Scores", _worded(_KEY, invented)), remarks, notes, headline]
            ),
            self._aspects: join([heading("By aspect"), _aspect_table(first, invented)]),
            self._confusion: confusion_chart(first.scores["confusion"], first.sides),
            self._mistakes: join(
                [
                    heading("Worst mistakes", "The wrong answers that it was surest of."),
                    tag("ol.passages", *mistakes, tabindex=0) if mistakes else tag("p", "None."),
                ]
            ),
        }


def _aspect_table(evaluation: Evaluation, invented: bool) -> Html:
    aspects = evaluation.scores["aspects"]
    names = plain_names(list(aspects))
    rows = [
        [names[aspect], f"{found['labels']:,}", *(percent(found[m]) for m in _PER_ASPECT)]
        for aspect, found in sorted(aspects.items(), key=lambda item: -item[1]["labels"])
    ]
    return table(["Aspect", "Labels", *(_worded(HEADLINE[m], invented) for m in _PER_ASPECT)], rows)


def _mistake(mistake: Mistake, sides: Sides) -> Html:
    def answer(who: str, polarity: str | None) -> Html:
        return tag(
            "span",
            tag("span.muted", who),
            " ",
            badge(polarity, side=sides.get(polarity)) if polarity else "absent",
        )

    name = plain_names([mistake.aspect])[mistake.aspect]
    side = sides.get(mistake.predicted or "")
    answers = [answer("labelled", mistake.gold), answer("predicted", mistake.predicted)]
    return tag(
        "li",
        weighted_text(mistake.text, mistake.highlights, mistake.predicted, side),
        tag("div.facts", tag("strong", name), *answers),
    )
