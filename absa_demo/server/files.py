"""A visitor's file of reviews: its exports, its columns, and the model that fits it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from absa_demo.analysis.auto import pick
from absa_demo.aspects.named import parse_aspects, ready_lists
from absa_demo.corpus.filters import ReviewFilter
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.additions import add_exports, named_columns
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.data.sample import sample_reviews
from absa_demo.schema import InputError
from absa_demo.server.models import Models
from absa_demo.server.storage.state import Picked, Replaced, ReviewFile, State, Upload
from absa_demo.server.storage.tasks import PARSING_SLOTS, UPLOADING, Task
from absa_demo.server.storage.workspace import Workspace
from absa_demo.text.wording import counted

MAX_ROWS = 500_000
_RENAMING = {"encoding", "header_row"}  # options after which the columns are guessed anew


def is_ready_list(aspects: tuple[str, ...]) -> bool:
    return any(aspects == tuple(map(str, ready.aspects)) for ready in ready_lists().values())


class ReviewFiles:
    def __init__(self, workspace: Workspace, models: Models) -> None:
        self._workspace, self._models = workspace, models

    def current(self) -> Reviews:
        return self.open(self._file())

    def open(self, file: ReviewFile) -> Reviews:
        def read() -> Reviews:
            try:
                return open_reviews(self._table(file), file.options)
            except InputError:
                # An earlier release stored no size, and may have found other names for the columns.
                if file != self._workspace.state.file or not file.upload or file.upload.size:
                    raise
                guess = named_columns(open_reviews(self._table(ReviewFile(file.upload))))
                return open_reviews(self._table(replace(file, options=guess)), guess)

        return self._workspace.cached("reviews", file, read)

    def upload(self, path: Path) -> None:
        """Read a file, and pick a model for it. If it is refused, the earlier file stays."""

        def read(task: Task) -> None:
            with self._workspace.receive([path]) as [upload]:
                file = ReviewFile(upload)
                table = self._table(file)
                try:
                    self.open(file)
                except InputError as error:  # no column looks like text: let the visitor choose
                    task.error = f"{error} Choose one under “Change”."
                    file = ReviewFile(upload, ReviewOptions(text=(table.frame.columns[0],)))
                self._adopt(file, task)

        self._start(f"Reading {path.name}", read)

    def use_sample(self) -> None:
        self._start("Reading the sample", partial(self._adopt, ReviewFile(None)))

    def pick_again(self) -> None:
        """Retry picking a model, where loading one failed or the workspace is of format 1."""
        state = self._workspace.state
        if state.file and not (state.picked and state.picked.ready_list):
            self._start("Reading the reviews", partial(self._adopt, state.file))

    def correct(self, **changes: Any) -> None:
        """Overrule guesses about the file. The keywords are fields of ReviewOptions."""
        earlier = self._file()
        options = named_columns(self.current())
        if changes.keys() & _RENAMING and not earlier.additions:
            options = ReviewOptions(**{name: getattr(options, name) for name in _RENAMING})
        file = replace(earlier, options=replace(options, **changes))
        self.open(file)
        if changes.keys() & {"text", *_RENAMING}:  # other text may need another model
            self._start("Reading the columns", partial(self._adopt, file))
        else:
            self._workspace.tasks.clear(UPLOADING)
            self._change(earlier, file, filter=ReviewFilter())

    def add(self, path: Path) -> None:
        """Add a later export. All settings stay, and only its new rows are run."""

        def read(task: Task) -> None:
            earlier, known = self._file(), self.current()
            if earlier.upload is None:
                raise InputError("Nothing can be added to the sample. Use your file in its place.")
            with self._workspace.receive([path]) as [upload]:
                additions = (*earlier.additions, upload)
                file = ReviewFile(earlier.upload, named_columns(known), additions)
                rows = self.open(file).rows
                if not (new := len(rows) - len(known.rows)):
                    raise InputError(f"Every row of {path.name} is in the analysis already.")
                if len(rows) > MAX_ROWS:
                    raise InputError(f"With {path.name} there would be over {MAX_ROWS:,} rows.")
                moved = rows["date"][: len(known.rows)] - known.rows["date"]
                if moved.dropna().any():
                    raise InputError(
                        f"The dates of {path.name} would change how the earlier ones are read. "
                        "Under “Change”, say whether the day or the month comes first."
                    )
                if not task.stopping.is_set():
                    self._change(earlier, file)
                    task.outcome = f"{path.name} added {counted(new, 'new row')}."

        self._start(f"Reading {path.name}", read)

    def remove_addition(self, item: str) -> None:
        earlier = self._file()
        kept = tuple(upload for upload in earlier.additions if upload.item != item)
        self._workspace.tasks.clear(UPLOADING)
        self._change(earlier, replace(earlier, additions=kept))

    def go_back(self) -> None:
        """Swap the file with the one that it replaced."""
        self._workspace.tasks.clear(UPLOADING)
        self._workspace.update(lambda s: _restored(s, _as_replaced(s)) if s.replaced else s)

    def cancel(self) -> None:
        """Give up the file that is being read or first analyzed, and return to the one before."""
        if task := self._workspace.tasks.running(UPLOADING):
            task.stopping.set()
            task.doing = "Cancelling"
        else:
            self._workspace.tasks.clear(UPLOADING)
            self._workspace.update(lambda s: _restored(s, None) if s.is_file_new else s)

    def _start(self, doing: str, work: Callable[[Task], None]) -> None:
        self._workspace.tasks.start(UPLOADING, Task(doing), work)

    def _file(self) -> ReviewFile:
        if (file := self._workspace.state.file) is None:
            raise InputError("Upload reviews in the Reviews tab first.")
        return file

    def _adopt(self, file: ReviewFile, task: Task) -> None:
        """Make this the visitor's file, with a model and aspects that fit it."""
        task.doing = "Choosing a model that fits these reviews"
        found = pick(self.open(file).sample, self._models.bundled)
        if found.aspects:
            found = replace(found, model=self._models.store.served_name(found.model))
        else:  # no model that takes names could be used
            found = replace(found, model=self._models.store.default, subject="")
        picked = Picked(found.model, found.aspects or "", found.subject, found.note)

        def adopt(state: State) -> State:
            if state.file is None or state.file.upload != file.upload:
                replaced = _as_replaced(state)
                state = replace(state, replaced=replaced, is_file_new=True, filter=ReviewFilter())
            state = replace(_with_aspects_for(state, picked), file=file, picked=picked)
            return replace(_without_stale_results(state), analysis_stopped=bool(task.error))

        if not task.stopping.is_set():
            self._workspace.update(adopt)

    def _change(self, earlier: ReviewFile, file: ReviewFile, **fields: Any) -> None:
        def change(state: State) -> State:
            if state.file != earlier:
                raise InputError("Another file has taken this one's place. Please try again.")
            state = replace(state, file=file, analysis_stopped=False, **fields)
            return _without_stale_results(state)

        self._workspace.update(change)

    def _table(self, file: ReviewFile) -> Table:
        how = file.options.encoding, file.options.header_row, file.options.keep_totals

        def read(upload: Upload | None) -> Table:
            if upload is None:
                return sample_reviews()
            with PARSING_SLOTS:
                return read_table(self._workspace.path(upload), file.options, MAX_ROWS)

        first = self._workspace.cached("table", (file.upload, how), lambda: read(file.upload))
        later = list(map(read, file.additions))
        return add_exports(first, later, file.options) if later else first


