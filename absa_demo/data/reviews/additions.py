"""Later exports, added below an earlier one. A review that they share is counted once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import find_column
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.data.reviews.rows import counted
from absa_demo.schema import InputError


def named_columns(reviews: Reviews) -> ReviewOptions:
    """Return options that name each column, so that no later guess can change them."""
    columns = reviews.columns
    date, rating, group = columns.date or "", columns.rating or "", columns.group or ""
    return replace(reviews.options, text=columns.text, date=date, rating=rating, group=group)


def add_exports(first: Table, later: Sequence[Table], options: ReviewOptions) -> Table:
    """Return the first table's rows, and below them the new rows of each later one."""
    frames = [first.frame, *(_with_same_names(table, options) for table in later)]
    stacked = replace(first, frame=pd.concat(frames, ignore_index=True).astype(object))
    # Rows are compared as they are understood, since two exports may spell one date in two ways.
    rows = open_reviews(stacked, options).rows
    facts = zip(
        rows["text"], *(rows[name].tolist() for name in ("date", "rating", "group")), strict=True
    )
    keys = pd.Series([ascii((text.strip(), *rest)) for text, *rest in facts], dtype=object)
    exports = pd.Series(np.repeat(range(len(frames)), list(map(len, frames))))
    is_new = exports == exports.groupby(keys).transform("min")
    notes = list(first.notes)
    for number, table in enumerate(later, 1):
        new = int(is_new[exports == number].sum())
        notes.append(
            f"{table.name} added {counted(new, 'row')}. "
            f"{counted(len(table.frame) - new, 'row was', 'rows were')} there already."
        )
    return replace(stacked, frame=stacked.frame[is_new].reset_index(drop=True), notes=notes)


def _with_same_names(table: Table, options: ReviewOptions) -> pd.DataFrame:
    needed = filter(None, (*options.text, options.date, options.rating, options.group))
    try:
        return table.frame.rename(columns={find_column(table.frame, n): n for n in needed})
    except InputError as error:
        raise InputError(
            f"{table.name} cannot be added, since its columns are not the first file's. {error}"
        ) from None
