"""A wide table has a column per aspect, whose cells hold a polarity or a code for one."""

from collections import Counter

from absa_demo.data.files.column_names import name_words, other_words, senses
from absa_demo.data.files.tables import Table
from absa_demo.data.labels.choices import LABELS, TEXT
from absa_demo.data.labels.codes import BLANK, MAX_CODES, code_key, is_polarity_word, means_absent
from absa_demo.data.labels.examples import RawText
from absa_demo.data.labels.table import Guess, LabelTable, Roles, having
from absa_demo.data.reviews.columns import guess_columns
from absa_demo.data.reviews.options import ReviewOptions

NEEDS = "a column per aspect, with a polarity or a code in each cell"

_LONGEST_CODE = 20


def guess(table: LabelTable, insist: bool) -> Guess:
    """Take the columns that hold words for polarities, or that share a few codes."""
    coded = {}
    for name in table.unsettled:
        codes = {code for code in table.codes(name) if not means_absent(code)}
        # One stray remark must not cost a column its role. It is asked about as a code instead.
        is_short = 2 * sum(len(code) <= _LONGEST_CODE for code in codes) >= len(codes)
        if 0 < len(codes) <= MAX_CODES and is_short and not is_overall(name):
            coded[name] = codes
    worded = [name for name, codes in coded.items() if _is_worded(table, name)]
    others = {
        name: codes
        for name, codes in coded.items()
        if name not in worded and _may_name_an_aspect(name) and not codes <= {"true", "false"}
    }
    explained = set(map(code_key, table.choices.codes))
    if worded:
        known = explained.union(*(coded[name] for name in worded))
    else:
        uses = Counter(code for codes in others.values() for code in codes)
        known = explained | {code for code, count in uses.items() if count > 1 or insist}
        if known & {"1", "-1"}:
            known |= {"1", "0", "-1"}
        if not (insist or explained or "-1" in uses) and _is_an_export(table):
            known = set()
    found = worded + [
        name for name, codes in others.items() if 2 * len(codes & known) >= len(codes)
    ]
    if len(found) == 1 and not (insist or explained or any(map(means_absent, table.codes(*found)))):
        found = []  # one polarity for every text is the text's own, whatever its column is called
    return Guess(dict.fromkeys(found, LABELS), is_sure=len(worded) > 1)


def is_overall(name: str) -> bool:
    """Say if a name such as `Overall` or `review_sentiment` means a verdict on the whole review."""
    # Of the sense "overall" only the word itself counts, since `general` is a usual aspect.
    is_verdict = "overall" in name_words(name) or bool(senses(name) & {"polarity", "title"})
    return is_verdict and not other_words(name, "overall", "text", "polarity", "title", "rating")


def _may_name_an_aspect(name: str) -> bool:
    """Rule out names such as `stars`, `year` and `id`, whose numbers are no polarities."""
    words = other_words(name, "id", "export", "rating", "figure", "date", "detail")
    return not all(word.isdigit() or word == "column" for word in words)


def _is_worded(table: LabelTable, column: str) -> bool:
    """Say if most of a column's labels are words such as "positive", and not codes."""
    codes = (code_key(str(cell)) for cell in table.sample(column))
    verdicts = [is_polarity_word(code) for code in codes if not means_absent(code)]
    return 2 * sum(verdicts) > len(verdicts)


def _is_an_export(table: LabelTable) -> bool:
    """Say if the reviews have dates. They then come from a site, and small numbers are votes."""
    options = ReviewOptions(text=tuple(having(table.settled, TEXT)))
    return guess_columns(Table(table.name, table.frame), options).date is not None


def read(table: LabelTable, roles: Roles) -> list[RawText]:
    """Return every cell as a label. Those whose code means "absent" are removed later."""
    names = having(roles, LABELS)
    columns = []
    for name, aspect in zip(names, _without_parent(names), strict=True):
        labels = {cell: (aspect, code_key(cell)) for cell in set(table.cells(name))}
        columns.append(map(labels.__getitem__, table.cells(name)))
    texts = table.with_labels(map(list, zip(*columns, strict=True)))
    return [raw for raw in texts if raw.text.strip() or any(c != BLANK for _, c in raw.labels)]


def _without_parent(names: list[str]) -> list[str]:
    """Return `food` for `labels.food`, which is how nested JSON arrives."""
    parent = names[0].partition(".")[0] + "."
    is_nested = all(name.startswith(parent) and name != parent for name in names)
    return [name.removeprefix(parent) for name in names] if is_nested else names
