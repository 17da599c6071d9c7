"""What a column such as "liked" or "cons" says about its cells, and which of them say nothing."""

import re

from absa_demo.data.files.headers import name_words, spelling_key

_PRAISE_WORDS = frozenset(
    """pros liked likes positive positives good best loved enjoyed enjoy favourite favorite well
    advantages strengths highlights praise compliments ventajas positivo positivos gustó mejor
    avantages positif positifs aimé vorteile positiv positives gefallen pregi piaciuto vantagens
    prós gostou pluspunten voordelen positief zalety artılar kelebihan достоинства плюсы
    понравилось 优点 優點 良い点 良かった点 장점""".split()
)
_COMPLAINT_WORDS = frozenset(
    """cons dislike disliked dislikes negative negatives bad worst hated wrong disadvantages
    weaknesses downsides complaint complaints contras desventajas negativo negativos peor
    inconvénients négatif négatifs nachteile negativ kontra contra contro difetti desvantagens
    minpunten nadelen negatief wady eksiler kekurangan недостатки минусы 缺点 缺點 悪い点 悪かった点
    단점""".split()
)
_IMPROVEMENT_WORDS = frozenset(
    """improve improved improvement improvements better mejorar améliorer verbessern migliorare
    melhorar verbeteren улучшить 改善点""".split()
)
# These have other meanings inside a longer name, as in "Preis pro Person".
_SHORT_NAMES = {"pro": 1, "pos": 1, "plus": 1, "like": 1, "con": -1, "neg": -1, "minus": -1}
_NEGATIONS = frozenset("not t least less no menos pas moins nicht weniger non não niet не".split())
_LIKE = re.compile(r"\b(did|do|didn t|don t) you (not |most |least )?(like|love)\b(?! to\b)")
_PLACEHOLDER = re.compile(
    r"no (negatives?|positives?|cons|pros|comments?)|none|nil|null|n ?a|no|not applicable"
    r"|nothing( at all| really| much| in particular| to (add|say|report|mention))?"
    r"|there are no comments available for this review"
    r"|nada|ninguno|ninguna|rien|ras|aucun|nichts|keine|niente|nulla|niets|niks|nic|brak|yok"
    r"|tidak ada|нет|ничего|无|没有|なし|特になし|없음|"
)


def column_side(name: str) -> int:
    """Return 1 if a column's name asks for praise, -1 if for complaints, and otherwise 0."""
    ordered = name_words(name)
    words = set(ordered)
    short = {_SHORT_NAMES.get(word) for word in words} if len(words) <= 2 else set()
    praise = bool(words & _PRAISE_WORDS or 1 in short or _LIKE.search(" ".join(ordered)))
    complaint = bool(words & _COMPLAINT_WORDS or -1 in short)
    if words & {"how", "describes"}:  # "How good was the food?" takes any answer
        praise = complaint = False
    if praise and words & _NEGATIONS:
        return 0 if words & {"and", "or"} else -1
    return praise - (complaint or bool(words & _IMPROVEMENT_WORDS))


def is_placeholder(cell: str) -> bool:
    """Say if a cell such as "No Negative", "N/A" or "-" stands for a blank."""
    if len(cell) > 60:
        return False
    words = re.sub(r"[\s!-/:-@–—…。]+", " ", spelling_key(cell))  # emoji say something, and stay
    return bool(_PLACEHOLDER.fullmatch(words.strip()))
