"""Reviews: drop a file, read what to fix, and ask the next question."""

from pathlib import Path

import gradio as gr

from absa_demo.ui.aspects.editor import add_aspect_editor
from absa_demo.ui.reviews.choices import FilePanel, Opened, Section, open_sentences
from absa_demo.ui.reviews.drawer import add_drawer
from absa_demo.ui.reviews.file import add_file
from absa_demo.ui.reviews.filter_bar import add_filter_bar
from absa_demo.ui.reviews.findings import add_findings, add_search_box, add_summary
from absa_demo.ui.reviews.status import add_run_status
from absa_demo.ui.shared.page import Page


def add_reviews_tab(page: Page) -> None:
    page.choices(FilePanel, Section, Opened)
    page.actions(open_sentences)
    add_file(page)
    add_run_status(page, "reviews")
    with gr.Row(elem_id="asking"):
        add_filter_bar(page, "reviews")
        add_search_box(page)
    add_summary(page)
    add_aspect_editor(page, "reviews", lambda visitor: Section.of(visitor).name == "aspects")
    add_findings(page)
    add_drawer(page)


def add_reviews_script() -> None:
    """Call it outside the tabs, since Analyze and Words have some of these controls too."""
    source = Path(__file__).with_name("reviews.js").read_text(encoding="utf-8")
    gr.HTML(js_on_load=source, elem_classes="unseen")
