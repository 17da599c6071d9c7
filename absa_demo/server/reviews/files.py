"""A visitor's file of reviews: uploaded, its columns settled, and confirmed for analysis."""

from dataclasses import replace
from pathlib import Path

from absa_demo.analysis.filters import ReviewFilter
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.additions import add_exports, named_columns
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.data.reviews.rows import counted
from absa_demo.data.sample import sample_reviews
from absa_demo.schema import InputError
from absa_demo.server.storage.state import ReviewFile, State, Upload
from absa_demo.server.storage.tasks import READING, Task
from absa_demo.server.storage.workspace import Workspace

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
            named = file.options if file.additions else ReviewOptions()  # they join the exports
            options = replace(named, encoding=options.encoding)
        file = replace(file, options=options)
        self._open(file, "offered")
        self._workspace.tasks.clear(UPLOADING)
        self._workspace.change(offered=file)

    def confirm(self) -> None:
        """Make the offered file the one that is analyzed. Its results stay if nothing changed."""
        reviews, file = self.offered(), self._offered()
        file = replace(file, options=named_columns(reviews))
        for slot in ("offered", "analyzed"):
            self._workspace.cached(slot, file, lambda: reviews)
        self._workspace.tasks.clear(UPLOADING)
        self._workspace.update(lambda state: _analyzing(state, file))

    def add(self, path: Path) -> None:
        """Add a later export to the analysis. All settings stay, and only its new rows are run."""

        def read(task: Task) -> None:
            if (earlier := self._workspace.state.analyzed) is None:
                raise InputError("Analyze a file first. Later exports can then be added to it.")
            known = self.analyzed(earlier).rows
            with self._workspace.receive([path]) as [upload]:
                file = replace(earlier, additions=(*earlier.additions, upload))
                reviews = open_reviews(self._table(file), file.options)
                if not (new := len(reviews.rows) - len(known)):
                    raise InputError(f"Every row of {path.name} is in the analysis already.")
                if len(reviews.rows) > MAX_ROWS:
                    raise InputError(f"With {path.name} there would be over {MAX_ROWS:,} rows.")
                if not reviews.rows["date"][: len(known)].equals(known["date"]):
                    raise InputError(
                        f"The dates of {path.name} would change how the earlier ones are read. "
                        "Under Columns, say whether the day or the month comes first."
                    )
                self._workspace.cached("analyzed", file, lambda: reviews)
                self._workspace.update(lambda state: _extended(state, earlier, file))
            task.outcome = f"{path.name} added {counted(new, 'new row')}."

        self._workspace.tasks.start(UPLOADING, Task(f"Reading {path.name}"), read)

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
        encoding = file.options.encoding

        def read(upload: Upload | None) -> Table:
            if upload is None:
                return sample_reviews()
            with READING:
                return read_table(self._workspace.path(upload), MAX_ROWS, encoding)

        first = self._workspace.cached("table", (file.upload, encoding), lambda: read(file.upload))
        later = list(map(read, file.additions))
        return add_exports(first, later, file.options) if later else first


def _analyzing(state: State, file: ReviewFile) -> State:
    """Keep the results if nothing changed, and the work on issues while the upload is the same."""
    state = replace(state, offered=file, analysis_stopped=False, issues_skipped=False)
    if file == state.analyzed:
        return state
    if state.analyzed is None or file.upload != state.analyzed.upload:
        state = replace(state, issues=None, issue_edits=())
    return replace(state, analyzed=file, results=(), filter=ReviewFilter())


def _extended(state: State, earlier: ReviewFile, file: ReviewFile) -> State:
    if state.analyzed != earlier:
        raise InputError("Another file has taken this one's place. Please try again.")
    results = tuple(replace(result, is_complete=False) for result in state.results)
    state = replace(state, analysis_stopped=False, issues_skipped=False)
    return replace(state, offered=file, analyzed=file, results=results)
