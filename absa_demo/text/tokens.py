"""Words and sentences, as offsets into the untouched text.

Saved vocabularies depend on these rules: changing them changes what old checkpoints predict.
"""

import math
from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

import regex
import sentencex

from absa_demo.schema import Level, Span, word_key

# Longer stretches are split, which bounds memory and keeps to lengths that training has seen.
MAX_WORDS: dict[Level, int] = {"sentence": 100, "review": 800}

_UNSPACED = r"\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[\p{{Han}}{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""
      \p{{Han}}+                              # handed on to the segmenter
    | [0-9]+(?:[.,:][0-9]+)+                  # 6.25, 1,000, 7:30
    | [nN]['’][tT]\b                          # did|n't: one token negates every verb
    | (?<=\w)['’](?i:s|m|d|ll|re|ve)\b
    | {_LETTER}+(?!(?<=[nN])['’][tT]\b)
    | (?=[^\s\p{{Cc}}\p{{Cf}}])\X             # a mark, an emoji, a letter of a spaceless script
    """,
    regex.VERBOSE | regex.V1,
)
_HAN = regex.compile(r"\p{Han}")
# Odd spaces must not change where sentences end. Lone surrogates cannot be passed to Rust.
_ODD_SPACE = regex.compile(r"[[\s\p{Cs}]--[ \n]]", regex.V1)
# A line break ends a sentence, unless the next line carries on in lower case.
_LINE_BREAK = regex.compile(r"\n(?!\p{Ll})")


class Words(NamedTuple):
    """The words that a model reads at once: a sentence or, for a review-level model, a review."""

    spans: list[Span]
    keys: list[str]


def split_words(text: str) -> list[Span]:
    spans = [match.span() for match in _TOKEN.finditer(text)]
    if text.isascii() or not _HAN.search(text):
        return spans
    return [word for span in spans for word in _segment_chinese(text, span)]


def has_words(text: str) -> bool:
    return _TOKEN.search(text) is not None


def _segment_chinese(text: str, span: Span) -> list[Span]:
    import rjieba  # loads a dictionary, which English never needs

    start, end = span
    if not _HAN.match(text, start):
        return [span]
    return [(start + first, start + last) for _, first, last in rjieba.tokenize(text[start:end])]


def word_keys(text: str) -> list[str]:
    return [word_key(text[start:end]) for start, end in split_words(text)]


def split_sentences(text: str, language: str = "en") -> list[list[Span]]:
    """The words of each sentence. Every word of the text is in exactly one."""
    words = split_words(text)
    boundaries = sentencex.get_sentence_boundaries(language, _ODD_SPACE.sub(" ", text))
    offsets = {boundary["start_index"] for boundary in boundaries}
    offsets.update(match.start() for match in _LINE_BREAK.finditer(text))
    cuts = sorted({0, len(words), *(bisect_left(words, (offset, 0)) for offset in offsets)})
    return [words[first:last] for first, last in pairwise(cuts)]


def split_for_model(text: str, level: Level, language: str) -> list[list[Span]]:
    """The stretches that a model of this level reads at once. Nothing is left out."""
    limit = MAX_WORDS[level]
    parts: list[list[Span]] = []
    for sentence in split_sentences(text, language):
        size = math.ceil(len(sentence) / math.ceil(len(sentence) / limit))
        for first in range(0, len(sentence), size):
            piece = sentence[first : first + size]
            if level == "review" and parts and len(parts[-1]) + len(piece) <= limit:
                parts[-1] += piece
            else:
                parts.append(piece)
    return parts


def read_words(text: str, level: Level, language: str) -> list[Words]:
    """Split a text for a model: the first step of a prediction."""
    return [
        Words(spans, [word_key(text[start:end]) for start, end in spans])
        for spans in split_for_model(text, level, language)
    ]


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, text.lower())) or text.strip()
