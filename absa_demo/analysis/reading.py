"""What the models found in a file, before any edit, and how that is saved.

A saved reading is `analysis.json`, a Parquet file for each table, and the vectors. It holds the
texts as they were read, so that the offsets stay right if a file's reader is improved.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
import pyarrow
from pydantic import BaseModel

from absa_demo.corpus.corpus import (
    MENTIONS,
    SENTENCES,
    Corpus,
    Kind,
    sentence_key,
    storable,
    table_of,
)
from absa_demo.issues.grouping import Group
from absa_demo.issues.mentions import Groups
from absa_demo.schema import ANALYZED, DUPLICATE, NOT_REACHED, InputError, ModelInfo
from absa_demo.text.wording import counted

_HEADER, _VECTORS = "analysis.json", "vectors.npy"
_FORMAT = 2
_TABLES = ("reviews", "sentences", "mentions", "occurrences", "words")
# These are stored as bytes, since Parquet's strings refuse the half emoji that exports do hold.
_TYPED_BY_USERS = ("text", "group")


@dataclass(frozen=True, eq=False)
class Reading:
    model: str  # the name of the one that found the aspects
    corpus: Corpus
    is_complete: bool = False
    fits: bool = True  # whether the model suits the reviews' domain and language
    notes: tuple[str, ...] = ()  # about the model
    languages: Counter[str] = field(default_factory=Counter)  # reviews that the model cannot read
    issue_model: str = ""  # the one that read for complaints, if any did
    obstacle: str = ""  # why a model for complaints could not be used
    groups: Groups = field(default_factory=dict)  # of a complete run; a later export keeps them

    @property
    def warnings(self) -> list[str]:
        """The caveats that apply to every figure of the findings."""
        reviews, warnings = self.corpus.reviews, []
        read = reviews["understood"].sum()
        total = reviews["status"].isin([ANALYZED, NOT_REACHED]).sum()
        if not self.issue_model and total:
            why = self.obstacle and f" The model for finer ones could not be used. {self.obstacle}"
            warnings.append(
                f"These issues are only the chosen model's aspects, which are coarser.{why}"
            )
            warnings += () if self.fits else self.notes
        if read < total and not self.is_complete:
            warnings.append(
                f"These findings are of a random sample: {read:,} of {total:,} reviews."
            )
        elif read < total:
            unread = counted(total - read, "review is", "reviews are")
            warnings.append(f"{unread} left out, for want of a model to read with. {self.obstacle}")
        return warnings

    def of_rows(self, rows: pd.DataFrame) -> Self | None:
        """Fit the reading to a file that has gained or lost rows at its end, or return None."""
        own, shared = self.corpus.reviews, min(len(rows), len(self.corpus.reviews))
        if own["text"][:shared].tolist() != rows["text"][:shared].tolist():
            return None
        wanted = rows.index[rows["status"] == ANALYZED]
        analyzed = wanted.intersection(own.index[own["status"] == ANALYZED])
        understood = wanted.intersection(own.index[own["understood"]])
        corpus = self.corpus.narrowed(analyzed.union(understood))
        corpus = replace(corpus, reviews=with_progress(rows, analyzed, understood))
        return replace(
            self, corpus=corpus, is_complete=self.is_complete and len(analyzed) == len(wanted)
        )

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _HEADER).unlink(missing_ok=True)  # written last, so half a folder never opens
        for name in _TABLES:
            table = getattr(self.corpus, name)
            typed = {
                column: table[column].map(_encoded) for column in _TYPED_BY_USERS if column in table
            }
            table.assign(**typed).to_parquet(
                folder / f"{name}.parquet", index=False, write_page_checksum=True
            )
        np.save(folder / _VECTORS, self.corpus.vectors)
        groups = {kind: list(map(_SavedGroup.of, own)) for kind, own in self.groups.items()}
        fields = vars(self.corpus.info) | vars(self) | {"format": _FORMAT, "groups": groups}
        header = _Header.model_validate(fields)
        (folder / _HEADER).write_text(header.model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            saved = (folder / _HEADER).read_bytes()
            if _Version.model_validate_json(saved).format > _FORMAT:
                raise InputError("It is from a newer release of absa-demo. Update this one.")
            header = _Header.model_validate_json(saved)
            info = ModelInfo(**header.model_dump(include=set(ModelInfo.__dataclass_fields__)))
            corpus = (_read_format_1 if header.format == 1 else _read_corpus)(folder, info)
        except (OSError, EOFError, ValueError, KeyError, pyarrow.ArrowException) as error:
            raise InputError(f"The saved analysis cannot be opened. {error}") from error
        groups = {kind: [each.group() for each in own] for kind, own in header.groups.items()}
        plain = {name: value for name, value in header if name in cls.__dataclass_fields__}
        del plain["groups"]
        return cls(**plain, corpus=corpus, groups=groups)


def with_progress(
    rows: pd.DataFrame, analyzed: Collection[int], understood: Collection[int]
) -> pd.DataFrame:
    """Return the table of reviews, given the rows read for aspects and for complaints."""
    is_waiting = rows["status"].isin([ANALYZED, DUPLICATE]) & ~rows["source"].isin(analyzed)
    status = rows["status"].mask(is_waiting, NOT_REACHED)
    return rows.assign(status=status, understood=rows.index.isin(understood))


class _Version(BaseModel):
    format: int


class _SavedGroup(BaseModel):
    name: str
    centre: list[float]
    reach: float
    parts: list["_SavedGroup"]

    @classmethod
    def of(cls, group: Group) -> Self:
        parts: list[_SavedGroup] = list(map(cls.of, group.parts))
        return cls(name=group.name, centre=group.centre.tolist(), reach=group.reach, parts=parts)

    def group(self) -> Group:
        parts = tuple(part.group() for part in self.parts)
        return Group(self.name, np.array(self.centre, np.float32), self.reach, parts)


class _Header(_Version):
    """The fields of a Reading and of its ModelInfo. Format 1 lacks those that have defaults."""

    model: str
    aspects: tuple[str, ...]
    polarities: tuple[str, ...]
    sides: dict[str, int | None]
    attentions: tuple[str, ...]
    languages: Counter[str]
    notes: tuple[str, ...]
    hints: dict[str, tuple[str, ...]] = {}
    reads_complaints: bool = False
    is_complete: bool = False
    fits: bool = True
    issue_model: str = ""
    obstacle: str = ""
    groups: dict[Kind, list[_SavedGroup]] = {}


def _encoded(text: object) -> bytes | None:
    return text.encode(errors="surrogatepass") if isinstance(text, str) else None


def _read_table(folder: Path, name: str) -> pd.DataFrame:
    table = pd.read_parquet(folder / f"{name}.parquet", page_checksum_verification=True)
    for column in table.columns.intersection(list(_TYPED_BY_USERS)):
        texts = [
            raw.decode(errors="surrogatepass") if isinstance(raw, bytes) else None
            for raw in table[column]
        ]
        table[column] = pd.Series(texts, dtype=object)
    return table


def _read_corpus(folder: Path, info: ModelInfo) -> Corpus:
    tables = {name: _read_table(folder, name) for name in _TABLES}
    tables["sentences"] = table_of(SENTENCES, tables["sentences"])
    tables["mentions"] = table_of(MENTIONS, tables["mentions"])
    return Corpus(info, **tables, vectors=np.load(folder / _VECTORS))


def _read_format_1(folder: Path, info: ModelInfo) -> Corpus:
    """Format 1 has no table of sentences, and only mentions of aspects."""
    rows, verdicts, mentions, occurrences, words = (
        _read_table(folder, name)
        for name in ("rows", "verdicts", "mentions", "occurrences", "words")
    )
    empty = Corpus.empty(info, rows.assign(understood=False))
    mentions = mentions.merge(verdicts[["row", "aspect", "probability"]]).assign(
        name=lambda own: own["aspect"],
        column=lambda own: [storable(raw.decode(errors="surrogatepass")) for raw in own["column"]],
        start=lambda own: occurrences["start"].to_numpy()[own["first"]],
        end=lambda own: occurrences["end"].to_numpy()[own["last"] - 1],
    )
    mentions = table_of(MENTIONS, mentions, key=list(map(sentence_key, empty.texts(mentions))))
    sentences = table_of(SENTENCES, mentions.drop_duplicates(["row", "start"]))
    return replace(
        empty, sentences=sentences, mentions=mentions, occurrences=occurrences, words=words
    )
