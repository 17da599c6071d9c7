"""Labelled tables: long (a row per label) or wide (a column per aspect)."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd

from absa_demo.data.files.headers import name_words, spelling_key
from absa_demo.data.files.tables import Table
from absa_demo.data.labels.examples import polarity_name
from absa_demo.data.labels.semeval import Record
from absa_demo.data.reviews.columns import as_text, guess_columns
from absa_demo.schema import CONFLICT, NEGATIVE, NEUTRAL, POSITIVE, InputError
from absa_demo.text.tokens import split_sentences

ABSENT = "absent"  # the meaning of the code for "not mentioned"
BLANK = "blank"  # the name of the empty cell, as a code

# What each code of a table means: a polarity, or ABSENT.
Codes = Mapping[str, str]

_ASPECT_WORDS = ("category", "aspectcategory", "aspect", "subject", "topic", "categoría", "类别")
_POLARITY_WORDS = ("polarity", "sentiment", "label", "polaridad", "情感")
_NOT_ASPECT_WORDS = frozenset("id index star stars rating split fold date source language".split())
MAX_CODES = 12  # in a whole table


class UnconfirmedCodesError(InputError):
    """A wide table cannot be read until the user says what its codes mean."""

    def __init__(self, name: str, aspects: list[str], counts: Counter[str]) -> None:
        self.aspects, self.counts = aspects, counts
        self.suggested = _suggest(counts)
        found = ", ".join(f"{code} ({n / counts.total():.0%})" for code, n in counts.most_common())
        option = ",".join(f"{code}={meaning}" for code, meaning in self.suggested.items())
        super().__init__(
            f"{name} has a column per aspect, with the codes {found}. Tables differ in what these "
            f"mean, so confirm each, with '{ABSENT}' for not mentioned. A guess: --codes='{option}'"
        )


def _suggest(counts: Counter[str]) -> dict[str, str]:
    usual = {"1": POSITIVE, "0": NEUTRAL, "-1": NEGATIVE, "neg_pos": CONFLICT, BLANK: ABSENT}
    meanings = {code: usual.get(code, polarity_name(code)) for code, _ in counts.most_common()}
    [(commonest, _)] = counts.most_common(1)
    if counts[BLANK] < 0.05 * counts.total() and meanings[commonest] not in (POSITIVE, NEGATIVE):
        meanings[commonest] = ABSENT
    return meanings


def _code(cell: str) -> str:
    return spelling_key(cell).replace("−", "-").removesuffix(".0").removeprefix("+") or BLANK


def read_label_table(table: Table, codes: Codes | None) -> list[Record]:
    text_column = guess_columns(table).text[0]
    texts = as_text(table.frame[text_column])
    others = table.frame.drop(columns=[text_column, *filter(None, [table.origin])])
    meanings = {_code(code): polarity_name(meaning) for code, meaning in (codes or {}).items()}
    polarity = _named(others, _POLARITY_WORDS)
    aspect = _named(others.drop(columns=polarity or []), _ASPECT_WORDS)
    if aspect and polarity:
        records = _read_long(texts, as_text(others[aspect]), as_text(others[polarity]), meanings)
    elif any("term" in name_words(name) for name in others.columns):
        raise InputError(
            f"{table.name} labels aspect terms but no categories. "
            "Training needs a column named aspect or category, with values such as food or price."
        )
    else:
        records = _read_wide(table.name, texts, others, meanings)
    sample = records[:: max(1, len(records) // 200)]
    if sum(len(split_sentences(record.text[:2000])) > 1 for record in sample) > len(sample) / 2:
        for record in records:
            record.level = "review"
    return records


def _named(frame: pd.DataFrame, words: tuple[str, ...]) -> str | None:
    """The column whose name has the earliest of these words."""
    for word in words:
        for name in frame.columns:
            parts = name_words(name)
            if word in parts and not {"term", "id"}.intersection(parts):
                return str(name)
    return None


def _read_long(
    texts: list[str], aspects: list[str], polarities: list[str], meanings: Codes
) -> list[Record]:
    records: dict[str, Record] = {}
    for row, (text, aspect, polarity) in enumerate(zip(texts, aspects, polarities, strict=True), 1):
        if not (text + aspect + polarity).strip():
            continue
        record = records.setdefault(text.strip(), Record(str(row), text))
        meaning = meanings.get(_code(polarity), polarity)
        if (aspect + polarity).strip() and meaning != ABSENT:
            record.labels.append((aspect, meaning))
    return list(records.values())


def _read_wide(name: str, texts: list[str], frame: pd.DataFrame, meanings: Codes) -> list[Record]:
    columns = _aspect_columns(frame)
    if not columns:
        return [Record(str(row), text) for row, text in enumerate(texts, 1)]
    rows = [
        (number, text, cells)
        for number, (text, *cells) in enumerate(zip(texts, *columns.values(), strict=True), 1)
        if text.strip() or set(cells) != {BLANK}
    ]
    counts = Counter(code for _, _, cells in rows for code in cells)
    if len(counts) > MAX_CODES:
        raise InputError(
            f"The columns {', '.join(columns)} of {name} hold over {MAX_CODES} different codes. "
            "Keep only the text and the columns that are aspects."
        )
    if counts.keys() - meanings.keys():
        raise UnconfirmedCodesError(name, list(columns), counts)
    records = []
    for number, text, cells in rows:
        labels = zip(columns, map(meanings.__getitem__, cells), strict=True)
        records.append(Record(str(number), text, [pair for pair in labels if pair[1] != ABSENT]))
    return records


def _aspect_columns(frame: pd.DataFrame) -> dict[str, list[str]]:
    """The columns that hold a few short codes, and share them with one another."""
    columns = {}
    for name in frame.columns:
        cells = [_code(cell) for cell in as_text(frame[name])]
        codes = set(cells) - {BLANK}
        is_coded = 0 < len(codes) <= MAX_CODES and max(map(len, codes)) <= 20
        if is_coded and not _NOT_ASPECT_WORDS.issuperset(name_words(name)):
            columns[str(name)] = cells
    uses = Counter(code for cells in columns.values() for code in set(cells) - {BLANK})
    return {
        name: cells
        for name, cells in columns.items()
        if any(uses[code] > 1 for code in set(cells))
        or (len(columns) == 1 and {POSITIVE, NEGATIVE} & set(map(polarity_name, set(cells))))
    }
