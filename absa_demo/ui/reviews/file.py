"""The top of Reviews: the file, how it was read, the run over it, and its downloads."""

import re
from pathlib import Path, PurePath
from typing import Literal

import gradio as gr

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.auto import AUTO
from absa_demo.data.files.source import MAX_FILE_BYTES, MEGABYTE
from absa_demo.data.files.tables import FORMATS
from absa_demo.data.reviews.contents import as_text
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.data.reviews.rows import describe_account
from absa_demo.schema import ANALYZED, InputError
from absa_demo.server.files import MAX_ROWS
from absa_demo.server.storage.tasks import ANALYZING, UPLOADING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.choices import FilePanel, Section, close_all, results_key
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render

_LIMITS = f"{FORMATS}. Up to {MAX_FILE_BYTES // MEGABYTE} MB and {MAX_ROWS:,} rows."
_ROLES = {"text": "Review text", "date": "Date", "rating": "Rating", "group": "Branch or product"}
_ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "gb18030": "Chinese, simplified",
    "big5": "Chinese, traditional",
    "cp932": "Japanese",
    "cp949": "Korean",
}


def add_file(page: Page) -> None:
    page.view("file", _draw, _key)
    with gr.Row(elem_id="uploads"):  # reviews.css folds it away with the file's panel
        first = gr.File(label="Your file of reviews", height=180, elem_id="reviews-file")
        later = gr.File(label="Add a later export to this one", height=180, elem_id="later-file")
    page.on_upload(first, _upload)
    page.on_upload(later, _add)
    page.actions(use_sample, remove_export, go_back, choose_model)
    page.actions(set_column, set_number, set_side, set_kept, toggle_text_column)
    page.downloads(export_rows, export_findings)


def _upload(visitor: Visitor, path: Path) -> None:
    close_all(visitor)
    visitor.files.upload(path)


def _add(visitor: Visitor, path: Path) -> None:
    FilePanel.change(visitor, is_open=False)
    visitor.files.add(path)


def use_sample(visitor: Visitor) -> None:
    close_all(visitor)
    visitor.files.use_sample()


def go_back(visitor: Visitor) -> None:
    close_all(visitor)
    visitor.files.go_back()


def remove_export(visitor: Visitor, item: str) -> None:
    visitor.files.remove_addition(item)


def set_column(
    visitor: Visitor, role: Literal["date", "rating", "group", "date_order", "encoding"], value: str
) -> None:
    is_column = role in _ROLES  # for a column, "" means none
    visitor.files.correct(**{role: value if is_column else value or None})


def set_number(visitor: Visitor, option: Literal["scale", "header_row"], value: str) -> None:
    """With no value, the option is guessed again."""
    if (value := value.strip()) and not (value.isdecimal() and len(value) < 7):
        raise InputError("Type a whole number, or leave the box empty for a guess.")
    visitor.files.correct(**{option: int(value) if value else None})


def set_side(visitor: Visitor, column: str, side: int) -> None:
    sides = dict(visitor.files.current().options.sides) | {column: side}
    visitor.files.correct(sides=tuple(sides.items()))


def set_kept(
    visitor: Visitor,
    option: Literal["keep_duplicates", "keep_totals", "keep_stray_dates"],
    are_kept: bool,
) -> None:
    visitor.files.correct(**{option: are_kept})


def toggle_text_column(visitor: Visitor, column: str, is_read: bool = True) -> None:
    reviews = visitor.files.current()
    text = [name for name in reviews.columns.text if name != column] + [column] * is_read
    if not text:
        raise InputError("A review needs a column of text. Add another before you remove this one.")
    sides = tuple(pair for pair in reviews.options.sides if pair[0] in text)
    visitor.files.correct(text=tuple(text), sides=sides)


def choose_model(visitor: Visitor) -> None:
    visitor.models.select([AUTO, *visitor.models.selected[1:]])
    visitor.files.pick_again()


