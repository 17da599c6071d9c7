"""Dates and ratings, a cell per line."""

from collections import Counter

from absa_demo.data.reviews.columns import guess_rating
from absa_demo.data.reviews.contents import ColumnSample
from absa_demo.data.reviews.dates import exact_moment, parse_dates
from absa_demo.data.reviews.ratings import parse_rating, rating_scale

SEEDS = [
    b"2024-03-25T23:10:00.5Z\n25.03.2024\n3/25/24 9:05 PM\n03/2024",
    "Mar 25th, 2024\n25-MAR-24\n2024年3月25日\nMay 2024 •".encode(),
    b"20240325\n45376.5\n1711324800\n1711324800000",
    "4\n4,5\n4/5\n4.0 out of 5 stars\n4.00E+00\nFOUR\n★★★☆\n5 - Excellent".encode(),
]
WORDS = [*"² ½ ４ ٤ ⑤ İ ★ 0000 99999 9999999999999 e+02 / : pm may rated of".split(), "9" * 400]


def check(data):
    cells = [cell.strip() for cell in data.decode(errors="replace").split("\n")]
    for order in (None, "day-first"):
        days = parse_dates(cells, order).values
        for cell, day in zip(cells, days, strict=True):
            moment = exact_moment(cell, day)
            assert moment is None or moment.date() == day
        assert all(1900 <= day.year < 2100 for day in days if day)
    assert all(0 <= (parse_rating(cell) or 0) <= 1000 for cell in cells)
    assert 1 <= (rating_scale("score", Counter(cells)) or 1) < 1000
    if any(cells):
        guess_rating([ColumnSample("a", cells)])
