"""`analyze`: from a file or a DataFrame to an Analysis, in one call."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

import pandas as pd

from absa_demo.analysis.analysis import Analysis, Later
from absa_demo.analysis.auto import AUTO, Load, pick
from absa_demo.analysis.run import Run
from absa_demo.data.files.source import StrPath
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.reviews.additions import add_exports, named_columns
from absa_demo.data.reviews.dates import DateOrder
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError


def analyze(
    analyzer: Analyzer | StrPath,
    reviews: pd.DataFrame | StrPath,
    *,
    text_column: str | Sequence[str] | None = None,
    date_column: str | None = None,
    rating_column: str | None = None,
    group_column: str | None = None,
    date_order: DateOrder | None = None,
    encoding: str | None = None,
    header_row: int | None = None,
    rating_scale: int | None = None,
    sides: Mapping[str, int] | None = None,
    keep_duplicates: bool = False,
    keep_totals: bool = False,
    keep_stray_dates: bool = False,
    progress: bool = False,
    earlier: Analysis | None = None,
) -> Analysis:
    """Run a model over a DataFrame or a file. Columns that are not named are guessed.

    The model is an Analyzer, a name, or "auto", which picks the model and aspects that fit. With an
    `earlier` analysis, the reviews are added to its own, and read with its columns.
    """
    options = ReviewOptions(
        text=(text_column,) if isinstance(text_column, str) else tuple(text_column or ()),
        date=date_column,
        rating=rating_column,
        group=group_column,
        date_order=date_order,
        encoding=encoding,
        header_row=header_row,
        scale=rating_scale,
        sides=tuple((sides or {}).items()),
        keep_duplicates=keep_duplicates,
        keep_totals=keep_totals,
        keep_stray_dates=keep_stray_dates,
    )
    source = as_table(reviews) if isinstance(reviews, pd.DataFrame) else reviews
    file = _added_to(earlier.file, source, options) if earlier else open_reviews(source, options)
    earlier = earlier and earlier.as_read_so_far()
    load = loader(str(analyzer.device) if isinstance(analyzer, Analyzer) else None)
    picked = None
    if analyzer == AUTO:
        picked = (earlier and earlier.picked) or pick(file.sample, load)
        analyzer = picked.analyzer(load)
    elif not isinstance(analyzer, Analyzer):
        analyzer = load(str(analyzer))

    # A second model takes far longer than a small one, so it waits until issues are asked for.
    at_once = analyzer.info.reads_complaints or bool(earlier and earlier.issue_model)
    first = Run(analyzer, file, earlier, complaints=at_once, load=load).finish(progress)
    second = partial(Run, analyzer, file, first, load=load)
    analysis = replace(
        first,
        picked=picked,
        original=reviews if isinstance(reviews, pd.DataFrame) and not earlier else None,
        later=None if at_once else Later(lambda: second().finish(progress).reading),
    )
    return analysis.edited(earlier.edits).filtered(earlier.filter) if earlier else analysis


def loader(device: str | None) -> Load:
    """Return a function that loads each model once, onto this device."""
    return cache(partial(Analyzer.from_pretrained, device=device))


def _added_to(file: Reviews, source: Table | StrPath, given: ReviewOptions) -> Reviews:
    options = named_columns(file)
    return open_reviews(add_exports(file.table, [read_table(source, given)], options), options)


def as_table(frame: pd.DataFrame) -> Table:
    frame = frame.rename(columns=str).reset_index(drop=True).astype(object)
    if not frame.columns.is_unique:
        raise InputError("Two columns of the table have the same name. Rename one.")
    return Table("the table", frame)
