"""A corpus in which the user's checks stand in place of the model's answers."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from absa_demo.analysis.checks import Check
from absa_demo.analysis.corpus import Corpus, printable_word
from absa_demo.data.labels.codes import ABSENT
from absa_demo.data.reviews.reviews import Reviews
from absa_demo.schema import ANALYZED, Span, merge_polarities, word_key
from absa_demo.text.tokens import split_words

# Splitting every review again would take too long, so a match is a sentence if it looks like one.
_STOP = r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\"']*"
_STARTS = regex.compile(rf"(?<=(^|\n|>|{_STOP})\s*)")
_ENDS = regex.compile(rf"(?<={_STOP})|[^\S\n]*($|\n|<)")


class _Label(NamedTuple):
    row: int
    span: Span
    column: str
    aspect: str
    polarity: str


def with_checks(corpus: Corpus, reviews: Reviews, checks: Sequence[Check]) -> Corpus:
    """Return the corpus with each check applied wherever its sentence occurs."""
    labels = list(_place(corpus, reviews, checks))
    if not labels:
        return corpus
    mentions, added = corpus.mentions.assign(is_checked=False), []
    near = mentions[mentions["row"].isin([label.row for label in labels])]
    starts = corpus.occurrences["start"].to_numpy()[near["first"]]
    places = dict(
        zip(zip(near["row"], starts, near["aspect"], strict=True), near.index, strict=True)
    )
    changed = {}
    for label in labels:
        if (at := places.get((label.row, label.span[0], label.aspect))) is not None:
            changed[at] = label.polarity
        elif label.polarity != ABSENT:
            added.append(label)
    mentions.loc[list(changed), "polarity"] = list(changed.values())
    mentions.loc[list(changed), ["confidence", "is_checked"]] = 1.0, True
    corpus = _without_absent(_with_mentions(replace(corpus, mentions=mentions), added))
    checked = pd.DataFrame(
        list({(each.row, each.aspect) for each in labels}), columns=["row", "aspect"]
    )
    return replace(corpus, verdicts=_verdicts(corpus, checked), checked=checked)


def _place(corpus: Corpus, reviews: Reviews, checks: Sequence[Check]) -> Iterator[_Label]:
    texts = corpus.rows["text"][corpus.rows["status"] == ANALYZED]
    joined, offsets = "\0".join(texts), [0, *accumulate(len(text) + 1 for text in texts)]
    for check in checks:
        labels, at = check.labels_for(corpus.info), -1
        while labels and (at := joined.find(check.text, at + 1)) >= 0:
            place = bisect_right(offsets, at) - 1
            row, text, start = int(texts.index[place]), texts.iloc[place], at - offsets[place]
            span = start, start + len(check.text)
            if _STARTS.match(text, start) and _ENDS.match(text, span[1]):
                column = _column_at(reviews, row, text, start)
                if not (column and check.column) or column == check.column:
                    yield from (_Label(row, span, column, *label) for label in labels.items())


def _column_at(reviews: Reviews, row: int, text: str, start: int) -> str:
    """Return the column that a place in a review is from, or "" if reviews have only one."""
    end = 0
    for name in reviews.columns.text if len(reviews.columns.text) > 1 else ():
        cell = str(reviews.table.frame[name].iloc[row]).strip()
        if cell and text[end:].lstrip().startswith(cell):
            end = text.index(cell, end) + len(cell)
            if start < end:
                return name
    return ""


def _with_mentions(corpus: Corpus, labels: Sequence[_Label]) -> Corpus:
    """Add the mentions that the model missed. Their words have no weights."""
    if not labels:
        return corpus
    numbers, mentions = dict(corpus.word_numbers), []
    occurrences: list[tuple[int, int, int, float, float]] = []
    for row, (start, end), column, aspect, polarity in labels:
        text, first = (
            corpus.rows["text"][row][start:end],
            len(corpus.occurrences) + len(occurrences),
        )
        for a, b in split_words(text):
            number = numbers.setdefault(printable_word(word_key(text[a:b])), len(numbers))
            occurrences.append((number, start + a, start + b, 0.0, 0.0))
        last = len(corpus.occurrences) + len(occurrences)
        mentions.append((row, column, aspect, polarity, 1.0, "", "", first, last, True))
    words = [(word, False) for word in list(numbers)[len(corpus.words) :]]

    def extended(table: pd.DataFrame, rows: Sequence[tuple[object, ...]]) -> pd.DataFrame:
        new = pd.DataFrame(rows, columns=table.columns, dtype=object).astype(table.dtypes)
        return pd.concat([table, new], ignore_index=True)

    return replace(
        corpus,
        mentions=extended(corpus.mentions, mentions),
        occurrences=extended(corpus.occurrences, occurrences),
        words=extended(corpus.words, words),
    )


def _without_absent(corpus: Corpus) -> Corpus:
    """Remove the mentions that the user denied, and close the gaps among the occurrences."""
    stays = (corpus.mentions["polarity"] != ABSENT).to_numpy()
    lengths = (corpus.mentions["last"] - corpus.mentions["first"]).to_numpy()
    ends = lengths[stays].cumsum()
    mentions = corpus.mentions[stays].assign(first=ends - lengths[stays], last=ends)
    occurrences = corpus.occurrences[np.repeat(stays, lengths)]
    return replace(
        corpus,
        mentions=mentions.reset_index(drop=True),
        occurrences=occurrences.reset_index(drop=True),
    )


def _verdicts(corpus: Corpus, checked: pd.DataFrame) -> pd.DataFrame:
    """Return the verdicts, with those of the `checked` rows and aspects merged anew."""
    keys = ["row", "aspect"]
    old = corpus.verdicts.set_index(keys)
    is_checked = old.index.isin(pd.MultiIndex.from_frame(checked))
    probabilities = old["probability"][is_checked].to_dict()
    merged = [
        (
            row,
            aspect,
            merge_polarities(own["polarity"], sides=corpus.info.sides),
            1.0 if own["is_checked"].any() else probabilities[row, aspect],
        )
        for (row, aspect), own in corpus.mentions.merge(checked).groupby(keys)
    ]
    new = pd.DataFrame(merged, columns=corpus.verdicts.columns).astype(corpus.verdicts.dtypes)
    return pd.concat([corpus.verdicts[~is_checked], new], ignore_index=True)
