"""The three tables that every count, chart, list and export is made from.

`reviews`    a row of the user's file, indexed from 0
`sentences`  a stretch of a review, and whether it complains or praises
`mentions`   one thing said of one sentence: by a model, by a search or by the user
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any, Literal, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

from absa_demo.data.labels.codes import ABSENT
from absa_demo.schema import MAIN_ATTENTIONS, ModelInfo, merge_polarities
from absa_demo.text.cleaning import clean

Kind = Literal["aspect", "issue", "loved", "harm", "complaint"]
FINDINGS: tuple[Kind, ...] = get_args(Kind)[1:]  # all that is counted, ranked and quoted by name
LIKELY = 0.5  # the probability from which a sentence complains, praises or gives a reason

# Each column's type, and the value of a row that does not give one.
Columns = Mapping[str, tuple[str, object]]
PLACE: Columns = {
    "row": ("int64", 0),
    "column": ("category", ""),  # of the file, where a review spans several
    "start": ("int32", 0),  # offsets in the review's text
    "end": ("int32", 0),
    "key": ("int64", 0),  # equal for equal sentences
}
SENTENCES: Columns = {
    **PLACE,
    "complaint": ("float32", np.nan),  # three probabilities, as in `schema.Meaning`
    "praise": ("float32", np.nan),
    "specific": ("float32", np.nan),
    "vector": ("int32", -1),  # a row of `Corpus.vectors`
}
MENTIONS: Columns = {
    **PLACE,
    "kind": ("category", "aspect"),
    "name": ("category", ""),
    "part": ("category", ""),  # of a large issue
    "polarity": ("category", ""),  # ABSENT where the user has denied the mention
    "probability": ("float64", 1.0),  # for an issue, the similarity to its centre
    "confidence": ("float32", 1.0),  # in the mention and its polarity together
    "subject": ("category", ""),  # the strongest word of each attention
    "opinion": ("category", ""),
    "source": ("category", "model"),  # or "aspects" where they stand in, "search" or "user"
    "first": ("int64", 0),  # its words are `Corpus.occurrences[first:last]`
    "last": ("int64", 0),
}
OCCURRENCES: Columns = {
    "word": ("int32", 0),  # a row of `Corpus.words`
    "start": ("int32", 0),
    "end": ("int32", 0),
    "aspect": ("float32", 0.0),  # the aspect's probability times each attention
    "sentiment": ("float32", 0.0),
}
WORDS: Columns = {"word": ("str", ""), "seen": ("bool", False)}  # seen in the model's training


def table_of(columns: Columns, given: pd.DataFrame | None = None, **values: Any) -> pd.DataFrame:
    """Return a table of exactly these columns, from `values`, else `given`, else the defaults."""
    given = (pd.DataFrame() if given is None else given).assign(**values).reset_index(drop=True)
    typed = {}
    for name, (dtype, default) in columns.items():
        column = given[name] if name in given else pd.Series(default, given.index)
        if dtype == "category" and (column.dtype != "category" or column.empty):
            column = column.astype("str")  # so that any two tables' categories can be united
        typed[name] = column.astype(pd.api.types.pandas_dtype(dtype))
    return pd.DataFrame(typed, copy=False)


def stack(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate tables. Unlike `pd.concat`, this keeps columns of categories compact."""
    tables = [table for table in tables if len(table)] or tables[:1]
    return pd.DataFrame(
        {
            name: union_categoricals([table[name] for table in tables])
            if dtype == "category"
            else pd.concat([table[name] for table in tables], ignore_index=True)
            for name, dtype in tables[0].dtypes.items()
        },
        copy=False,
    )


def sentence_key(text: str) -> int:
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def places(table: pd.DataFrame) -> pd.Series:
    """Return a number that identifies each row's sentence. An offset fits in 16 bits."""
    return table["row"] * 2**32 + table["start"].astype("int64") * 2**16 + table["end"]


def storable(text: str) -> str:
    """Return the text without the half emoji that exports hold and Arrow's strings refuse."""
    return text.encode(errors="replace").decode()


