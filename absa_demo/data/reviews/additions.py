"""Later exports, added below an earlier one. A review that they share is counted once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns, find_column
from absa_demo.data.reviews.contents import typed_cells
from absa_demo.data.reviews.dates import time_of_day
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.ratings import counts_rows
from absa_demo.data.reviews.reviews import Reviews, open_reviews
from absa_demo.data.reviews.rows import is_distinctive
from absa_demo.schema import InputError
from absa_demo.text.names import spelling_key
from absa_demo.text.wording import counted


def named_columns(reviews: Reviews) -> ReviewOptions:
    """Return options that name each column, so that no later guess can change them."""
    columns = reviews.columns
    date, rating, group = columns.date or "", columns.rating or "", columns.group or ""
    return replace(reviews.options, text=columns.text, date=date, rating=rating, group=group)


def add_exports(first: Table, later: Sequence[Table], options: ReviewOptions) -> Table:
    """Return the first table's rows, and below them the new rows of each later one."""
    table = first
    for export in later:
        frame = _with_same_names(export, options)
        both = replace(
            table, frame=pd.concat([table.frame, frame], ignore_index=True).astype(object)
        )
        is_new = _new_rows(open_reviews(both, options), table.frame, frame)
        note = (
            f"{export.name} added {counted(sum(is_new), 'row')}. "
            f"{counted(is_new.count(False), 'row was', 'rows were')} there already."
        )
        table = replace(
            both,
            name=f"{table.name} + {export.name}",
            frame=both.frame[[True] * len(table.frame) + is_new].reset_index(drop=True),
            notes=[*table.notes, *export.notes, note],
        )
    return table


def _new_rows(both: Reviews, old: pd.DataFrame, added: pd.DataFrame) -> list[bool]:
    """Say which added rows are new. One old "Great!" of a day accounts for one added "Great!"."""
    rows = both.rows
    # Rows are compared as they are understood, since two exports may spell one date in two ways.
    texts = [" ".join(text.split()) for text in rows["text"]]
    facts = [rows[name].tolist() for name in ("date", "rating", "group")]
    keys = list(
        map(ascii, zip(texts, *facts, *_shared_details(both.columns, old, added), strict=True))
    )
    unmatched, is_new = Counter(keys[: len(old)]), []
    for key in keys[len(old) :]:
        is_new.append(unmatched[key] <= 0)
        unmatched[key] -= 1
    # With no dates, short texts match by chance. Exports that share nothing else do not overlap.
    matched = [text for text, new in zip(texts[len(old) :], is_new, strict=True) if not new]
    has_evidence = both.has("date") or any(both.columns.identifiers.values())
    overlaps = (
        has_evidence or len(matched) == len(added) or any(is_distinctive(t, True) for t in matched)
    )
    return is_new if overlaps else [True] * len(added)


def _shared_details(columns: Columns, *frames: pd.DataFrame) -> Iterator[list[str]]:
    """Yield the time of day and the identifiers of all rows, as far as every export has them."""
    for name in dict.fromkeys(filter(None, [columns.date, *columns.identifiers])):
        if all(name in frame for frame in frames):
            cells = [typed_cells(frame, name) for frame in frames]
            if name == columns.date:  # to the minute, since spreadsheets drop the seconds
                cells = [[str(time_of_day(cell) or "")[:5] for cell in each] for each in cells]
            # Row numbers start again in each export.
            if all(map(any, cells)) and not counts_rows(cells[-1]):
                yield [spelling_key(cell) for each in cells for cell in each]


def _with_same_names(table: Table, options: ReviewOptions) -> pd.DataFrame:
    needed = filter(None, (*options.text, options.date, options.rating, options.group))
    try:
        return table.frame.rename(columns={find_column(table.frame, n): n for n in needed})
    except InputError as error:
        raise InputError(
            f"{table.name} cannot be added, since its columns are not the first file's. {error}"
        ) from None
