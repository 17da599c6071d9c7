"""A long table has a row per label: `text, aspect, polarity`."""

from collections.abc import Iterator

from absa_demo.data.files.column_names import likelihood, name_words, senses
from absa_demo.data.labels.choices import ASPECT, POLARITY
from absa_demo.data.labels.codes import Label, is_polarity_word, means_absent
from absa_demo.data.labels.examples import RawText, merge_copies
from absa_demo.data.labels.table import Guess, LabelTable, Roles, having, parse_list
from absa_demo.schema import InputError

NEEDS = "a column that names the aspect, and one with its polarity"

_MAX_POLARITIES, _FEW_ASPECTS, _SAMPLE = 20, 20, 2000


def guess(table: LabelTable, insist: bool) -> Guess:
    """Find the aspect and polarity columns. With `insist`, their names need not say so."""
    polarity = _polarity_column(table, insist)
    aspect = _aspect_column(table, polarity, insist)
    if not (aspect and polarity):
        return Guess({})
    # A wide table may have a category and a sentiment too, but for the review as a whole.
    is_sure = "aspect" in name_words(aspect) or _varies_within_texts(table, aspect)
    return Guess({aspect: ASPECT, polarity: POLARITY}, is_sure)


def read(table: LabelTable, roles: Roles) -> list[RawText]:
    return merge_copies(table.with_labels(row_labels(table, roles)))


def row_labels(table: LabelTable, roles: Roles) -> Iterator[list[Label]]:
    """Yield each row's label, if it has one. Several aspect columns are joined by `#`.

    A row may also hold a list of aspects, and a list of as many polarities.
    """
    parts = zip(*map(table.cells, having(roles, ASPECT)), strict=True)
    joined = ("#".join(filter(None, map(str.strip, names))) for names in parts)
    cells = zip(joined, table.cells(having(roles, POLARITY)[0]), strict=True)
    for row, (aspect, polarity) in enumerate(cells, 1):
        aspects, polarities = _items(aspect), _items(polarity)
        if len(aspects) != len(polarities):
            raise InputError(
                f"Row {row} of {table.name} has {len(aspects)} under the aspects and "
                f"{len(polarities)} under the polarities. Each aspect needs its own polarity."
            )
        yield [pair for pair in zip(aspects, polarities, strict=True) if "".join(pair).strip()]


def _items(cell: str) -> list[str]:
    items = parse_list(cell) if cell.startswith("[") else None
    return [cell] if items is None else list(map(str, items))


def labels_terms(table: LabelTable) -> bool:
    """Say if the table judges words of its texts, where categories are needed."""
    polarity = _polarity_column(table, insist=False)
    return polarity is not None and any(
        "term" in (words := name_words(name))
        or (("term" in senses(name) or "aspect" in words) and _share_in_text(table, name) > 0.5)
        for name in table.unsettled
        if name != polarity
    )


def lone_category(table: LabelTable) -> str | None:
    """Return the only column that is not quoted from the texts, unless it holds polarities."""
    names = [name for name in table.unsettled if _share_in_text(table, name) <= 0.5]
    codes = table.codes(names[0]) if len(names) == 1 else set()
    is_named = all(code[0].isalpha() and not is_polarity_word(code) for code in codes)
    return names[0] if codes and is_named else None


def _polarity_column(table: LabelTable, insist: bool) -> str | None:
    if chosen := having(table.settled, POLARITY):
        return chosen[0]
    ranks = {}
    for name in table.unsettled:
        said, rank, codes = senses(name), likelihood(name, "polarity"), table.codes(name)
        if "id" in said or (len(codes) > _MAX_POLARITIES and not rank):
            continue
        filled = [code for code in codes if not means_absent(code)]
        is_worded = 2 * sum(map(is_polarity_word, filled[:100])) > len(filled[:100])
        if is_worded or rank or (insist and filled):
            ranks[name] = (
                is_worded or bool(rank),
                _varies_within_texts(table, name),
                said.isdisjoint({"overall", "text"}),
                "aspect" in said and is_worded,
                rank,
                is_worded,
                -len(codes),
            )
    return max(ranks, key=ranks.__getitem__, default=None)


def _aspect_column(table: LabelTable, polarity: str | None, insist: bool) -> str | None:
    if chosen := having(table.settled, ASPECT):
        return chosen[0]
    ranks = {}
    for name in table.unsettled if polarity else ():
        words, rank = set(name_words(name)), likelihood(name, "aspect")
        if name == polarity or senses(name) & {"term", "id"} or words & {"polarity", "sentiment"}:
            continue
        values = {cell for cell in table.cells(name) if cell.strip()}
        is_named_by_letters = 2 * sum(any(map(str.isalpha, v[:100])) for v in values) > len(values)
        varies = _varies_within_texts(table, name)
        if not (
            rank or (is_named_by_letters and (insist or (varies and len(values) <= _FEW_ASPECTS)))
        ):
            continue
        # Terms are quoted from the texts and seldom repeat. A few aspects may be quoted too.
        quoted = _share_in_text(table, name)
        is_diverse = len(values) > max(len(table.texts) / 10, _FEW_ASPECTS if rank else 0)
        if quoted < 0.9 or not is_diverse:
            is_aspect_category = {"aspect", "category"} <= words
            ranks[name] = (bool(rank), is_aspect_category, varies, rank, -quoted, -len(values))
    return max(ranks, key=ranks.__getitem__, default=None)


def _varies_within_texts(table: LabelTable, column: str) -> bool:
    """Say if rows with the same text differ in this column, as a review's own facts would not."""
    pairs = {pair for pair in zip(table.texts, table.cells(column), strict=True) if pair[0].strip()}
    texts = len({text for text, _ in pairs})
    return len(pairs) > 1.02 * texts


def _share_in_text(table: LabelTable, column: str) -> float:
    """Return the share of a column's values that are words of their row's text."""
    pairs = list(zip(table.cells(column), table.texts, strict=True))
    found = [
        item.strip().lower() in text.lower()
        for cell, text in pairs[:: len(pairs) // _SAMPLE + 1]
        for item in _items(cell)[:20]
        if item.strip().lower() not in ("", "null")
    ]
    return sum(found) / len(found) if found else 1.0
