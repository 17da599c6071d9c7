"""What a column's name says about its content, and which row holds the names."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Sequence

TEXT_WORDS = frozenset(
    """text texts review reviews comment comments content body feedback sentence sentences
    reviewbody reviewtext verbatim opinion tweet message texto comentario comentarios reseña
    avis commentaire texte bewertung kommentar recensione recensie yorum yorumlar ulasan komentar
    отзыв текст 评论 评论内容 内容 评价 评价内容 レビュー 리뷰""".split()
)
# Beside a text word, these mark a column that is about the review and is not the review.
NOT_TEXT_WORDS = frozenset(
    """title headline summary response reply owner translated id url link date time count number
    rating score length language author name context origin image type""".split()
)
_ROWS_SEARCHED = 20


def name_words(name: str) -> list[str]:
    """`publishedAtDate` and `published_at date` both give published, at, date."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W_]+", spaced.lower())


def names_a_text_column(name: str, exactly: bool = False) -> bool:
    """With `exactly`, no other word may stand beside it, as one would in "Great review"."""
    words = set(name_words(name[:100]))
    if exactly:
        allowed = TEXT_WORDS | {"customer", "guest", "user", "full", "original"}
        return bool(words & TEXT_WORDS) and words <= allowed
    return bool(words & TEXT_WORDS) and not words & NOT_TEXT_WORDS


def spelling_key(name: str) -> str:
    """Equal for names and codes that differ only in case, width, spacing or a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split()).removesuffix(".")


def unused_name(name: str, taken: Container[str], number: int = 1) -> str:
    """The name itself, or with the first free number above `number`."""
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


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _could_be_a_name(cell: object) -> bool:
    if not isinstance(cell, str):
        return False
    cell = cell.strip()
    return len(cell) <= 200 and not re.fullmatch(r"[\d\W]*\d[\d\W]*|.* .*[.!。]", cell)


def find_header(rows: Sequence[Sequence[object]]) -> int | None:
    """The index of the header row, below any title. None if the rows begin with data."""
    filled = [[cell for cell in row if not is_blank(cell)] for row in rows[:200]]
    widths = Counter(len(cells) for cells in filled if cells)
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    single = max(widths, default=0) == 1
    for index, cells in enumerate(filled[:_ROWS_SEARCHED]):
        names_text = any(isinstance(c, str) and names_a_text_column(c, exactly=True) for c in cells)
        if names_text and (single or len(cells) > 1):
            return index
    for index, cells in enumerate(filled[:_ROWS_SEARCHED]):
        if not single and len(cells) >= max(2, usual):
            return index if all(map(_could_be_a_name, cells)) else None
    return None
