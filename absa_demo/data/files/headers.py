"""The names of columns: what they say about the content, and how they are kept distinct."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable

TEXT_WORDS = frozenset(
    """text texts review reviews comment comments content body feedback sentence sentences
    reviewbody reviewtext verbatim opinion tweet message texto comentario comentarios reseña
    avis commentaire texte bewertung kommentar recensione recensie yorum yorumlar ulasan komentar
    comentário comentários opinión opiniones commentaires commento rezension opinia
    отзыв комментарий текст 评论 评论内容 内容 评价 本文 口コミ 评价内容 レビュー 리뷰""".split()
)
TITLE_WORDS = frozenset(
    """title headline heading summary subject título titulo titre titel titolo tytuł başlık judul
    заголовок 标题 標題 タイトル 제목""".split()
)
REPLY_WORDS = frozenset(
    """response responses reply replies replied owner respuesta réponse antwort risposta resposta
    reactie yanıt balasan ответ 回复 商家回复 返信""".split()
)
# Beside a text word, these mark a column that is about the review and is not the review.
NOT_TEXT_WORDS = frozenset(
    """translated id url link date time count number rating score length language author name
    context origin image type""".split()
).union(TITLE_WORDS, REPLY_WORDS)
_QUESTION_WORDS = frozenset("you your us please what why how which anything describe".split())


def name_words(name: str) -> list[str]:
    """Split a name into lower-case words: `publishedAtDate` gives published, at and date."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:300])
    return re.findall(r"[^\W_]+", spaced.lower())


def names_a_text_column(name: str, exactly: bool = False) -> bool:
    """Say if a name means a review. With `exactly`, one like "Great review" does not count."""
    words = set(name_words(name[:100]))
    if exactly:
        allowed = TEXT_WORDS | {"customer", "guest", "user", "full", "original"}
        return bool(words & TEXT_WORDS) and words <= allowed
    return bool(words & TEXT_WORDS) and not words & NOT_TEXT_WORDS


def is_question(name: str) -> bool:
    """Say if a name is a survey's question, whose words are not to be read as keywords."""
    words = name_words(name)
    return any(mark in name for mark in "?？") or (
        len(words) > 2 and not _QUESTION_WORDS.isdisjoint(words) and words[0] not in REPLY_WORDS
    )


def spelling_key(name: str) -> str:
    """Return a key that ignores letter case, width, spacing and a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split()).removesuffix(".")


def unused_name(name: str, taken: Container[str], number: int = 1) -> str:
    """Return the name itself or, if it is taken, with the first free number above `number`."""
    candidate = name
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def distinct_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    met: Counter[str] = Counter()
    for name in names:
        taken[unused_name(name, taken, met[name] or 1)] = None
        met[name] += 1
    return list(taken)
