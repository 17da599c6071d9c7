"""The cells of each review, from the column or columns that hold it."""

import pandas as pd

from absa_demo.data.files.header_rows import is_missing
from absa_demo.data.files.header_words import is_question, senses
from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import Columns, as_text, guess_text_column
from absa_demo.data.reviews.contents import written
from absa_demo.data.reviews.sides import is_placeholder


def typed_cells(frame: pd.DataFrame, column: str | None) -> list[str]:
    """Return a column's cells as typed, with "" for a missing value or for no column."""
    cells = as_text(frame[column]) if column else [""] * len(frame)
    return ["" if is_missing(cell) else cell.strip() for cell in cells]


def text_cells(table: Table, columns: Columns) -> pd.DataFrame:
    """Return the cells that make up each row's review, with "" for a blank."""
    frame = table.frame
    cells = {name: as_text(frame[name], written) for name in columns.text}
    for name, column in cells.items():
        if name in columns.sides or is_question(name):  # "Nothing" declines to answer
            cells[name] = ["" if is_placeholder(cell) else cell for cell in column]
        elif len(cells) > 1:
            cells[name] = ["" if is_missing(cell) else cell for cell in column]
    substitutes = substitute_columns(table, columns)
    for name in dict.fromkeys(filter(None, substitutes.values())):
        cells[name] = as_text(frame[name].where(frame[table.origin].map(substitutes) == name))
    return pd.DataFrame(cells, dtype=object)


def substitute_columns(table: Table, columns: Columns) -> dict[str, str | None]:
    """For each sheet or file that lacks the text columns, return its own one, if it has any."""
    substitutes = {}
    for name, sheet in table.frame.groupby(table.origin, sort=False) if table.origin else ():
        if sheet[list(columns.text)].isna().all(axis=None):
            own = guess_text_column(sheet.drop(columns=table.origin).dropna(axis=1, how="all"))
            is_review = own and ("text" in senses(own) or is_question(own))
            substitutes[str(name)] = own if is_review else None
    return substitutes


def join_cells(cells: pd.DataFrame) -> list[str]:
    """Return each row's text: its filled cells, with a line break between them."""
    return ["\n".join(filter(None, row)) for row in cells.to_numpy().tolist()]
