"""Analyze: one review, one or two models."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gradio as gr

from absa_demo.aspects.ready import find_ready_list, ready_lists
from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.insights.explain import disagreements, ranked
from absa_demo.schema import InputError, ModelInfo
from absa_demo.text.names import plain_names
from absa_demo.ui.analyze.charts import probability_chart, sentiment_chart
from absa_demo.ui.analyze.verdict import by_sentence, verdict
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.highlight import (
    ATTENTION_HELP,
    ATTENTION_NAMES,
    MAIN_ATTENTIONS,
    highlighted,
    weight_table,
)
from absa_demo.ui.shared.markup import heading, join, problem, tag
from absa_demo.ui.shared.widgets import Choices, among, html_block, pick, plot, shown
from absa_demo.workspace.readings import Reading, at_threshold, read, readings
from absa_demo.workspace.visitor import Visitor

_ALL = ""
_LOWEST, _HIGHEST = 0.01, 0.99  # of the threshold
_OTHER_DOMAINS = ("apps", "courses", "employers", "hotels", "products")
_NO_EXAMPLES = ("The pizza was divine, but our waiter ignored us.",)


def _examples(config: Config) -> Sequence[str]:
    return config.provenance.examples[:6] or _NO_EXAMPLES


def _example_buttons(config: Config, can_name: bool) -> str:
    buttons = (
        tag("button.chip", text[:80], data_pick=pick(example=number), title=text)
        for number, text in enumerate(_examples(config))
    )
    others = (
        tag(
            "button.chip",
            name,
            data_pick=pick(aspects=name, example=True),
            title=ready.example,
        )
        for name, ready in ready_lists().items()
        if name in _OTHER_DOMAINS
    )
    return join(
        [
            "" if config.takes_names else tag("div.chips", tag("span.muted", "Try"), *buttons),
            tag("div.chips", tag("span.muted", "Other kinds of review"), *others)
            if can_name
            else "",
        ]
    )


def _choices(infos: list[ModelInfo]) -> list[Choices]:
    """Return the aspects, then the attentions, that these models can light."""
    aspects = plain_names(list({aspect: None for info in infos for aspect in info.aspects}))
    attentions = {name: ATTENTION_NAMES[name] for info in infos for name in info.attentions}
    return [
        [(everything, _ALL), *((label, name) for name, label in names.items())]
        for everything, names in (
            ("All detected aspects", aspects),
            ("Topic and opinion", attentions),
        )
    ]


class _Panel:
    """One model's column. The controls run across the page between its answer and its charts."""

    def __init__(self, number: int) -> None:
        self._is_first = number == 1
        with gr.Column(min_width=320, visible=self._is_first, elem_id=f"reading-{number}") as box:
            self.answer = html_block()
        self.boxes = [box]

    def add_charts(self) -> None:
        with gr.Column(min_width=320, visible=self._is_first) as box:
            self.name = html_block()
            with gr.Row():
                with gr.Column(min_width=320):
                    html_block(heading("What it talks about", "The probability of each aspect."))
                    self.probabilities = plot()
                with gr.Column(min_width=320):
                    html_block(heading("How it feels", "Faded rows are below the threshold."))
                    self.sentiments = plot()
        self.boxes.append(box)
        self.drawn = [self.answer, self.probabilities, self.sentiments]


