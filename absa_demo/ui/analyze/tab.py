"""Analyze: one review, one or two models."""

import time
from collections.abc import Sequence
from functools import partial

import gradio as gr

from absa_demo.checkpoint.config import Config
from absa_demo.checkpoint.storage import read_config
from absa_demo.inference.advice import fitting_models
from absa_demo.inference.analyzer import Analyzer
from absa_demo.insights.explain import disagreements, ranked
from absa_demo.schema import InputError, ModelInfo
from absa_demo.text.names import plain_names
from absa_demo.ui.analyze.charts import probability_chart, sentiment_chart
from absa_demo.ui.analyze.verdict import by_sentence, verdict
from absa_demo.ui.shared.context import Pickers, Services, Updates, chosen_models, on
from absa_demo.ui.shared.highlight import (
    ATTENTION_HELP,
    ATTENTION_NAMES,
    MAIN_ATTENTIONS,
    highlighted,
    weight_table,
)
from absa_demo.ui.shared.markup import heading, join, problem, tag
from absa_demo.ui.shared.widgets import html_block, pick, picked, plot
from absa_demo.ui.visitors import Reading

_ALL = ""
_NO_EXAMPLES = ("The pizza was divine, but our waiter ignored us.",)


def _examples(analyzer: Analyzer) -> Sequence[str]:
    return analyzer.config.provenance.examples[:6] or _NO_EXAMPLES


def _example_buttons(analyzer: Analyzer) -> str:
    buttons = (
        tag("button.chip", text[:80], data_pick=pick(example=number), title=text)
        for number, text in enumerate(_examples(analyzer))
    )
    return tag("div.chips", tag("span.muted", "Try"), *buttons)


