"""An Analysis on disk: `analysis.json`, and a Parquet file for each table of its corpus.

Every later release must open format 1, so its fields and columns never change their meaning. It
holds the texts as they were read, so that the offsets stay right if a reader is improved.
"""

from collections import Counter
from pathlib import Path
from typing import Literal

import pandas as pd
import pyarrow
from pydantic import BaseModel

from absa_demo.analysis.corpus import Corpus
from absa_demo.schema import InputError, ModelInfo

_HEADER = "analysis.json"
_FORMAT = 1
_COLUMNS = {
    "rows": "text date rating group status source",
    "verdicts": "row aspect polarity probability",
    "mentions": "row column aspect polarity confidence subject opinion first last",
    "occurrences": "word start end aspect sentiment",
    "words": "word seen",
}
# These are stored as bytes, since Parquet's strings refuse the half emoji that exports do hold.
_TYPED_BY_USERS = {"rows": ("text", "group"), "mentions": ("column",)}


class _Version(BaseModel):
    format: int


class Header(BaseModel):
    """All of a saved Analysis that is not a table."""

    format: Literal[1] = 1
    model: str
    aspects: tuple[str, ...]
    polarities: tuple[str, ...]
    sides: dict[str, int | None]
    attentions: tuple[str, ...]
    languages: Counter[str]
    notes: list[str]
    hints: dict[str, tuple[str, ...]] = {}


def write_analysis(folder: Path, header: Header, corpus: Corpus) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _HEADER).unlink(missing_ok=True)  # written last, so a half-written folder never opens
    for name, columns in _COLUMNS.items():
        table = getattr(corpus, name)[columns.split()]
        for column in _TYPED_BY_USERS.get(name, ()):
            texts = table[column]
            table[column] = [None if t is None else t.encode(errors="surrogatepass") for t in texts]
        table.to_parquet(folder / f"{name}.parquet", index=False, write_page_checksum=True)
    (folder / _HEADER).write_text(header.model_dump_json(indent=2), "utf-8")


def read_analysis(folder: Path) -> tuple[Header, Corpus]:
    try:
        saved = (folder / _HEADER).read_bytes()
        if _Version.model_validate_json(saved).format > _FORMAT:
            raise InputError("It is from a newer release of absa-demo. Update this one.")
        header = Header.model_validate_json(saved)
        tables = {name: _read_table(folder, name) for name in _COLUMNS}
    except (OSError, ValueError, KeyError, pyarrow.ArrowException) as error:
        raise InputError(f"The saved analysis cannot be opened. {error}") from error
    info = ModelInfo(
        header.aspects, header.polarities, header.attentions, sides=header.sides, hints=header.hints
    )
    return header, Corpus(info, **tables)


def _read_table(folder: Path, name: str) -> pd.DataFrame:
    table = pd.read_parquet(folder / f"{name}.parquet", page_checksum_verification=True)
    for column in _TYPED_BY_USERS.get(name, ()):
        texts = [
            None if raw is None else raw.decode(errors="surrogatepass") for raw in table[column]
        ]
        table[column] = pd.Series(texts, dtype=object)
    return table[_COLUMNS[name].split()]
