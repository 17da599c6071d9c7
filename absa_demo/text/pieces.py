"""Words to a transformer's word pieces."""

from collections.abc import Sequence
from functools import lru_cache

import regex
from tokenizers import Tokenizer

from absa_demo.text.vocabulary import TokenIds

_PUNCTUATION = regex.compile(r"\p{P}+")
_LONG_WORD = 64  # not worth the memory of remembering


class WordPieces:
    """Each word is split by itself, so that spacing changes nothing and no piece spans two."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        opening, closing = tokenizer.encode("").ids
        self.marks: tuple[int, int] = opening, closing
        self._unknown = unknown = (
            tokenizer.token_to_id("[UNK]") or tokenizer.token_to_id("<unk>") or 0
        )

        def split(key: str) -> tuple[list[int], bool]:
            """Return the word's pieces, and whether it is punctuation."""
            found = tokenizer.encode(f" {key}", add_special_tokens=False).ids
            return found or [unknown], _PUNCTUATION.fullmatch(key) is not None

        self._split, self._remembered = split, lru_cache(maxsize=100_000)(split)

    def encode(self, keys: Sequence[str]) -> TokenIds:
        split = [(self._remembered if len(key) < _LONG_WORD else self._split)(key) for key in keys]
        words = [position for position, (ids, _) in enumerate(split) for _ in ids]
        punctuation = [split[position][1] for position in words]
        return TokenIds(
            ids=[piece for ids, _ in split for piece in ids],
            has_known_word=any(not mark and ids != [self._unknown] for ids, mark in split),
            words=words,
            punctuation=punctuation,
        )
