"""The first half of the Train tab: labelled files in, and a report of what was read."""

from pathlib import Path
from typing import Any

import gradio as gr

from absa_demo.data.files.export import write_table
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.sample import SAMPLE_NAME, label_template, sample_labels
from absa_demo.ui.shared.codes import CodesForm
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.markup import heading, join, notices, tag
from absa_demo.ui.shared.results import INVENTED
from absa_demo.ui.shared.widgets import html_block, plot, shown, task_status
from absa_demo.ui.train.charts import labels_chart
from absa_demo.workspace.labelled import READING_LABELS
from absa_demo.workspace.visitor import Visitor

_HELP = (
    "SemEval 2014, 2015 or 2016 XML, a zip of it, or a table with the columns text, aspect and "
    "polarity, or with a column per aspect. Any aspects, in any language."
)


class TrainData:
    def __init__(self, events: Events) -> None:
        with gr.Row(elem_classes="start"):
            files = gr.File(
                label="Labelled reviews",
                file_count="multiple",
                height=130,
                scale=3,
                elem_id="train-files",
            )
            with gr.Column(scale=2, min_width=260):
                html_block(tag("p.muted", _HELP))
                sample = gr.Button("Use the invented sample", variant="primary")
                with gr.Row():
                    events.download_button("Get a template", _template)
                    events.download_button("Get the sample", _sample_file)
        self._message = html_block(elem_id="train-message")
        self._codes = CodesForm()
        with gr.Column(visible=False) as self.ready, gr.Row():
            with gr.Column(min_width=320):
                self._report = html_block(elem_id="train-report")
                with gr.Row():
                    test = gr.UploadButton("Add a test file", size="md", elem_id="test-file")
                    self._remove_test = gr.Button("Remove the test file", size="md", visible=False)
            with gr.Column(min_width=320, elem_classes="capped"):
                self._chart = plot("label-counts")

        self._sample = sample
        outputs = [self.ready, self._report, self._remove_test, self._chart, sample]
        outputs += self._codes.outputs
        events.follow(View("labels", "#train", _key, self.draw, outputs, message=self._message))
        events.on_upload(files, lambda visitor, paths: visitor.training_data.upload(paths))
        events.on_upload(test, lambda visitor, path: visitor.training_data.set_tests([path]))
        events.on([self._remove_test.click], lambda visitor: visitor.training_data.set_tests([]))
        events.on([sample.click], lambda visitor: visitor.training_data.upload([]))
        events.on([self._codes.confirm.click], _confirm_codes, self._codes.inputs)

    def draw(self, visitor: Visitor) -> Updates:
        status = {self._message: task_status(visitor.tasks.get(READING_LABELS))}
        if (files := visitor.state.training_files) is None:
            return status | self._codes.hide() | {self.ready: shown(False)}
        try:
            split = visitor.training_data.split()
        except UnconfirmedCodesError as table:
            return status | self._codes.ask(table) | {self.ready: shown(False)}
        report = [
            heading("What was read", ", ".join(split.files)),
            notices([f"{INVENTED} It labelled them too."] if split.is_invented else []),
            tag("ul.report", *(tag("li", line) for line in split.report)),
        ]
        return {
            **status,
            **self._codes.hide(),
            self.ready: shown(True),
            self._sample: gr.update(variant="secondary"),  # training is now the next step
            self._report: join(report),
            self._remove_test: shown(files.tests),
            self._chart: labels_chart(split.label_counts),
        }


def _key(visitor: Visitor) -> object:
    return visitor.state.training_files, visitor.tasks.report(READING_LABELS)


def _confirm_codes(visitor: Visitor, *form: Any) -> None:
    visitor.training_data.confirm_codes(CodesForm.read(*form))


def _template(_: Visitor, folder: Path) -> Path:
    write_table(label_template().frame, path := folder / "template.csv")
    return path


def _sample_file(_: Visitor, folder: Path) -> Path:
    write_table(sample_labels().frame, path := folder / f"{SAMPLE_NAME}.csv")
    return path
