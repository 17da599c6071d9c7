"""One model's run over reviews, in steps."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.corpus import CorpusBuilder, join_corpora
from absa_demo.analysis.pipeline import Outputs, analyze_part
from absa_demo.analysis.predictions import chunks, domain_notes, model_notes, require_detection
from absa_demo.data.files.source import StrPath
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.additions import add_exports, named_columns
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import ANALYZED, DUPLICATE, NOT_REACHED, InputError

_QUICK_SECONDS, _MAX_SCALE = 0.3, 16


class Run:
    """Folds the parts' results into an Analysis. It can be left after any step, and go on later."""

    def __init__(
        self, analyzer: Analyzer, reviews: Reviews, earlier: Analysis | None = None
    ) -> None:
        """Go on from an `earlier` analysis, if it is of this model and these texts."""
        require_detection(analyzer)
        analyzer.prepare()  # or its time would count towards the time left
        self.analyzer, self._reviews = analyzer, reviews
        self._corpora = [CorpusBuilder(analyzer.info, frozenset()).finish(reviews.rows)]
        self._languages: Counter[str] = Counter()
        self._domain_notes = domain_notes(analyzer, reviews)
        self._next_row = 0
        self._lengths = reviews.rows["text"][reviews.rows["status"] == ANALYZED].map(len)
        self.total = len(self._lengths)
        self.seconds_left = 0.0
        if earlier and self._can_continue(earlier):
            statuses = earlier.corpus.rows["status"]
            self._next_row = next(iter(statuses.index[statuses == NOT_REACHED]), len(statuses))
            self._corpora, self._languages = [earlier.corpus], earlier.languages.copy()

    def _can_continue(self, earlier: Analysis) -> bool:
        same_model = (earlier.model, earlier.info) == (self.analyzer.name, self.analyzer.info)
        compared = ["text", "source"]
        return same_model and earlier.corpus.rows[compared].equals(self._reviews.rows[compared])

    @property
    def done(self) -> int:
        """Return how many reviews have been analyzed, of the `total`."""
        return int(self._lengths.index.searchsorted(self._next_row))

    def steps(self) -> Iterator[int]:
        """Analyze the remaining reviews a chunk at a time, and yield the number in each chunk."""
        started, read, scale = time.monotonic(), 0, 1
        characters = self._lengths.iloc[self.done :].sum()
        for part in self._reviews.parts():
            while (first := int(part.rows.index.searchsorted(self._next_row))) < len(part.rows):
                remaining = part[first:]
                cut = next(chunks(remaining.rows["text"].tolist(), self.analyzer, scale))
                chunk, before, begun = remaining[cut], self.done, time.monotonic()
                result = analyze_part(self.analyzer, Outputs(corpus=True), chunk)
                # A chunk has a fixed cost, which counts where its sentences come from a cache.
                scale = (
                    min(4 * scale, _MAX_SCALE)
                    if time.monotonic() - begun < _QUICK_SECONDS
                    else max(1, scale // 2)
                )
                assert result.corpus is not None
                self._corpora.append(result.corpus)
                self._languages += result.totals.languages
                self._next_row = chunk.rows.index[-1] + 1
                if self.done > before:
                    read += self._lengths.iloc[before : self.done].sum()
                    self.seconds_left = (time.monotonic() - started) * (characters - read) / read
                    yield self.done - before

    def analysis(self) -> Analysis:
        """Return the results so far. The remaining reviews have the status "not reached"."""
        rows, analyzer = self._reviews.rows.copy(), self.analyzer
        waiting = (rows["source"] >= self._next_row) & rows["status"].isin([ANALYZED, DUPLICATE])
        rows.loc[waiting, "status"] = NOT_REACHED
        self._corpora = [join_corpora(self._corpora, rows)]
        return Analysis(
            model=analyzer.name,
            reviews=self._reviews,
            corpus=self._corpora[0],
            languages=self._languages.copy(),
            model_notes=[*self._domain_notes, *model_notes(analyzer, self._languages)],
        )


def analyze(
    analyzer: Analyzer,
    reviews: pd.DataFrame | StrPath,
    *,
    text_column: str | Sequence[str] | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    group_column: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    progress: bool = False,
    earlier: Analysis | None = None,
) -> Analysis:
    """Run a model over a DataFrame or a file. Columns that are not named are guessed.

    With an `earlier` analysis, the reviews are added to its own, and read with its columns.
    """
    options = ReviewOptions(
        text=(text_column,) if isinstance(text_column, str) else tuple(text_column or ()),
        date=date_column,
        rating=rating_column,
        group=group_column,
        date_order=date_order,
        encoding=encoding,
    )
    source = as_table(reviews) if isinstance(reviews, pd.DataFrame) else reviews
    if earlier:
        return _add_to(earlier, analyzer, source, encoding, progress)
    analysis = finish(Run(analyzer, open_reviews(source, options)), progress)
    return replace(analysis, original=reviews if isinstance(reviews, pd.DataFrame) else None)


def finish(run: Run, progress: bool) -> Analysis:
    """Take all the steps of a run, with a progress bar if one is asked for."""
    with tqdm(total=run.total - run.done, unit=" reviews", disable=not progress) as bar:
        for count in run.steps():
            bar.update(count)
    return replace(run.analysis(), analyzer=run.analyzer, progress=progress)


def _add_to(
    earlier: Analysis,
    analyzer: Analyzer,
    source: Table | StrPath,
    encoding: str | None,
    progress: bool,
) -> Analysis:
    whole = earlier.whole or earlier
    added = source if isinstance(source, Table) else read_table(source, encoding=encoding)
    options = named_columns(whole.reviews)
    reviews = open_reviews(add_exports(whole.reviews.table, [added], options), options)
    analysis = finish(Run(analyzer, reviews, whole.extended(reviews)), progress)
    analysis = replace(analysis, edits=whole.edits, earlier_reading=whole.reading_so_far)
    return analysis.filtered(earlier.filter)


def as_table(frame: pd.DataFrame) -> Table:
    frame = frame.rename(columns=str).reset_index(drop=True).astype(object)
    if not frame.columns.is_unique:
        raise InputError("Two columns of the table have the same name. Rename one.")
    return Table("the table", frame)