@dataclass(frozen=True)
class Passage:
    """A sentence or a whole review, with all that is shown beside it."""

    row: int
    text: str
    date: pd.Timestamp | None
    rating: float | None
    group: str | None
    column: str | None = None
    aspect: str | None = None
    polarity: str | None = None
    words: Sequence[tuple[int, int, float]] = ()  # start and end in `text`, and weight
    marked: Sequence[tuple[int, int]] = ()  # the occurrences of the word that was asked for
    is_checked: bool = False  # the mention is the user's

    @property
    def quote(self) -> str:
        """The text as its author meant it: `&amp;` is "&", and tags are gone."""
        return " ".join(clean(self.text, ("en",)).text.split())


@dataclass(frozen=True, eq=False)
class Corpus:
    info: ModelInfo  # of the model that found the aspects
    # text, date, rating, group, status, `source` (the row that a duplicate repeats), and
    # `understood` (whether the review has been read for complaints)
    reviews: pd.DataFrame
    sentences: pd.DataFrame
    mentions: pd.DataFrame
    # The rest is bulk that the tables point into, and that a filter never copies.
    occurrences: pd.DataFrame
    words: pd.DataFrame
    vectors: NDArray[np.float16]

    @classmethod
    def empty(cls, info: ModelInfo, reviews: pd.DataFrame) -> Self:
        sentences, mentions, occurrences, words = map(
            table_of, (SENTENCES, MENTIONS, OCCURRENCES, WORDS)
        )
        return cls(info, reviews, sentences, mentions, occurrences, words, np.empty((0, 0), "f2"))

    def of_kind(self, *kinds: Kind) -> pd.DataFrame:
        """Return the mentions of these kinds, without those that the user has denied."""
        mentions = self.mentions
        return mentions[mentions["kind"].isin(kinds) & (mentions["polarity"] != ABSENT)]

    def narrowed(self, rows: pd.Index) -> Self:
        """Return the corpus of these reviews. Rows and mentions keep their numbers."""
        kept = np.zeros(int(self.reviews.index.max()) + 1 if len(self.reviews) else 0, dtype=bool)
        kept[rows] = True
        return replace(
            self,
            reviews=self.reviews[kept[self.reviews.index]],
            sentences=self.sentences[kept[self.sentences["row"]]],
            mentions=self.mentions[kept[self.mentions["row"]]],
        )

    def with_mentions(self, *tables: pd.DataFrame) -> Self:
        """Return the corpus with these tables in place of its mentions."""
        return replace(self, mentions=stack(tables))

    def without_words(self) -> Self:
        """Return the corpus without the weight of each word, which only word lists need."""
        mentions = self.mentions.assign(first=0, last=0)
        return replace(
            self, mentions=mentions, occurrences=table_of(OCCURRENCES), words=table_of(WORDS)
        )

    def without_vectors(self) -> Self:
        sentences = self.sentences.assign(vector=np.int32(-1))
        return replace(self, sentences=sentences, vectors=np.empty((0, 0), "f2"))

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """What each review says of each aspect: row, aspect, polarity and probability."""
        mentions, keys = self.of_kind("aspect"), ["row", "name"]
        verdicts = mentions[[*keys, "polarity", "probability"]]
        verdicts = verdicts.sort_values("probability", ascending=False).drop_duplicates(keys)
        verdicts = verdicts.astype({"polarity": object}).sort_index()
        # Only where a review's sentences disagree is there anything to merge.
        distinct = mentions[[*keys, "polarity"]].drop_duplicates()
        disputed = distinct.loc[distinct.duplicated(keys), keys].drop_duplicates()
        said: dict[tuple[int, str], list[str]] = {}
        for row, name, polarity in records(mentions.merge(disputed), *keys, "polarity"):
            said.setdefault((row, name), []).append(polarity)
        mixed = verdicts.reset_index().merge(disputed)
        verdicts.loc[mixed["index"], "polarity"] = [
            merge_polarities(said[key], sides=self.info.sides) for key in records(mixed, *keys)
        ]
        return verdicts.rename(columns={"name": "aspect"}).astype({"aspect": str, "polarity": str})

    @cached_property
    def searchable(self) -> tuple[pd.DataFrame, NDArray[np.float32], NDArray[np.intp]]:
        """The sentences that have a vector, the distinct ones' vectors, and each one's row there.

        Widening the vectors would be half of every search's time.
        """
        sentences = self.sentences[self.sentences["vector"] >= 0]
        distinct = self.vectors[sentences.drop_duplicates("key")["vector"]].astype(np.float32)
        return sentences, distinct, sentences["key"].factorize()[0]

    @cached_property
    def _texts(self) -> NDArray[np.object_]:
        return self.reviews["text"].to_numpy()

    def _facts(self, rows: Iterable[int]) -> list[tuple[Any, ...]]:
        """Return the date, rating and group of each of these reviews, with None for a blank."""
        own = self.reviews.loc[list(rows), ["date", "rating", "group"]]
        cells = zip(own.to_numpy(object).tolist(), own.isna().to_numpy().tolist(), strict=True)
        return [
            tuple(None if blank else cell for cell, blank in zip(*row, strict=True))
            for row in cells
        ]

    def review(self, row: int) -> Passage:
        return Passage(int(row), self.reviews["text"][row], *self._facts([row])[0])

    def texts(self, table: pd.DataFrame) -> list[str]:
        """Return the text of each of these sentences or mentions."""
        reviews = self._texts[self.reviews.index.get_indexer(pd.Index(table["row"]))]
        spans = zip(reviews, records(table, "start", "end"), strict=True)
        return [review[start:end] for review, (start, end) in spans]

    def passages(self, mentions: pd.DataFrame) -> list[Passage]:
        """Return the sentence of each mention, with nothing highlighted."""
        texts, facts = self.texts(mentions), self._facts(mentions["row"])
        about = records(mentions, "row", "column", "source")
        return [
            Passage(row, text, day, rating, group, column or None, is_checked=source == "user")
            for text, (day, rating, group), (row, column, source) in zip(
                texts, facts, about, strict=True
            )
        ]

    @cached_property
    def word_numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.words["word"])}

    def highlighted(
        self, mentions: pd.DataFrame, attention: str | None = None, marked: Iterable[str] = ()
    ) -> list[Passage]:
        """Return the sentence of each mention of an aspect, with a weight on each word.

        With no `attention`, a word takes the larger of its two weights.
        """
        numbers = {self.word_numbers.get(word) for word in marked}
        about = records(mentions, "name", "polarity", "start", "first", "last")
        passages = []
        for passage, (aspect, polarity, offset, first, last) in zip(
            self.passages(mentions), about, strict=True
        ):
            found = self.occurrences.iloc[first:last]
            weights = found[[attention] if attention else [*MAIN_ATTENTIONS]].to_numpy().max(1)
            spans = [
                (start - offset, end - offset) for start, end in records(found, "start", "end")
            ]
            words = [(*span, weight) for span, weight in zip(spans, weights.tolist(), strict=True)]
            marks = [span for span, n in zip(spans, found["word"], strict=True) if n in numbers]
            passages.append(
                replace(passage, aspect=aspect, polarity=polarity, words=words, marked=marks)
            )
        return passages


