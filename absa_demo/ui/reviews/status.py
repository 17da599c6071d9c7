"""Starts the analyses that an open tab needs, and shows how the upload and the run go."""

from absa_demo.server.storage.tasks import ANALYZING, UPLOADING
from absa_demo.server.visitor import Visitor
from absa_demo.ui.reviews.choices import close_all
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render


def results_key(visitor: Visitor, models: int = 1) -> object:
    """Return a view's key for the analyses of so many of the selected models."""
    return visitor.analyses.key(visitor.models.selected[:models])


def add_run_status(page: Page, tab: str, models: int = 1) -> None:
    def key(visitor: Visitor) -> object:
        tasks = visitor.tasks.report(UPLOADING), visitor.tasks.report(ANALYZING)
        return results_key(visitor, models), visitor.state.analysis_stopped, tasks

    def draw(visitor: Visitor) -> str:
        names = visitor.models.selected[:models]
        return render(
            "reviews/status.html",
            upload=visitor.tasks.get(UPLOADING),
            run=visitor.analyses.ensure(names),
            is_unfinished=visitor.analyses.is_unfinished(names),
            is_new=visitor.state.is_file_new,
            # Reviews names its file and model itself.
            sources=[] if tab == "reviews" else visitor.analyses.results(names),
            file=visitor.state.file,
        )

    page.view(f"{tab}-run", key, draw)
    if tab == "reviews":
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
