"""A visitor's file of reviews: uploaded, its columns settled, and confirmed for analysis."""

from dataclasses import replace
from pathlib import Path

from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.data.sample import sample_reviews
from absa_demo.schema import InputError
from absa_demo.workspace.state import ReviewFile
from absa_demo.workspace.tasks import READING, Task
from absa_demo.workspace.workspace import Workspace

MAX_ROWS = 500_000
UPLOADING = "reading reviews"  # the kind of its task


class ReviewFiles:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def upload(self, path: Path) -> None:
        """Read a file and guess its columns. If it is refused, the earlier file stays."""

        def read(task: Task) -> None:
            with self._workspace.receive([path]) as [upload]:
                file = ReviewFile(upload)
                table = self._table(file)
                try:
                    self._open(file, "offered")
                except InputError as error:  # no column looks like text: let the visitor choose
                    task.error = str(error)
                    file = ReviewFile(upload, ReviewOptions(text=(table.frame.columns[0],)))
                self._workspace.change(offered=file)

        self._workspace.tasks.start(UPLOADING, Task(f"Reading {path.name}"), read)

    def use_sample(self) -> None:
        self._workspace.change(offered=ReviewFile(None))
        self.confirm()

    def correct(self, options: ReviewOptions) -> None:
        """Overrule the guesses. Another encoding may rename the columns, which are guessed anew."""
        file = self._offered()
        if options.encoding == self.offered().encoding:
            options = replace(options, encoding=file.options.encoding)
        else:
            options = ReviewOptions(encoding=options.encoding)
        file = replace(file, options=options)
        self._open(file, "offered")
        self._workspace.tasks.clear(UPLOADING)
        self._workspace.change(offered=file)

    def confirm(self) -> None:
        """Make the offered file the one that is analyzed. Its results stay if nothing changed."""
        reviews, file = self.offered(), self._offered()
        columns = reviews.columns
        # The columns are stored by name, so that a later release's guesses cannot change them.
        date, rating, group = columns.date or "", columns.rating or "", columns.group or ""
        named = replace(file.options, text=columns.text, date=date, rating=rating, group=group)
        file = replace(file, options=named)
        for slot in ("offered", "analyzed"):
            self._workspace.cached(slot, file, lambda: reviews)
        self._workspace.tasks.clear(UPLOADING)
        self._workspace.update(
            lambda state: replace(
                state,
                offered=file,
                analyzed=file,
                results=state.results if file == state.analyzed else (),
                analysis_stopped=False,
            )
        )

    def offered(self) -> Reviews:
        file = self._offered()
        return self._open(file, "analyzed" if file == self._workspace.state.analyzed else "offered")

    def analyzed(self, file: ReviewFile) -> Reviews:
        return self._open(file, "analyzed")

    def _offered(self) -> ReviewFile:
        if (file := self._workspace.state.offered) is None:
            raise InputError("Upload a file first.")
        return file

    def _open(self, file: ReviewFile, slot: str) -> Reviews:
        return self._workspace.cached(
            slot, file, lambda: open_reviews(self._table(file), file.options)
        )

    def _table(self, file: ReviewFile) -> Table:
        upload, encoding = file.upload, file.options.encoding
        if upload is None:
            return sample_reviews()

        def read() -> Table:
            with READING:
                return read_table(self._workspace.path(upload), MAX_ROWS, encoding)

        return self._workspace.cached("table", (upload, encoding), read)