def records(table: pd.DataFrame, *columns: str) -> Iterable[tuple[Any, ...]]:
    """Return these columns of each row, as plain Python values."""
    return zip(*(table[name].tolist() for name in columns), strict=True)


def join_corpora(parts: Sequence[Corpus], reviews: pd.DataFrame) -> Corpus:
    """Return several parts as one corpus of these reviews.

    Where two models have read a sentence, its row is the one with a complaint's probability.
    """
    words = stack([part.words for part in parts]).drop_duplicates("word", ignore_index=True)
    vocabulary = pd.Index(words["word"], dtype=object)
    sentences, mentions, occurrences = [], [], []
    words_before = vectors_before = 0
    for part in parts:
        numbers = vocabulary.get_indexer(pd.Index(part.words["word"], dtype=object))
        occurrences.append(
            part.occurrences.assign(word=numbers.astype("int32")[part.occurrences["word"]])
        )
        span = {name: part.mentions[name] + words_before for name in ("first", "last")}
        mentions.append(part.mentions.assign(**span))
        vector = part.sentences["vector"]
        sentences.append(
            part.sentences.assign(vector=vector.mask(vector >= 0, vector + vectors_before))
        )
        words_before += len(part.occurrences)
        vectors_before += len(part.vectors)
    every = stack(sentences)
    every = every.iloc[np.lexsort([every["complaint"].isna(), places(every)])]
    vectors = [part.vectors for part in parts if len(part.vectors)] or [parts[0].vectors]
    return Corpus(
        parts[0].info,
        reviews,
        every[~places(every).duplicated()].reset_index(drop=True),
        stack(mentions).sort_values(["row", "start"], ignore_index=True),
        stack(occurrences),
        words,
        vectors[0] if len(vectors) == 1 else np.concatenate(vectors),
    )
