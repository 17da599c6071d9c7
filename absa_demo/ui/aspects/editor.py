"""The list of named aspects, edited in place. It stands above the tabs, as it changes them all."""

from pathlib import Path

import gradio as gr

from absa_demo.analysis.summary import Summary
from absa_demo.aspects.ready import ready_lists
from absa_demo.aspects.syntax import NamedAspect, format_aspects
from absa_demo.data.reviews.rows import counted
from absa_demo.schema import InputError
from absa_demo.server.reviews.aspects import SUGGESTING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import Html, join, notices, problem, tag
from absa_demo.ui.shared.widgets import html_block, pick, shown, task_status

_HELP = (
    "A word or two makes the best name. Hints are other words for what it covers, with commas "
    "between. A change counts when you press Enter or leave the box."
)
_NAMES_SHOWN, _SENTENCES_SHOWN, _SENTENCE_CHARACTERS = 6, 3, 110


class AspectEditor:
    def __init__(self, events: Events) -> None:
        with gr.Accordion(
            "Your aspects", open=False, visible=False, elem_id="aspects"
        ) as self._box:
            html_block(tag("p.muted", _HELP))
            self._rows = html_block(elem_id="aspect-rows")
            self._message = html_block()
            self._lists = html_block()
            with gr.Row(elem_classes="exports"):
                suggest = gr.Button("Suggest from my reviews", size="md", min_width=100)
                events.download_button("Download the list", _download)
                upload = gr.UploadButton("Upload a list", size="md", min_width=100)
        self._status = html_block()

        events.follow(
            View("aspects", "#masthead", _title_key, self.draw, [self._box, self._status])
        )
        outputs = [self._rows, self._lists]
        events.follow(
            View("rows", "#aspects", _key, self.draw_rows, outputs, message=self._message)
        )
        events.on_pick("#aspects", self.change, [], [self._message])
        events.on([suggest.click], lambda visitor: visitor.aspects.suggest())
        events.on_upload(upload, lambda visitor, path: visitor.aspects.read(path))

    def draw(self, visitor: Visitor) -> Updates:
        if not visitor.aspects.model:
            return {self._box: shown(False), self._status: ""}
        names = [aspect.name[:30] for aspect in visitor.aspects.current()]
        listed = ", ".join(names[:_NAMES_SHOWN]) + "…" * (len(names) > _NAMES_SHOWN)
        return {
            self._box: gr.update(
                visible=True, label=f"Edit your {counted(len(names), 'aspect')}: {listed}"
            ),
            self._status: task_status(visitor.tasks.get(SUGGESTING)),
        }

    def draw_rows(self, visitor: Visitor) -> Updates:
        model = visitor.aspects.model
        models = [model] if model else []
        visitor.analyses.ensure(models)
        results = visitor.analyses.results(models)
        summary = results[model].summaries if model and results else None
        counts = summary.aspects().set_index("aspect")["reviews"].to_dict() if summary else {}
        rows = [
            _row(
                aspect, _found(summary, aspect.name, counts.get(aspect.name, 0)) if summary else ""
            )
            for aspect in visitor.aspects.current()
        ]
        new = tag(
            "li", _box("name", "", "Add an aspect"), _box("hints", "", "Hints for the new one")
        )
        chips = [tag("button.chip", name, data_pick=pick(ready=name)) for name in ready_lists()]
        undo = tag("button.chip.offer", "Undo the last change", data_pick=pick(undo=True))
        return {
            self._rows: join(
                [tag("ul.aspect-rows", *rows, new), notices(visitor.models.overlaps())]
            ),
            self._lists: tag(
                "div.chips",
                undo if visitor.state.earlier_aspects else "",
                tag("span.muted", "Or take a ready list:"),
                *chips,
            ),
        }

    def change(self, visitor: Visitor, sent: Pick) -> Html:
        try:
            if sent.get("undo"):
                visitor.aspects.undo()
            elif "ready" in sent:
                visitor.aspects.set(str(sent["ready"]))
            else:
                visitor.aspects.edit([(str(name), str(hints)) for name, hints in sent["rows"]])
        except InputError as error:
            return problem(error)
        return Html()


def _title_key(visitor: Visitor) -> object:
    return visitor.aspects.model, visitor.state.aspects, visitor.tasks.report(SUGGESTING)


def _key(visitor: Visitor) -> object:
    model = visitor.aspects.model
    return model, visitor.state.aspects, visitor.analyses.key([model] if model else [])


def _box(field: str, value: str, label: str) -> Html:
    placeholder = label if field == "name" else "hints"
    return tag(
        "input",
        value=value,
        data_field=field,
        aria_label=label,
        placeholder=placeholder,
        dir="auto",
    )


def _row(aspect: NamedAspect, found: Html | str) -> Html:
    return tag(
        "li",
        _box("name", aspect.name, f"Name of {aspect.name}"),
        _box("hints", ", ".join(aspect.hints), f"Hints for {aspect.name}"),
        tag("button.link", "Remove", data_remove="", aria_label=f"Remove {aspect.name}"),
        found,
    )


def _found(summary: Summary, aspect: str, reviews: int) -> Html:
    """Show an aspect's count and some of its sentences, so that a bad name is seen at once."""
    texts = summary.typical_sentences(aspect, _SENTENCES_SHOWN)
    cut = (text[:_SENTENCE_CHARACTERS] + "…" * (len(text) > _SENTENCE_CHARACTERS) for text in texts)
    count = f"{counted(reviews, 'review')} ({reviews / max(summary.reviews, 1):.0%})"
    return tag("p.muted", tag("strong", count), *(tag("q", text, dir="auto") for text in cut))


def _download(visitor: Visitor, folder: Path) -> Path:
    path = folder / "aspects.txt"
    path.write_text(format_aspects(visitor.aspects.current()), encoding="utf-8")
    return path