def _choices(infos: list[ModelInfo]) -> list[list[tuple[str, str]]]:
    """The aspects, then the attentions, that these models can light."""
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
    def __init__(self, services: Services, pickers: Pickers, clicks: gr.HTML) -> None:
        self._services = services
        self._picker = pickers.model
        model = services.store.served[services.store.default]
        self._opening = [self._read(model.name, model, _examples(model)[0], {})]

        with gr.Row(elem_classes="ask"):
            self.text = gr.Textbox(
                _examples(model)[0],
                label="Review",
                placeholder="Paste a sentence or a whole review. Shift+Enter analyzes it.",
                lines=2,
                max_lines=12,
                scale=6,
                elem_id="review",
            )
            button = gr.Button("Analyze", variant="primary", scale=0, min_width=140)
        self.examples = html_block(_example_buttons(model))
        self.message = html_block()
        with gr.Row(elem_classes="readings"):
            self.panels = [_Panel(1), _Panel(2)]
        with gr.Row(elem_classes="lenses"):
            lens = partial(gr.Dropdown, value=_ALL, min_width=200, filterable=False)
            aspects, attentions = _choices([model.info])
            self.aspect = lens(aspects, label="Highlight")
            self.attention = lens(attentions, label="Words to light")
            self.threshold = gr.Slider(
                0.01, 0.99, model.config.threshold, step=0.01, label="Threshold", min_width=240
            )
        html_block(tag("p.muted", ATTENTION_HELP))
        with gr.Row():
            for panel in self.panels:
                panel.add_charts()
        self._open_with(model.config.threshold)

        view = [self.threshold, self.aspect, self.attention]
        ask = [pickers.model, pickers.second, *view]
        # Gradio rebuilds every output that an event leaves unchanged, so the frequent have few.
        drawn = [output for panel in self.panels for output in panel.drawn]
        answer = [*drawn, self.message]
        layout = [*self.panels[1].boxes, *(panel.name for panel in self.panels), *view]
        everything = [*answer, *layout, self.text, self.examples]
        on([button.click, self.text.submit], self.analyze, [self.text, *ask], answer)
        on([clicks.click], self.take_offer, ask, [*answer, self.text, pickers.model])
        on([pickers.second.change], self.compare, [self.text, *ask], everything)
        on([pickers.model.change], self.change_model, [self.text, *ask], everything)
        on(
            [self.threshold.input, self.aspect.input, self.attention.input],
            self.redraw,
            view,
            drawn,
        )

    def _open_with(self, threshold: float) -> None:
        """Put the first result in the page itself, so that it is there when the page appears."""
        panel, drawn = self.panels[0], self._draw(self._opening, threshold, _ALL, _ALL)
        panel.answer.value = drawn[panel.answer]
        for chart in (panel.probabilities, panel.sentiments):
            chart.value = drawn[chart].model_dump()

    def _read(self, name: str, model: Analyzer, text: str, others: dict[str, Config]) -> Reading:
        started = time.perf_counter()
        [prediction] = model.predict([text])
        seconds = time.perf_counter() - started
        language = prediction.other_language
        fitting = fitting_models(language, others) if language else []
        offers = {other: others[other] for other in fitting if other != name}
        return Reading(name, prediction, model.device.type, seconds, model.config, offers)

    def analyze(
        self,
        text: str,
        model: str,
        second: str,
        threshold: float,
        aspect: str,
        attention: str,
        request: gr.Request,
    ) -> Updates:
        services, visitor = self._services, self._services.visitor(request)
        others = {name: served.config for name, served in services.store.served.items()}
        others |= {name: read_config(folder) for name, folder in visitor.models.items() if folder}
        try:
            readings = [
                self._read(name, services.model(name, request), text or "", others)
                for name in chosen_models(model, second)
            ]
        except InputError as error:
            blank = dict.fromkeys(output for panel in self.panels for output in panel.drawn)
            return {self.message: problem(error), **blank}
        visitor.readings = readings
        return {self.message: ""} | self._draw(readings, threshold, aspect, attention)

    def compare(
        self,
        text: str,
        model: str,
        second: str,
        threshold: float,
        aspect: str,
        attention: str,
        request: gr.Request,
    ) -> Updates:
        """Lay the tab out for the chosen models, and analyze with them."""
        names = chosen_models(model, second)
        updates: Updates = {box: gr.update(visible=len(names) > 1) for box in self.panels[1].boxes}
        for panel, name in zip(self.panels, names, strict=False):
            updates[panel.name] = tag("div.byline", tag("h3", name)) if names[1:] else ""
        lenses = {self.aspect: aspect, self.attention: attention}
        choices = _choices([self._services.model(name, request).info for name in names])
        for lens, offered in zip(lenses, choices, strict=True):
            if lenses[lens] not in dict(offered).values():
                lenses[lens] = _ALL
            updates[lens] = gr.update(choices=offered, value=lenses[lens])
        aspect, attention = lenses.values()
        return updates | self.analyze(text, model, second, threshold, aspect, attention, request)

    def change_model(
        self,
        text: str,
        model: str,
        second: str,
        _threshold: float,
        aspect: str,
        attention: str,
        request: gr.Request,
    ) -> Updates:
        """A model brings its own threshold and examples. A visitor's own text is kept."""
        analyzer = self._services.model(model, request)
        previous = (self._services.visitor(request).readings or self._opening)[0].model
        updates: Updates = {self.examples: _example_buttons(analyzer)}
        is_example = text in _examples(self._services.model(previous, request))
        if is_example and text not in _examples(analyzer):
            text = updates[self.text] = _examples(analyzer)[0]
        threshold = updates[self.threshold] = analyzer.config.threshold
        return updates | self.compare(text, model, second, threshold, aspect, attention, request)

    def take_offer(
        self,
        model: str,
        second: str,
        threshold: float,
        aspect: str,
        attention: str,
        event: gr.EventData,
        request: gr.Request,
    ) -> Updates:
        """A click on an example, or on a model that fits the text's language."""
        if offered := picked(event).get("model"):
            self._services.model(str(offered), request)
            return {self._picker: offered}
        examples = dict(enumerate(_examples(self._services.model(model, request))))
        text = examples.get(picked(event).get("example", 0), examples[0])
        drawn = self.analyze(text, model, second, threshold, aspect, attention, request)
        return {self.text: text} | drawn

    def redraw(self, threshold: float, aspect: str, attention: str, request: gr.Request) -> Updates:
        """From the scores at hand: no model runs."""
        readings = self._services.visitor(request).readings or self._opening
        return self._draw(readings, threshold, aspect, attention)

    def _draw(
        self, readings: list[Reading], threshold: float, aspect: str, attention: str
    ) -> Updates:
        predictions = [reading.prediction for reading in readings]
        if threshold != predictions[0].threshold:  # until the slider is moved, each has its own
            predictions = [prediction.with_threshold(threshold) for prediction in predictions]
        lit = aspect or None, [attention] if attention else MAIN_ATTENTIONS
        updates: Updates = dict.fromkeys(self.panels[1].drawn)
        for panel, reading, prediction, other in zip(
            self.panels, readings, predictions, reversed(predictions), strict=False
        ):
            lacks = attention and attention not in prediction.info.attentions
            results = ranked(prediction, like=predictions[0])
            updates[panel.answer] = join(
                [
                    verdict(reading, prediction, results, disagreements(prediction, other)),
                    highlighted(prediction, *lit),
                    tag("p.muted", "This model has no such attention.") if lacks else "",
                    by_sentence(prediction),
                    weight_table(prediction, *lit),
                ]
            )
            updates[panel.probabilities] = probability_chart(prediction, results)
            updates[panel.sentiments] = sentiment_chart(prediction, results)
        return updates