def _with_aspects_for(state: State, picked: Picked) -> State:
    """Set the picked list of aspects. A list of the visitor's own stays for similar reviews."""
    is_own = state.aspects and not is_ready_list(state.aspects)
    is_same_kind = state.picked is None or state.picked.ready_list == picked.ready_list
    if not picked.ready_list or (is_own and is_same_kind):
        return state
    earlier = state.aspects if is_own else state.earlier_aspects
    aspects = tuple(map(str, parse_aspects(picked.ready_list)))
    return replace(state, aspects=aspects, earlier_aspects=earlier)


def _as_replaced(state: State) -> Replaced | None:
    return Replaced(state.file, state.picked, state.aspects, state.filter) if state.file else None


def _restored(state: State, replaced: Replaced | None) -> State:
    """Return the state with the replaced file back, or with none if there was none."""
    if old := state.replaced:
        state = replace(state, **vars(old))
    else:
        state = replace(state, file=None, picked=None, filter=ReviewFilter())
    state = replace(state, replaced=replaced, is_file_new=False, analysis_stopped=False)
    return _without_stale_results(state)


def _without_stale_results(state: State) -> State:
    """Drop the results of exports that are gone, since results hold the reviews' text."""
    files = list(filter(None, [state.file, state.replaced.file if state.replaced else None]))
    kept = (result for result in state.results if any(f.includes(result.file) for f in files))
    return replace(state, results=tuple(kept))
