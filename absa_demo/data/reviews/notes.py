"""Notes on how a file's columns were read, so that no guess is silent."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from absa_demo.data.files.tables import Table
from absa_demo.data.reviews.columns import OTHER_TEXT, Columns
from absa_demo.data.reviews.texts import substitute_columns
from absa_demo.text.wording import listed

Topic = Literal["file", "date", "group", "rating", "model", "columns"]

_PLAIN_ENCODINGS = ("ascii", "utf-8", "utf-8-sig")


class Note(NamedTuple):
    """Something that the user should know, and what it affects."""

    about: Topic
    text: str


def describe_guesses(table: Table, columns: Columns, is_text_chosen: bool) -> Iterator[Note]:
    """Yield a note for each choice that would misread the file if it were wrong."""
    if table.encoding and table.encoding.lower() not in _PLAIN_ENCODINGS:
        text = f"The file is read as {table.encoding}. If letters look wrong, name its encoding."
        yield Note("file", text)
    if len(columns.text) > 1:
        yield Note("file", f"Each review is read from {listed(columns.text)} together.")
    unread = [name for name, content in columns.left_out.items() if content == OTHER_TEXT]
    if unread and not is_text_chosen:
        text = f"The text in {listed(unread)} is not read. Choose it too if it is a review."
        yield Note("file", text)
    for name, side in columns.sides.items():
        meaning = "praise" if side > 0 else "a complaint"
        text = (
            f"An answer under {listed([name])} counts as {meaning}, unless its words say otherwise."
        )
        yield Note("file", text)
    if columns.scale not in (None, 1, 5):
        yield Note(
            "rating", f"The ratings in '{columns.rating}' are read as out of {columns.scale}."
        )


def describe_sheets(table: Table, columns: Columns) -> Iterator[Note]:
    """Yield a note for each column that some of a table's sheets or files lack."""
    for sheet, own in substitute_columns(table, columns).items():
        lacking = f"{sheet} has nothing under '{columns.text[0]}', so its rows count as empty."
        yield Note("file", f"In {sheet} the text is read from '{own}'." if own else lacking)
    roles: tuple[Topic, ...] = ("date", "rating", "group")
    for role in roles:
        if table.origin and (column := getattr(columns, role)):
            filled = table.frame[column].notna().groupby(table.frame[table.origin]).any()
            if empty := listed(filled.index[~filled], 5, quote=""):
                text = f"'{column}' is empty in {empty}, so those rows are left out of its chart."
                yield Note(role, text)


def describe_left_out(columns: Columns) -> Iterator[Note]:
    """Yield a note that names the columns with no role, by what they hold."""
    names = defaultdict(list)
    for name, content in columns.left_out.items():
        names[content].append(name)
    if names:
        parts = "; ".join(f"{listed(each)} ({content})" for content, each in names.items())
        yield Note("columns", f"Columns left out of the analysis, and kept in exports: {parts}.")
