"""Analyze: one review, one or two models."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import gradio as gr

from absa_demo.aspects.ready import find_ready_list, ready_lists
from absa_demo.checkpoint.config import Config
from absa_demo.schema import InputError, ModelInfo
from absa_demo.server.models.answers import Reading, at_threshold, read, readings, without_word
from absa_demo.server.visitor import Visitor
from absa_demo.ui.analyze.drawing import Drawing, Shown
from absa_demo.ui.analyze.focus import Focus
from absa_demo.ui.aspects.editor import add_aspect_editor
from absa_demo.ui.shared.aspect_choices import GROUPED, aspect_choices
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.highlight import ATTENTION_HELP, ATTENTION_NAMES
from absa_demo.ui.shared.markup import join, problem, tag
from absa_demo.ui.shared.widgets import Choices, among, html_block, pick, shown

_ALL = ""
_LOWEST, _HIGHEST = 0.01, 0.99  # of the threshold
_OTHER_DOMAINS = ("apps", "courses", "employers", "hotels", "products")
_TO_DIAGRAMS = "Follow this text through each paper's architecture"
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
    attentions = {ATTENTION_NAMES[name]: name for info in infos for name in info.attentions}
    return [
        [("All detected aspects", _ALL), *aspect_choices(info.aspects for info in infos)],
        [("Topic and opinion words", _ALL), *attentions.items()],
    ]


class AnalyzeTab:
    def __init__(self, events: Events) -> None:
        add_aspect_editor(events, "analyze")
        store = events.services.store
        model, self._can_name = store.served[store.default], store.any_aspect is not None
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
            with gr.Column(min_width=320, elem_id="reading-1"):
                self.answers = [html_block()]
            with gr.Column(min_width=320, visible=False, elem_id="reading-2") as self._second:
                self.answers.append(html_block())
        with gr.Row(elem_classes="lenses"):
            lens = partial(gr.Dropdown, value=_ALL, min_width=200, filterable=False)
            aspects, attentions = _choices([model.info])
            self.aspect = lens(aspects, label="Highlight", elem_classes=GROUPED)
            self.attention = lens(attentions, label="Show")
            self.threshold = gr.Slider(
                _LOWEST, _HIGHEST, threshold, step=0.01, label="Threshold", min_width=240
            )
        html_block(tag("p.muted", ATTENTION_HELP))
        self.evidence = html_block(elem_id="inside")
        link = tag("p", tag("a", _TO_DIAGRAMS, href="#diagrams", data_tab="Models"))
        html_block(link)
        self._open_with(read(store.default, model, example, {}))

        # The model that the text and the threshold were meant for.
        self._meant_for = gr.Textbox(store.default, elem_classes="unseen")
        controls: list[Any] = [self.text, self.threshold, self.aspect, self.attention]
        controls.append(self._meant_for)
        # Gradio rebuilds every output that an event leaves unchanged, so the frequent have few.
        answer = [*self.answers, self.evidence, self.message]
        layout = [self._second, self.examples]
        events.follow(
            View(
                "analyze",
                "#analyze",
                lambda visitor: (visitor.models.selection_key, visitor.edits.aspect_steps),
                self.lay_out,
                [*answer, *layout],
                controls,
                self.message,
                is_prefilled=True,
            )
        )
        asks = [button.click, self.text.submit, *(control.input for control in controls[1:4])]
        events.on(asks, self.analyze, controls, answer)
        events.on_pick("#analyze", self.take_click, controls, [*answer, *controls[:2]])

    def _open_with(self, reading: Reading) -> None:
        """Put the first result in the page itself, so that it is there when the page appears."""
        models, focus = [Shown(reading, reading.prediction)], Focus.of(reading.prediction.text, {})
        for block, markup in self._draw(Drawing(models, None, None, focus, self._can_name)).items():
            block.value = markup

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
        updates[self._second] = shown(names[1:])
        aspects, attentions = _choices(infos)
        aspect, attention = among(aspect, aspects), among(attention, attentions)
        updates[self.aspect] = gr.update(choices=aspects, value=aspect)
        updates[self.attention] = gr.update(choices=attentions, value=attention)
        return updates | self.analyze(visitor, text, threshold, aspect, attention, names[0])

    def analyze(
        self, visitor: Visitor, text: str, threshold: Any, aspect: str, attention: str, was: str
    ) -> Updates:
        return self._answer(visitor, {}, text, threshold, aspect, attention, was)

    def _answer(self, visitor: Visitor, sent: Pick, *controls: Any) -> Updates:
        visitor.workspace.remember("analyze", controls)
        text, threshold, aspect, attention, _ = controls
        try:
            answers, failure = readings(visitor, text or "")
        except InputError as error:
            return {self.message: problem(error), **dict.fromkeys([*self.answers, self.evidence])}
        # On the way to typing 0.7, the box holds nothing and then 0.
        if not isinstance(threshold, int | float) or not _LOWEST <= threshold <= _HIGHEST:
            threshold = answers[0].prediction.threshold
        predictions = at_threshold([reading.prediction for reading in answers], threshold)
        focus = Focus.of(predictions[0].text, sent)
        models = [
            Shown(reading, own, without_word(visitor, reading.model, own, focus.removed))
            for reading, own in zip(answers, predictions, strict=True)
        ]
        drawing = Drawing(
            models,
            aspect or None,
            attention or None,
            focus,
            self._can_name,
            visitor.checking.checks,
        )
        return {self.message: problem(failure) if failure else ""} | self._draw(drawing)

    def take_click(
        self, visitor: Visitor, sent: Pick, text: str, threshold: Any, *rest: str
    ) -> Updates:
        """Take a click on a word, a part, an example, an offer, or the threshold's reset."""
        if "text" in sent:
            return self._answer(visitor, sent, text, threshold, *rest)
        models = visitor.models
        if offered := sent.get("model"):
            models.select([str(offered), *models.selected[1:]])
            return {}
        if "aspects" in sent:
            ready = find_ready_list(str(sent["aspects"]))
            if ready:
                visitor.aspects.set(ready.name)
            if not models.takes_names(models.selected[0]):
                models.select([models.served_name("any-aspect"), *models.selected[1:]])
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

    def _draw(self, drawing: Drawing) -> Updates:
        first, *second = map(drawing.answer, range(len(drawing.models)))
        answers = dict(zip(self.answers, [first, join(second)], strict=True))
        return {**answers, self.evidence: drawing.evidence()}
