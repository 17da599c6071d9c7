"""The labelled files to train on, and a report of what was read from them."""

from collections import Counter
from pathlib import Path

import gradio as gr

from absa_demo.data.files.export import write_table
from absa_demo.data.labels.codes import UnconfirmedCodesError
from absa_demo.data.sample import SAMPLE_NAME, label_template, sample_labels
from absa_demo.schema import InputError
from absa_demo.server.storage.tasks import READING_LABELS, READING_TESTS
from absa_demo.server.visitor import Visitor
from absa_demo.training.splits import Split
from absa_demo.ui.shared.page import Page, Updates
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.label_form import LABEL_ACTIONS, label_form


def add_training_data(page: Page) -> None:
    with gr.Row(elem_classes="start"):
        files = gr.File(
            label="Labelled reviews",
            file_count="multiple",
            height=130,
            elem_id="train-files",
        )
        page.view("train-start", _draw_start)
    test = gr.UploadButton(
        "Add a test file", size="md", visible=False, render=False, elem_classes="fit"
    )

    def draw(visitor: Visitor) -> tuple[str, Updates]:
        return _draw(visitor), {test: gr.update(visible=bool(ready_split(visitor)))}

    page.view("train-data", draw, data_key, [test])
    test.render()
    page.on_upload(files, lambda visitor, paths: visitor.training_data.upload(paths))
    page.on_upload(test, lambda visitor, path: visitor.training_data.set_tests([path]))
    page.actions(use_sample_labels, remove_test_file, *LABEL_ACTIONS)
    page.downloads(write_template, write_sample_labels)


def data_key(visitor: Visitor) -> object:
    reports = map(visitor.tasks.report, (READING_LABELS, READING_TESTS))
    return visitor.state.training_files, *reports


def ready_split(visitor: Visitor) -> Split | None:
    """Return the data to train on, unless there is none, or it is being read or is refused."""
    try:
        return None if visitor.tasks.running(READING_LABELS) else visitor.training_data.split()
    except InputError:
        return None


def _draw_start(visitor: Visitor) -> str:
    return render("train/data.html#start", has_files=visitor.state.training_files is not None)


def _draw(visitor: Visitor) -> str:
    files, tasks = visitor.state.training_files, visitor.tasks
    form, split, refusal = "", None, ""
    if files and not tasks.running(READING_LABELS):
        if files.uploads or files.tests:
            form = label_form(visitor.training_data.labels(), "train")
        try:
            split = visitor.training_data.split()
        except UnconfirmedCodesError:  # the form asks
            pass
        except InputError as error:
            refusal = str(error)
    return render(
        "train/data.html#summary",
        reading=tasks.get(READING_LABELS),
        reading_tests=tasks.get(READING_TESTS),
        has_tests=files and files.tests,
        refusal=refusal,
        form=form,
        split=split,
        counts=split and _label_counts(split),
    )


def _label_counts(split: Split) -> dict[str, Counter[str]]:
    """Count each aspect's polarities: the commonest aspect first, and within it praise first."""
    counts: dict[str, Counter[str]] = {}
    for aspect, polarity in sorted(split.label_counts, key=lambda k: -(split.sides.get(k[1]) or 0)):
        counts.setdefault(aspect, Counter())[polarity] = split.label_counts[aspect, polarity]
    return dict(sorted(counts.items(), key=lambda item: -item[1].total()))


def use_sample_labels(visitor: Visitor) -> None:
    visitor.training_data.upload([])


def remove_test_file(visitor: Visitor) -> None:
    visitor.training_data.set_tests([])


def write_template(_: Visitor, folder: Path) -> Path:
    write_table(label_template().frame, path := folder / "template.csv")
    return path


def write_sample_labels(_: Visitor, folder: Path) -> Path:
    write_table(sample_labels().frame, path := folder / f"{SAMPLE_NAME}.csv")
    return path
