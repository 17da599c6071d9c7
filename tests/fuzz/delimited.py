"""Delimited and plain text, with the search for a header and the guess of the columns."""

from absa_demo.data.files.source import FileOptions, Source
from absa_demo.data.files.tables import read_table
from absa_demo.data.reviews.columns import guess_columns

SEEDS = [
    b'review,date,stars,branch\n"Good, ""hot"" pie.",2024-03-25,5,Quay\nSlow.,3/4/24,1,Mill\n',
    b"sep=;\r\nFeedback\r\n\r\ntitle;pros;cons;a\r\nFine;Pie.;No Negative;10\r\n;;Slow.;3\r\n",
    b'StartDate,Q1\nStart Date,Why?\n"{""ImportId"":1}","{""ImportId"":2}"\n2024-03-25,Good pie.\n',
    b"Id,What did you eat?,,Why?\n,Soup,Pie,Open-Ended Response\n1,Soup,,Good soup.\n2,,Pie,Dry.\n",
    b'\tText\tx\n0\t"Good pie\t5\n1\tSlow staff.\t2\n2\tFine.\t4\n',
    b'```csv\ntext\n"Good pie,\nslow staff."\n\nFine.\n```\n',
]
WORDS = [
    *'" "" , ; | text title liked disliked rating date branch Response Q1 N/A ? ★ ² 5 10'.split(),
    *("\t", "\r", "\n", "\0", "\ufeff", "\u2028", "\x1c", "sep=", "Dear guest", '{"ImportId"'),
]


def check(data):
    # A given encoding skips chardet, which is slow and is not ours.
    table = read_table(
        Source("a.csv" if len(data) % 4 else "a.txt", data, FileOptions(encoding="utf-8"))
    )
    columns = guess_columns(table)
    chosen = [*columns.text, *filter(None, [columns.date, columns.rating, columns.group])]
    assert len(set(chosen)) == len(chosen)
    assert set(chosen) <= set(table.frame.columns)