def _key(visitor: Visitor) -> object:
    state, models = visitor.state, visitor.models
    chosen = models.is_auto, models.selected[0], models.own, state.aspects, state.picked
    return state.file, state.replaced, chosen, visitor.analyses.has_results, FilePanel.of(visitor)


def _draw(visitor: Visitor) -> str:
    state, models = visitor.state, visitor.models
    if state.file is None:
        return render("reviews/file.html#welcome", limits=_LIMITS)
    try:
        reviews = visitor.files.current()
    except InputError as error:  # its stored copy is damaged
        return render("reviews/file.html#welcome", limits=_LIMITS, problem_text=str(error))
    found = reviews.encoding or ""
    return render(
        "reviews/file.html#file_head",
        state=state,
        models=models,
        reviews=reviews,
        count=reviews.account[ANALYZED],
        account=describe_account(reviews.account).replace(ANALYZED, "read"),
        panel=FilePanel.of(visitor),
        has_results=visitor.analyses.has_results,
        has_own_aspects=visitor.aspects.is_changed,
        roles=_ROLES,
        encodings=[(label, name) for name, label in ({found: found} | _ENCODINGS).items()],
        preview=lambda: _preview(reviews),
    )


def _preview(reviews: Reviews) -> dict[str, list[str]]:
    """Return the first rows as they were understood, by role, so that a wrong guess shows."""
    rows, columns = reviews.preview(3), reviews.columns
    cells = {
        "text": list(rows["text"]),
        "date": as_text(rows["date"].dt.strftime("%d %b %Y")),
        "rating": [text.removesuffix(".0") for text in as_text(rows["rating"])],
        "group": as_text(rows["group"]),
    }
    if reviews.date_question:
        cells["date"] = as_text(reviews.table.frame[columns.date][rows.index])
    return {role: texts for role, texts in cells.items() if getattr(columns, role)}


def add_run_status(page: Page, tab: str, models: int = 1) -> None:
    """Add the view that starts any analysis that the tab lacks, and shows its progress."""

    def key(visitor: Visitor) -> object:
        tasks = visitor.tasks.report(UPLOADING), visitor.tasks.report(ANALYZING)
        return results_key(visitor, models), visitor.state.analysis_stopped, tasks

    def draw(visitor: Visitor) -> str:
        names = visitor.models.selected[:models]
        return render(
            "reviews/file.html#status",
            upload=visitor.tasks.get(UPLOADING),
            run=visitor.analyses.ensure(names),
            is_unfinished=visitor.analyses.is_unfinished(names),
            is_new=visitor.state.is_file_new,
            # Reviews names its file and model itself.
            sources=[] if tab == "reviews" else visitor.analyses.results(names),
            file=visitor.state.file,
        )

    page.view(f"{tab}-run", draw, key)
    page.actions(cancel_file, stop_run, resume_run, dismiss_upload)


def cancel_file(visitor: Visitor) -> None:
    close_all(visitor)
    visitor.files.cancel()


def stop_run(visitor: Visitor) -> None:
    visitor.analyses.stop()


def resume_run(visitor: Visitor) -> None:
    visitor.analyses.resume()


def dismiss_upload(visitor: Visitor) -> None:
    visitor.tasks.clear(UPLOADING)


def _stem(analysis: Analysis) -> str:
    name = PurePath(analysis.file.name).stem
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "reviews"


def export_rows(visitor: Visitor, folder: Path, suffix: Literal[".csv", ".xlsx", ".jsonl"]) -> Path:
    analysis = visitor.analyses.current()
    analysis.export(path := folder / f"{_stem(analysis)}-analyzed{suffix}")
    return path


def export_findings(
    visitor: Visitor, folder: Path, ending: Literal["report.html", "figures.xlsx", "summary.md"]
) -> Path:
    analysis, since = visitor.analyses.current(), Section.of(visitor).since
    analysis.report(path := folder / f"{_stem(analysis)}-{ending}", since=since)
    return path
