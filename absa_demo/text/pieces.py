"""Words to a transformer's word pieces."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import regex

Piece = tuple[int, int, int]  # its id, the position of its word, and 1 if that is punctuation
_PUNCTUATION = regex.compile(r"\p{P}+")
_LONG_WORD = 64  # not worth the memory of remembering


class WordPieces:
    """Each word is split by itself, so that spacing changes nothing and no piece spans two."""

    def __init__(self, tokenizer: Any) -> None:
        self.marks = tokenizer.cls_token_id, tokenizer.sep_token_id

        def split(key: str) -> list[int]:
            found = tokenizer.encode(f" {key}", add_special_tokens=False, verbose=False)
            return list(found) or [tokenizer.unk_token_id]

        self._split, self._remembered = split, lru_cache(maxsize=100_000)(split)

    def encode(self, keys: Iterable[str]) -> list[Piece]:
        return [
            (piece, position, int(_PUNCTUATION.fullmatch(key) is not None))
            for position, key in enumerate(keys)
            for piece in (self._remembered if len(key) < _LONG_WORD else self._split)(key)
        ]
