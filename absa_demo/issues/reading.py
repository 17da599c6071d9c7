"""What each sentence of some reviews says, and that on disk."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
import pyarrow
from pydantic import BaseModel

from absa_demo.aspects.issue_lists import Theme
from absa_demo.schema import InputError

# `column` is a place in `Reading.columns`. Sentences that read the same share a `key`. `detail`
# says how good a quote it is, and `side` is 1 for praise and -1 for a complaint.
PLACES = {"row": "int64", "column": "int32", "start": "int32", "end": "int32", "key": "int64"}
PLACES |= {"detail": "float32"}
SENTENCES = PLACES | {"side": "int8", "confidence": "float32"}
MATCHES = {"key": "int64", "theme": "str", "strength": "float32"}
_HEADER = "issues.json"


class _Header(BaseModel):
    format: Literal[1] = 1
    model: str
    domain: str
    signature: str
    themes: tuple[Theme, ...]
    discovered: tuple[str, ...]
    columns: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Reading:
    """It holds offsets into the reviews, and none of their text."""

    model: str  # the one that read for issues; "" if the chosen model's aspects stand in
    domain: str  # the name of the ready list
    signature: str  # readings with the same one judge a sentence alike
    themes: tuple[Theme, ...]
    discovered: tuple[str, ...]  # the names of the themes that no list had
    columns: tuple[str, ...]
    notes: tuple[str, ...]
    sentences: pd.DataFrame = field(repr=False)
    matches: pd.DataFrame = field(repr=False)

    def save(self, folder: Path) -> None:
        for name in ("sentences", "matches"):
            table = getattr(self, name)
            table.to_parquet(folder / f"{name}.parquet", index=False, write_page_checksum=True)
        fields = {name: value for name, value in vars(self).items() if name in _Header.model_fields}
        fields["columns"] = [name.encode(errors="replace").decode() for name in self.columns]
        (folder / _HEADER).write_text(_Header(**fields).model_dump_json(), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            header = _Header.model_validate_json((folder / _HEADER).read_bytes())
            tables: dict[str, Any] = {
                name: pd.read_parquet(folder / f"{name}.parquet", page_checksum_verification=True)
                for name in ("sentences", "matches")
            }
        except (OSError, ValueError, pyarrow.ArrowException) as error:
            raise InputError("The saved issues cannot be opened.") from error
        return cls(**{name: value for name, value in header if name != "format"}, **tables)


def as_table(records: list[tuple[object, ...]], kinds: dict[str, str]) -> pd.DataFrame:
    return pd.DataFrame(records, columns=list(kinds)).astype(kinds)
