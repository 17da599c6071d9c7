"""Cues: the words that a sentence about an issue is likely to hold.

A model tells what a sentence is about, but hardly tells cold food from burnt food. Words do. Commas
separate cues, `+` joins terms that must all occur, `/` separates a term's alternatives, `*` stands
for the rest of a word, and `not` for any negation: `cold/not hot, took + minute*/hour*`. After
`!` come phrases that do not count, and are taken out first: `!cold drink*`.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from absa_demo.aspects.topics import singular
from absa_demo.schema import is_word
from absa_demo.text.stop_words import is_filler
from absa_demo.text.tokens import word_keys

_NEGATIONS = frozenset(
    """not n't no never cannot cant wont dont doesnt didnt isnt wasnt werent arent couldnt wouldnt
    hasnt havent unable""".split()
)
_BEFORE_A_LOST_APOSTROPHE = re.compile(r"\b(?:\w+n|can|won) t\b")  # some exports write "didn t"
_AFTER_NOT = re.compile(r"\bnot (?:(?:to|so|very|that|too|really|able|be) )+")  # "not very clean"


def plain_words(keys: Iterable[str]) -> str:
    """Return a sentence as cues read it: its words in lower case, and each negation as "not"."""
    words = " ".join("not" if key in _NEGATIONS else key for key in keys if is_word(key))
    return _AFTER_NOT.sub("not ", _BEFORE_A_LOST_APOSTROPHE.sub("not", words))


def has_cue(cues: str, words: str) -> bool:
    """Tell whether a sentence, as `plain_words` gives it, holds one of the cues."""
    wanted, _, unwanted = cues.partition("!")
    for [phrases] in _compile(unwanted):
        words = phrases.sub("", words)
    return any(all(term.search(words) for term in cue) for cue in _compile(wanted))


def cues_from(phrases: Sequence[str]) -> str:
    """Return cues for what a user typed: all the telling words of any one phrase."""
    telling = ([key for key in word_keys(phrase) if not is_filler(key)] for phrase in phrases)
    stems = ([f"{singular(key)}*/{key}" for key in keys if key.isalnum()] for keys in telling)
    return ", ".join(" + ".join(each) for each in stems if each)


@lru_cache(maxsize=1024)
def _compile(cues: str) -> list[list[re.Pattern[str]]]:
    def pattern(term: str) -> re.Pattern[str]:
        options = (re.escape(each.strip()).replace(r"\*", r"\w*") for each in term.split("/"))
        return re.compile(rf"\b(?:{'|'.join(options)})\b")

    return [list(map(pattern, cue.split("+"))) for cue in cues.split(",") if cue.strip()]
