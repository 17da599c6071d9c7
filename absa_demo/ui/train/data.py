"""The first half of the Train tab: labelled files in, and a report of what was read."""

from pathlib import Path

import gradio as gr

from absa_demo.data.files.export import write_table
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.sample import SAMPLE_NAME, label_template, sample_labels
from absa_demo.schema import InputError
from absa_demo.server.training.labelled import READING_LABELS, READING_TESTS
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates, View
from absa_demo.ui.shared.label_form import LabelForm
from absa_demo.ui.shared.markup import heading, join, notices, problem, tag
from absa_demo.ui.shared.widgets import html_block, plot, shown, task_status
from absa_demo.ui.train.charts import labels_chart

_HELP = (
    "A table with the columns text, aspect and polarity, or with a column per aspect. Exports of "
    "Label Studio and doccano, SemEval XML, ACOS and zips work too. Any aspects, in any language."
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
        self._form = LabelForm(events, lambda visitor: visitor.training_data, trains=True)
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
        outputs += self._form.outputs
        events.follow(View("labels", "#train", _key, self.draw, outputs, message=self._message))
        events.on_upload(files, lambda visitor, paths: visitor.training_data.upload(paths))
        events.on_upload(test, lambda visitor, path: visitor.training_data.set_tests([path]))
        events.on([self._remove_test.click], lambda visitor: visitor.training_data.set_tests([]))
        events.on([sample.click], lambda visitor: visitor.training_data.upload([]))

    def draw(self, visitor: Visitor) -> Updates:
        status = task_status(visitor.tasks.get(READING_LABELS))
        updates = {self._message: status, self.ready: shown(False), **self._form.hide()}
        if (files := visitor.state.training_files) is None:
            return updates
        if visitor.tasks.running(READING_LABELS):  # what is shown stays until the reading ends
            return {self._message: status}
        updates[self._sample] = gr.update(variant="secondary")  # the next step is further down
        if files.uploads or files.tests:
            updates |= self._form.draw(visitor.training_data.labels())
        try:
            split = visitor.training_data.split()
        except UnconfirmedCodesError:  # the form asks
            return updates
        except InputError as error:
            return updates | {self._message: status or problem(error)}
        invented = (
            ["These reviews are invented: a language model wrote and labelled them."]
            if split.is_invented
            else []
        )
        report = [
            heading("What it will train on", ", ".join(split.files)),
            notices([*invented, *(doubt.message for doubt in split.warnings)]),
            tag("ul.report", *(tag("li", line) for line in split.report)),
            task_status(visitor.tasks.get(READING_TESTS)),
        ]
        return updates | {
            self.ready: shown(True),
            self._report: join(report),
            self._remove_test: shown(files.tests),
            self._chart: labels_chart(split.label_counts, split.sides),
        }


def _key(visitor: Visitor) -> object:
    reports = map(visitor.tasks.report, (READING_LABELS, READING_TESTS))
    return visitor.state.training_files, *reports


def _template(_: Visitor, folder: Path) -> Path:
    write_table(label_template().frame, path := folder / "template.csv")
    return path


def _sample_file(_: Visitor, folder: Path) -> Path:
    write_table(sample_labels().frame, path := folder / f"{SAMPLE_NAME}.csv")
    return path
