"""Words and sentences, as offsets into the untouched text.

Saved vocabularies depend on these rules: changing them changes what old checkpoints predict.
"""

import math
from bisect import bisect_left
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

import regex
import sentencex

from absa_demo.schema import Level, Span, word_key
from absa_demo.text.cleaning import clean

# Longer stretches are split, which bounds memory and keeps to lengths that training has seen.
MAX_WORDS: dict[Level, int] = {"sentence": 100, "review": 800}
_ENGLISH = ("en",)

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

    spans: list[Span]  # in the untouched text
    keys: list[str]
    cleaned: tuple[str, ...] = ()  # each word as it was read, if the text needed cleaning


def split_words(text: str) -> list[Span]:
    spans = [match.span() for match in _TOKEN.finditer(text)]
    if text.isascii() or not _HAN.search(text):
        return spans
    return [word for span in spans for word in _segment_chinese(text, span)]


def has_words(text: str) -> bool:
    return _TOKEN.search(clean(text, _ENGLISH).text) is not None


def _segment_chinese(text: str, span: Span) -> list[Span]:
    import rjieba  # loads a dictionary, which English never needs

    start, end = span
    if not _HAN.match(text, start):
        return [span]
    return [(start + first, start + last) for _, first, last in rjieba.tokenize(text[start:end])]


def word_keys(text: str, reads: Collection[str] = _ENGLISH) -> list[str]:
    """Return the words of a text, cleaned as for a model that reads these languages."""
    text = clean(text, reads).text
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


def read_words(text: str, level: Level, language: str, reads: Collection[str]) -> list[Words]:
    """Clean and split a text for a model: the first step of a prediction.

    `language` chooses the rules for sentences, and `reads` is every language of the model.
    """
    cleaned = clean(text, reads)
    parts = split_for_model(cleaned.text, level, language)
    if not cleaned.starts and text.isascii():  # the commonest case, without a call per word
        lower = text.lower()
        return [Words(spans, [lower[a:b] for a, b in spans]) for spans in parts]
    if not cleaned.starts:
        return [Words(spans, [word_key(text[a:b]) for a, b in spans]) for spans in parts]
    found, position = [], 0
    for part in parts:
        spans, words = [], []
        for first, last in part:
            start, end = max(position, cleaned.starts[first]), cleaned.ends[last - 1]
            if start < end:  # else the word before came from the same entity, and covers it
                spans.append((start, position := end))
                words.append(cleaned.text[first:last])
        if spans:
            found.append(Words(spans, list(map(word_key, words)), tuple(words)))
    return found


def fingerprint(text: str) -> str:
    """Equal for texts that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, text.lower())) or text.strip()
