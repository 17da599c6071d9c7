"""Repair a review's text, and keep the offsets that lead back to the untouched text.

Exports arrive with HTML, broken encodings, odd apostrophes and two languages in one cell. Each
repair here yields edits, and `clean` applies them one repair after another.
"""

import html
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from html.entities import html5
from itertools import accumulate, pairwise
from typing import NamedTuple

import ftfy
from ftfy.badness import is_bad
from ftfy.chardata import UTF8_DETECTOR_RE

Edit = tuple[int, int, str]  # a start, an end, and the replacement

_ENTITY = re.compile(r"&(?:amp;)*(#[0-9]{1,7};|#[xX][0-9a-fA-F]{1,6};|[a-zA-Z0-9]{2,32};)")
_BLOCKS = "p|div|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|hr|blockquote|pre|html|body|section"
_INLINE = "a|b|i|u|s|em|strong|span|font|img|small|big|sub|sup|code|mark|strike|wbr|o:p"
# Only HTML's own names, with well-formed attributes: "<sigh>" and "a <b or c> d" are the author's.
_TAG = re.compile(
    rf"""<(?: /?(?: (?P<line>br) | (?P<block>{_BLOCKS}) | {_INLINE} )
              (?: \s++[\w:-]++ = (?: "[^"<]*+" | '[^'<]*+' | [^\s<>]++ ) )*+ \s*+/?
            | !--[^<>]*--
            | (?P<code>style|script)\b[^<>]*+>[^<]*+</(?P=code) )>""",
    re.VERBOSE | re.IGNORECASE,
)
_BACKSLASHED = re.compile(r"""\\(?<!\\\\)\\*(['’"]|r\\+n|n)""")
_EXCEL_LINE_END = re.compile(r"(?:_x000[AD]_)+\n?")
# An odd or doubled mark in the place of the apostrophe of didn't, it's or we'll.
_APOSTROPHE = re.compile(
    r"[´`‘ʼ′＇\x92\ufffd'](?<=[^\W\d_].)(?:(?<!')|')(?=(?i:t|s|m|d|ll|re|ve)\b)"
)
_TIGHT_STOP = re.compile(r"""[.!?](?<=[\w)"]{2}.)[!?]*+(?=[^\W\d_](?!\.))""")
_ADDRESS = re.compile(
    r"://|www\.|@|\.(?:com|net|org|edu|gov|co|uk|io|html?|pdf|jpe?g|png|exe)\b", re.IGNORECASE
)
_ADDRESS_REACH = 200  # characters to look at on each side of a stop
# Google's marker is in the language of the translation.
_TRANSLATED = {
    "(Translated by Google)": "en",
    "(Traducido por Google)": "es",
    "(Traduit par Google)": "fr",
    "(Tradotto da Google)": "it",
    "(Traduzido pelo Google)": "pt",
    "(Vertaald door Google)": "nl",
    "(Übersetzt von Google)": "de",
    "(Von Google übersetzt)": "de",
}
_TRANSLATION = re.compile("|".join(map(re.escape, _TRANSLATED)))
_ORIGINAL = re.compile(r"\((?:Originale?|Origineel|Avis d['’]origine)\)")
# A quick test that spares most texts the repairs, each of which needs one of these marks.
_MAY_BE_DIRTY = re.compile(r"[&<\\_(`\x80-\U0010ffff]|''|[.!?][a-zA-Z]")
_LETTER = re.compile(r"\w")


class Cleaned(NamedTuple):
    text: str
    # Where each character starts and ends in the untouched text. Both are empty if it was clean.
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()


def clean(text: str, languages: Collection[str]) -> Cleaned:
    """Repair a text for a model that reads these languages."""
    cleaned = Cleaned(text)
    if not _MAY_BE_DIRTY.search(text):
        return cleaned
    one_half = partial(_one_half, languages=languages)
    markup = (_entities, _mojibake, _tags, _backslashes, _excel_line_ends)
    for repair in (*markup, _apostrophes, _stops, one_half):
        if edits := list(repair(cleaned.text)):
            cleaned = _apply(edits, cleaned)
    return cleaned


