"""The list of named aspects, edited in place. Analyze and Reviews each show it."""

from collections.abc import Callable
from pathlib import Path

import gradio as gr

from absa_demo.aspects.named import format_aspects, read_aspects, ready_lists
from absa_demo.server.storage.tasks import SUGGESTING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render


def add_aspect_editor(page: Page, tab: str, is_wanted: Callable[[Visitor], bool]) -> None:
    def key(visitor: Visitor) -> object:
        if not (is_wanted(visitor) and (model := visitor.aspects.model)):
            return None
        lists = visitor.state.aspects, visitor.state.earlier_aspects
        return model, lists, visitor.analyses.key([model]), visitor.tasks.report(SUGGESTING)

    page.view(f"{tab}-aspects", lambda visitor: _draw(visitor, tab) if key(visitor) else "", key)
    upload = gr.UploadButton(elem_id=f"{tab}-aspect-list", elem_classes="unseen")
    page.on_upload(upload, lambda visitor, path: visitor.aspects.set(read_aspects(path)))
    page.actions(edit_aspect, remove_aspect, take_ready_list, undo_aspects, suggest_aspects)
    page.downloads(aspect_list)


def edit_aspect(
    visitor: Visitor, old: str = "", name: str | None = None, hints: str | None = None
) -> None:
    visitor.aspects.edit(old, name, hints)


def remove_aspect(visitor: Visitor, name: str) -> None:
    visitor.aspects.remove(name)


def take_ready_list(visitor: Visitor, name: str) -> None:
    visitor.aspects.set(name)


def undo_aspects(visitor: Visitor) -> None:
    visitor.aspects.undo()


def suggest_aspects(visitor: Visitor) -> None:
    visitor.aspects.suggest()


def aspect_list(visitor: Visitor, folder: Path) -> Path:
    path = folder / "aspects.txt"
    path.write_text(format_aspects(visitor.aspects.current()), encoding="utf-8")
    return path


def _draw(visitor: Visitor, tab: str) -> str:
    analysis = visitor.analyses.results([visitor.aspects.model or ""])
    summary = next((each.summaries for each in analysis.values()), None)
    return render(
        "shared/aspect_editor.html",
        tab=tab,
        aspects=visitor.aspects.current(),
        summary=summary,
        counts=summary.aspects().set_index("aspect")["reviews"].to_dict() if summary else {},
        overlaps=visitor.models.overlaps(),
        ready=ready_lists(),
        state=visitor.state,
        task=visitor.tasks.get(SUGGESTING),
    )
