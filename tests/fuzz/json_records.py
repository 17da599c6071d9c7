"""JSON and JSON Lines, up to the guessed columns."""

from absa_demo.data.files.source import FileOptions, Source
from absa_demo.data.files.tables import read_table
from absa_demo.data.reviews.columns import guess_columns

SEEDS = [
    b'[{"text": "Good pie.", "stars": 5, "user": {"name": "A", "tags": [1, {"b": null}]}}]',
    b'{"text": "Good pie.", "date": "2024-03-25"}\n\n{"text": "Slow staff.", "stars": 1.5e0}\n',
    b'{"ok": true, "data": {"items": [{"review": "Good pie."}, {"review": "\\ud83d"}]}}',
    b'{"text": {"0": "Good pie.", "1": "Slow staff."}, "stars": {"0": 5, "1": NaN}}',
    b'{"text": ["Good pie.", "Slow staff."], "stars": [5, 1]}',
    b'{"columns": ["text", "stars"], "data": [["Good pie.", 5], ["Slow staff.", 1]]}',
    b'[{"shop": "Quay", "reviews": [{"text": "Good pie.", "stars": 5}, "Dry."]}]',
    b'["Good pie.", "Slow staff."]',
]
WORDS = [
    *'null true NaN -Infinity 1e999 [] {} "" "0": "text": "date": "stars": "title":'.split(),
    *("\\ud800", "\\u0000", "²", "\r", "9" * 400, "[" * 30, '{"a":' * 10),
]


def check(data):
    # A given encoding skips chardet, which is slow and is not ours.
    table = read_table(Source("a.json", data, FileOptions(encoding="utf-8")))
    assert set(guess_columns(table).text) <= set(table.frame.columns)