class AnalyzeTab:
    def __init__(self, events: Events) -> None:
        store = events.services.store
        model, self._can_name = store.served[store.default], ANY_ASPECT_MODEL in store.served
        example, threshold = _examples(model.config)[0], model.config.threshold

        with gr.Row(elem_classes="ask"):
            self.text = gr.Textbox(
                example,
                label="Review",
                placeholder="Paste a sentence or a whole review. Shift+Enter analyzes it.",
                lines=2,
                max_lines=12,
                scale=6,
                elem_id="review",
            )
            button = gr.Button("Analyze", variant="primary", scale=0, min_width=140)
        self.examples = html_block(_example_buttons(model.config, self._can_name))
        self.message = html_block()
        with gr.Row(elem_classes="readings"):
            self.panels = [_Panel(1), _Panel(2)]
        with gr.Row(elem_classes="lenses"):
            lens = partial(gr.Dropdown, value=_ALL, min_width=200, filterable=False)
            aspects, attentions = _choices([model.info])
            self.aspect = lens(aspects, label="Highlight")
            self.attention = lens(attentions, label="Words to light")
            self.threshold = gr.Slider(
                _LOWEST, _HIGHEST, threshold, step=0.01, label="Threshold", min_width=240
            )
        html_block(tag("p.muted", ATTENTION_HELP))
        with gr.Row():
            for panel in self.panels:
                panel.add_charts()
        self._open_with(read(store.default, model, example, {}))

        # The model that the text and the threshold were meant for.
        self._meant_for = gr.Textbox(store.default, elem_classes="unseen")
        controls: list[Any] = [self.text, self.threshold, self.aspect, self.attention]
        controls.append(self._meant_for)
        # Gradio rebuilds every output that an event leaves unchanged, so the frequent have few.
        answer = [*(output for panel in self.panels for output in panel.drawn), self.message]
        layout = [*self.panels[1].boxes, *(panel.name for panel in self.panels), self.examples]
        events.follow(
            View(
                "analyze",
                "#analyze",
                lambda visitor: visitor.models.selection_key,
                self.lay_out,
                [*answer, *layout],
                controls,
                self.message,
                is_prefilled=True,
            )
        )
        asks = [button.click, self.text.submit, *(control.input for control in controls[1:4])]
        events.on(asks, self.analyze, controls, answer)
        events.on_pick("#analyze", self.take_offer, controls, [*answer, *controls[:2]])

    def _open_with(self, reading: Reading) -> None:
        """Put the first result in the page itself, so that it is there when the page appears."""
        panel = self.panels[0]
        drawn = self._draw([reading], reading.prediction.threshold, _ALL, _ALL)
        panel.answer.value = drawn[panel.answer]
        for chart in (panel.probabilities, panel.sentiments):
            chart.value = drawn[chart].model_dump()

    def lay_out(
        self, visitor: Visitor, text: str, threshold: Any, aspect: str, attention: str, was: str
    ) -> Updates:
        """Fit the tab to the selected models. Each brings its own threshold and examples."""
        names = visitor.models.selected
        infos = visitor.models.infos()
        config = visitor.models.get(names[0]).config
        updates: Updates = {
            self.examples: _example_buttons(config, self._can_name),
            self._meant_for: names[0],
        }
        if was != names[0]:
            threshold = updates[self.threshold] = config.threshold
            earlier = visitor.models.configs().get(was, config)
            if text in _examples(earlier) and text not in _examples(config):
                text = updates[self.text] = _examples(config)[0]
        updates |= {box: shown(names[1:]) for box in self.panels[1].boxes}
        for panel, name in zip(self.panels, names, strict=False):
            updates[panel.name] = tag("div.byline", tag("h3", name)) if names[1:] else ""
        aspects, attentions = _choices(infos)
        aspect, attention = among(aspect, aspects), among(attention, attentions)
        updates[self.aspect] = gr.update(choices=aspects, value=aspect)
        updates[self.attention] = gr.update(choices=attentions, value=attention)
        return updates | self.analyze(visitor, text, threshold, aspect, attention, names[0])

    def analyze(
        self, visitor: Visitor, text: str, threshold: Any, aspect: str, attention: str, was: str
    ) -> Updates:
        visitor.workspace.remember("analyze", [text, threshold, aspect, attention, was])
        try:
            answers, failure = readings(visitor, text or "")
        except InputError as error:
            blank = dict.fromkeys(output for panel in self.panels for output in panel.drawn)
            return {self.message: problem(error), **blank}
        # On the way to typing 0.7, the box holds nothing and then 0.
        if not isinstance(threshold, int | float) or not _LOWEST <= threshold <= _HIGHEST:
            threshold = answers[0].prediction.threshold
        drawn = self._draw(answers, threshold, aspect, attention)
        return {self.message: problem(failure) if failure else ""} | drawn

    def take_offer(
        self, visitor: Visitor, sent: Pick, text: str, threshold: Any, *rest: str
    ) -> Updates:
        """Take a click on an example, on an offer, or on the threshold's reset."""
        models = visitor.models
        if offered := sent.get("model"):
            models.select([str(offered), *models.selected[1:]])
            return {}
        if "aspects" in sent:
            ready = find_ready_list(str(sent["aspects"]))
            visitor.aspects.switch_to(ready.name if ready else None)
            if not (ready and sent.get("example")):
                return {}
            return {self.text: ready.example} | self.analyze(
                visitor, ready.example, threshold, *rest
            )
        config = models.get(models.selected[0]).config
        if sent.get("reset"):
            threshold = config.threshold
        else:
            text = dict(enumerate(_examples(config))).get(sent.get("example", 0), text)
        changed = {self.threshold: threshold} if sent.get("reset") else {self.text: text}
        return changed | self.analyze(visitor, text, threshold, *rest)

    def _draw(
        self, answers: list[Reading], threshold: float, aspect: str, attention: str
    ) -> Updates:
        predictions = at_threshold([reading.prediction for reading in answers], threshold)
        lit = aspect or None, [attention] if attention else MAIN_ATTENTIONS
        updates: Updates = dict.fromkeys(self.panels[1].drawn)
        for panel, reading, prediction, other in zip(
            self.panels, answers, predictions, reversed(predictions), strict=False
        ):
            lacks = attention and attention not in prediction.info.attentions
            results = ranked(prediction, like=predictions[0])
            updates[panel.answer] = join(
                [
                    verdict(
                        reading,
                        prediction,
                        results,
                        disagreements(prediction, other),
                        self._can_name,
                    ),
                    highlighted(prediction, *lit),
                    tag("p.muted", "This model has no such attention.") if lacks else "",
                    by_sentence(prediction),
                    weight_table(prediction, *lit),
                ]
            )
            updates[panel.probabilities] = probability_chart(prediction, results)
            updates[panel.sentiments] = sentiment_chart(prediction, results)
        return updates
