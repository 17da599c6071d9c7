"""Whether a column such as "liked" or "cons" asks for praise or complaints, and its non-answers."""

import re

from absa_demo.data.files.column_names import name_words, senses
from absa_demo.text.names import spelling_key

# These have other meanings inside a longer name, as in "Preis pro Person".
_SHORT_NAMES = {"pro": 1, "pos": 1, "plus": 1, "like": 1, "con": -1, "neg": -1, "minus": -1}
_LIKE = re.compile(r"\b(did|do|didn t|don t) you (not |most |least )?(like|love)\b(?! to\b)")
_CHANGE = re.compile(r"\b(could|would|should) (you |we |be )?(change|fix)")
_IDIOMS = re.compile(r"\b(at least|as well|no more than|or less)\b")
_PLACEHOLDER = re.compile(
    r"no (negatives?|positives?|cons|pros|comments?)|none|nil|null|n ?a|nan|no|not applicable"
    r"|nothing( at all| really| much| in particular| to (add|say|report|mention))?"
    r"|there are no comments available for this review"
    r"|nada|ninguno|ninguna|rien|ras|aucun|nichts|keine|niente|nulla|niets|niks|nic|brak|yok"
    r"|tidak ada|нет|ничего|无|没有|なし|特になし|없음|ไม่มี|"
)


def column_side(name: str) -> int:
    """Return 1 if a column's name asks for praise, -1 if for complaints, and otherwise 0."""
    words = name_words(name)
    phrase = _IDIOMS.sub("", " ".join(words))
    said, short = senses(phrase), {_SHORT_NAMES.get(word) for word in words if len(words) <= 2}
    praise = bool("praise" in said or 1 in short or _LIKE.search(phrase))
    complaint = "complaint" in said or -1 in short
    if {"how", "describes"} & {*words}:  # "How good was the food?" takes any answer
        praise = complaint = False
    if praise and "negation" in said:
        return 0 if {"and", "or"} & {*words} else -1
    return praise - bool(complaint or "improve" in said or _CHANGE.search(phrase))


def is_placeholder(cell: str) -> bool:
    """Say if an answer such as "No Negative", "N/A" or "-" stands for a blank."""
    if len(cell) > 60:
        return False
    words = re.sub(r"[\s!-/:-@–—…。]+", " ", spelling_key(cell))  # emoji say something, and stay
    return bool(_PLACEHOLDER.fullmatch(words.strip()))
