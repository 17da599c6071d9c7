"""Words to a transformer's word pieces."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import regex

from absa_demo.text.vocabulary import TokenIds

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

    def encode(self, keys: Sequence[str]) -> TokenIds:
        pieces = [(self._remembered if len(key) < _LONG_WORD else self._split)(key) for key in keys]
        is_mark = [_PUNCTUATION.fullmatch(key) is not None for key in keys]
        words = [position for position, ids in enumerate(pieces) for _ in ids]
        return TokenIds(
            ids=[piece for ids in pieces for piece in ids],
            has_known_word=not all(is_mark),
            words=words,
            punctuation=[is_mark[position] for position in words],
        )
