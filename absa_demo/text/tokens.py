"""Words and sentences, as offsets into the untouched text.

Saved vocabularies depend on these rules: changing them changes what old checkpoints predict.
"""

import math
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import regex
import sentencex
from icu4py.breakers import WordBreaker

from absa_demo.schema import Level, Span, word_key
from absa_demo.text.cleaning import Cleaned, clean

# Longer stretches are split, which bounds memory and keeps to lengths that training has seen.
MAX_WORDS: dict[Level, int] = {"sentence": 100, "review": 800}
_ENGLISH = ("en",)

_UNSPACED = r"\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[\p{{Han}}{_UNSPACED}]]"
_TOKEN = regex.compile(
    rf"""(
      \p{{Han}}+                              # split further by a dictionary
    | [0-9]+(?:[.,:][0-9]+)+                  # 6.25, 1,000, 7:30
    | [nN]['’][tT]\b                          # did|n't: one token negates every verb
    | (?<=\w)['’](?i:s|m|d|ll|re|ve)\b
    | {_LETTER}+(?!(?<=[nN])['’][tT]\b)
    | (?=[^\s\p{{Cc}}\p{{Cf}}])\X             # a mark, an emoji, a letter of a spaceless script
    )""",
    regex.VERBOSE | regex.V1,
)
_HAN = regex.compile(r"\p{Han}+")
_SPACELESS = regex.compile(rf"[\p{{Han}}{_UNSPACED}ー]+")
# Odd spaces must not change where sentences end. Lone surrogates cannot be passed to Rust.
_ODD_SPACE = regex.compile(r"[[\s\p{Cs}]--[ \n]]", regex.V1)
# A line break ends a sentence, unless the next line carries on in lower case.
_LINE_BREAK = regex.compile(r"\n(?!\p{Ll})")


class Words(NamedTuple):
    """The words that a model reads at once: a sentence or, for a review-level model, a review."""

    starts: "array[int]"  # in the untouched text
    ends: "array[int]"
    keys: list[str]
    cleaned: tuple[str, ...] = ()  # each word as it was read, if the text needed cleaning


def split_words(text: str, by_letter: bool = False) -> list[Span]:
    """Return where each word stands. `by_letter` is how older models read Thai and Japanese."""
    spans = [match.span() for match in _TOKEN.finditer(text)]
    if text.isascii():
        return spans
    if _HAN.search(text):
        spans = [word for span in spans for word in _segment_chinese(text, span)]
    return spans if by_letter else _join_letters(text, spans)


def _join_letters(text: str, spans: list[Span]) -> list[Span]:
    """Join the letters of a script without spaces into the words that ICU's dictionaries find."""
    inside_words = {
        run.start() + offset
        for run in _SPACELESS.finditer(text)
        if not _HAN.fullmatch(run[0])
        for start, end in WordBreaker(run[0], "und").segments()
        for offset in range(start + 1, end)
    }
    words: list[Span] = []
    for start, end in spans:
        words.append((words.pop()[0] if start in inside_words else start, end))
    return words


def has_words(text: str) -> bool:
    return _TOKEN.search(clean(text, _ENGLISH).text) is not None


def _segment_chinese(text: str, span: Span) -> list[Span]:
    import rjieba  # loads a dictionary, which English never needs

    start, end = span
    if not _HAN.match(text, start):
        return [span]
    return [(start + first, start + last) for _, first, last in rjieba.tokenize(text[start:end])]


def word_keys(text: str, reads: Collection[str] = _ENGLISH, by_letter: bool = False) -> list[str]:
    """Return the words of a text, cleaned as for a model that reads these languages."""
    text = clean(text, reads).text
    return [word_key(text[start:end]) for start, end in split_words(text, by_letter)]


def split_sentences(text: str, language: str = "en") -> list[list[Span]]:
    """Return the words of each sentence. Every word of the text is in exactly one."""
    words = split_words(text)
    cuts = _sentence_cuts(text, [start for start, _ in words], language)
    return [words[first:last] for first, last in pairwise(cuts)]


def _sentence_cuts(text: str, starts: Sequence[int], language: str) -> list[int]:
    """Return the number of each sentence's first word, and then the number of words."""
    boundaries = sentencex.get_sentence_boundaries(language, _ODD_SPACE.sub(" ", text))
    offsets = {boundary["start_index"] for boundary in boundaries}
    offsets.update(match.start() for match in _LINE_BREAK.finditer(text))
    return sorted({0, len(starts), *(bisect_left(starts, offset) for offset in offsets)})


def _stretches(text: str, starts: Sequence[int], level: Level, language: str) -> list[slice]:
    """Return the runs of words that a model of this level reads at once. Nothing is left out."""
    limit = MAX_WORDS[level]
    parts: list[slice] = []
    for begin, end in pairwise(_sentence_cuts(text, starts, language)):
        size = math.ceil((end - begin) / math.ceil((end - begin) / limit))
        for first in range(begin, end, size):
            last = min(first + size, end)
            if level == "review" and parts and last - parts[-1].start <= limit:
                first = parts.pop().start
            parts.append(slice(first, last))
    return parts


def split_for_model(
    text: str, level: Level, language: str, by_letter: bool = False
) -> list[list[Span]]:
    """Return the words of each stretch that a model of this level reads at once."""
    words = split_words(text, by_letter)
    return [words[part] for part in _stretches(text, [at for at, _ in words], level, language)]


def read_words(
    text: str, level: Level, language: str, reads: Collection[str], by_letter: bool = False
) -> list[Words]:
    """Clean and split a text for a model: the first step of a prediction.

    `language` chooses the rules for sentences, and `reads` is every language of the model.
    """
    cleaned = clean(text, reads)
    if cleaned.starts or not text.isascii():
        return list(
            _with_offsets(cleaned, split_for_model(cleaned.text, level, language, by_letter))
        )
    # Clean ASCII is the commonest case, and needs no loop: gaps and words alternate in `pieces`.
    pieces = _TOKEN.split(cleaned.text.lower())
    offsets = array("i", accumulate(map(len, pieces)))
    starts, ends, keys = offsets[:-1:2], offsets[1::2], pieces[1::2]
    parts = _stretches(text, starts, level, language)
    return [Words(starts[part], ends[part], keys[part]) for part in parts]


def _with_offsets(cleaned: Cleaned, parts: list[list[Span]]) -> Iterator[Words]:
    """Yield the words of each part of a cleaned text, with their offsets in the untouched one."""
    position = 0
    for part in parts:
        starts, ends, words = array("i"), array("i"), []
        for first, last in part:
            start, end = first, last
            if cleaned.starts:
                start, end = max(position, cleaned.starts[first]), cleaned.ends[last - 1]
            if start < end:  # else the word before came from the same entity, and covers it
                starts.append(start)
                ends.append(position := end)
                words.append(cleaned.text[first:last])
        if words:
            yield Words(
                starts, ends, list(map(word_key, words)), tuple(words * bool(cleaned.starts))
            )


def fingerprint(text: str) -> str:
    """Return a key that is equal for texts that differ only in case, spacing or punctuation."""
    return "".join(filter(str.isalnum, text.lower())) or text.strip()