def _apply(edits: Iterable[Edit], old: Cleaned) -> Cleaned:
    size = len(old.text)
    old_starts, old_ends = old.starts or range(size), old.ends or range(1, size + 1)
    pieces, position = [], 0
    starts: list[int] = []
    ends: list[int] = []
    for start, end, new in (*edits, (size, size, "")):
        pieces += [old.text[position:start], new]
        starts += old_starts[position:start]
        ends += old_ends[position:start]
        if new:
            starts += [old_starts[start]] * len(new)
            ends += [old_ends[end - 1]] * len(new)
        position = end
    return Cleaned("".join(pieces), starts, ends)


def _entities(text: str) -> Iterator[Edit]:
    """Read `&#39;` as its character, also where it was escaped again, as `&amp;#39;`."""
    for match in _ENTITY.finditer(text):
        if match[1].startswith("#") or match[1] in html5:
            yield *match.span(), html.unescape(f"&{match[1]}")


def _mojibake(text: str) -> Iterator[Edit]:
    """Undo UTF-8 that was read in a one-byte encoding, such as `â€™` for `’`."""
    if text.isascii() or not UTF8_DETECTOR_RE.search(text) or not is_bad(text):
        return
    for match in UTF8_DETECTOR_RE.finditer(text):
        if (fixed := ftfy.fix_encoding(match[0])) != match[0]:
            # Each character came from a share of the run as large as its share of the bytes.
            sizes = [0, *accumulate(len(each.encode(errors="replace")) for each in fixed)]
            cuts = [match.start() + size * len(match[0]) // sizes[-1] for size in sizes]
            for (start, end), character in zip(pairwise(cuts), fixed, strict=True):
                if start < end:
                    yield start, end, character


def _tags(text: str) -> Iterator[Edit]:
    for match in _TAG.finditer(text):
        yield *match.span(), "\n\n" if match["block"] else "\n" if match["line"] else ""


def _backslashes(text: str) -> Iterator[Edit]:
    """Read the quotes and line breaks that a database has escaped."""
    for match in _BACKSLASHED.finditer(text):
        yield *match.span(), "\n" if match[1].endswith("n") else match[1]


def _excel_line_ends(text: str) -> Iterator[Edit]:
    """Read the escaped line ends that stay in a table converted from a workbook."""
    for match in _EXCEL_LINE_END.finditer(text):
        yield *match.span(), "\n"


def _apostrophes(text: str) -> Iterator[Edit]:
    for match in _APOSTROPHE.finditer(text):
        yield *match.span(), "'"


def _stops(text: str) -> Iterator[Edit]:
    """Put a space after the stop in `delicious.the`, but not in an address or a file's name."""
    for match in _TIGHT_STOP.finditer(text):
        end = match.end()
        before = text[max(0, end - _ADDRESS_REACH) : end].rsplit(None, 1)[-1]
        after = text[end : end + _ADDRESS_REACH].split(None, 1)[0]
        has_case = after[0].islower() or after[0].isupper()  # Chinese needs no spaces
        if has_case and not _ADDRESS.search(before + after):
            yield end - 1, end, f"{text[end - 1]} "


def _one_half(text: str, languages: Collection[str]) -> Iterator[Edit]:
    """Of a review that Google has translated, keep the translation or the original."""
    if not (marker := _TRANSLATION.search(text)):
        return
    if second := _ORIGINAL.search(text, marker.end()):
        translation, original = (marker.end(), second.start()), (second.end(), len(text))
        title_end = marker.start()  # what stands before both belongs to both
    else:
        translation, original, title_end = (marker.end(), len(text)), (0, marker.start()), 0
    halves = (
        (translation, original) if _TRANSLATED[marker[0]] in languages else (original, translation)
    )
    start, end = next((half for half in halves if _LETTER.search(text, *half)), translation)
    yield title_end, start, ""
    yield end, len(text), ""
