"""The first half of the Train tab: labelled files in, and a report of what was read."""

from collections.abc import Iterator
from typing import Any

import gradio as gr

from absa_demo.data.files.archives import MAX_ARCHIVE_FILES
from absa_demo.data.files.export import write_table
from absa_demo.data.labels.codes import Codes, UnconfirmedCodesError
from absa_demo.data.labels.reading import labelled_sample, read_labelled
from absa_demo.data.sample import SAMPLE_NAME, label_template, sample_labels
from absa_demo.schema import InputError
from absa_demo.training.splits import split_data
from absa_demo.ui.reviews.view import INVENTED
from absa_demo.ui.shared.codes import CodesForm
from absa_demo.ui.shared.context import READING, Services, Updates, on
from absa_demo.ui.shared.markup import heading, join, notices, problem, progress, tag
from absa_demo.ui.shared.widgets import download_button, html_block, plot
from absa_demo.ui.train.charts import labels_chart
from absa_demo.ui.visitors import Visitor

_HELP = (
    "SemEval 2014, 2015 or 2016 XML, a zip of it, or a table with the columns text, aspect and "
    "polarity, or with a column per aspect. Any aspects, in any language."
)


class TrainData:
    def __init__(self, services: Services) -> None:
        self._services = services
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
                    download_button("Get a template", self.template)
                    download_button("Get the sample", self.sample_file)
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

        self._files, self._sample = files, sample
        outputs = [files, self._message, self.ready, self._report, self._remove_test, self._chart]
        outputs += [sample, *self._codes.outputs]
        on([files.upload], self.take_files, [files], outputs, **READING)
        on([test.upload], self.take_test, [test], outputs, **READING)
        on([self._remove_test.click], self.take_test, [gr.State(None)], outputs, **READING)
        on([sample.click], self.use_sample, [], outputs, **READING)
        on([self._codes.confirm.click], self.confirm, self._codes.inputs, outputs, **READING)

    def template(self, request: gr.Request) -> str:
        path = self._services.visitor(request).new_download("template.csv")
        write_table(label_template().frame, path)
        return str(path)

    def sample_file(self, request: gr.Request) -> str:
        path = self._services.visitor(request).new_download(f"{SAMPLE_NAME}.csv")
        write_table(sample_labels().frame, path)
        return str(path)

    def take_files(self, uploads: list[str], request: gr.Request) -> Iterator[Updates]:
        if len(uploads) > MAX_ARCHIVE_FILES:
            raise InputError(f"Upload at most {MAX_ARCHIVE_FILES:,} files.")
        visitor = self._services.visitor(request)
        visitor.replace_uploads("train", uploads)
        visitor.replace_uploads("test", [])
        visitor.codes = {}
        yield from self._read(visitor)

    def take_test(self, upload: str | None, request: gr.Request) -> Iterator[Updates]:
        visitor = self._services.visitor(request)
        visitor.replace_uploads("test", [upload] if upload else [])
        yield from self._read(visitor)

    def use_sample(self, request: gr.Request) -> Iterator[Updates]:
        yield from self.take_files([], request)

    def confirm(self, request: gr.Request, *form: Any) -> Iterator[Updates]:
        visitor = self._services.visitor(request)
        visitor.codes |= CodesForm.read(*form)
        yield from self._read(visitor)

    def _read(self, visitor: Visitor) -> Iterator[Updates]:
        visitor.split = None
        waiting = {self._files: None, self.ready: gr.update(visible=False)} | self._codes.hide()
        yield waiting | {self._message: progress(None, "Reading the labels")}
        try:
            yield {self._message: ""} | self._split(visitor, visitor.codes)
        except UnconfirmedCodesError as table:
            yield {self._message: ""} | self._codes.ask(table)
        except InputError as error:
            if visitor.uploads.get("test"):  # a bad test file must not cost the training files
                visitor.replace_uploads("test", [])
                yield from self._read(visitor)
            yield {self._message: problem(error)}

    def _split(self, visitor: Visitor, codes: Codes) -> Updates:
        files, tests = (visitor.uploads.get(role, []) for role in ("train", "test"))
        split = split_data(
            read_labelled(*files, codes=codes) if files else labelled_sample(),
            read_labelled(*tests, codes=codes) if tests else None,
        )
        self._services.hosting.training.check(split)
        visitor.split = split
        report = [
            heading("What was read", ", ".join(split.files)),
            notices([] if files else [f"{INVENTED} It labelled them too."]),
            tag("ul.report", *(tag("li", line) for line in split.report)),
        ]
        return {
            self.ready: gr.update(visible=True),
            self._sample: gr.update(variant="secondary"),  # training is now the next step
            self._report: join(report),
            self._remove_test: gr.update(visible=bool(tests)),
            self._chart: labels_chart(split.label_counts),
        }
