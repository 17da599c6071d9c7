"""Which columns make up a review: its body, its title, liked and disliked, or open questions."""

import re
from collections import Counter
from itertools import islice

from absa_demo.data.files.headers import (
    NOT_TEXT_WORDS,
    REPLY_WORDS,
    TEXT_WORDS,
    TITLE_WORDS,
    names_a_text_column,
)
from absa_demo.data.reviews.groups import GROUP_WORDS
from absa_demo.data.reviews.ratings import parse_rating
from absa_demo.data.reviews.samples import ColumnSample, is_prose
from absa_demo.data.reviews.sides import column_side, is_placeholder

_PERSONAL_WORDS = frozenset(
    "name email mail phone address contact job occupation role bio nombre nom".split()
)
# A second version of the text, or what the business wrote beside it.
_NOT_A_PART_WORDS = frozenset(
    """clean cleaned processed preprocessed normalized tokens tokenized lemmas lemmatized stemmed
    html raw original translation localized english en es de fr it pt nl zh snippet preview internal
    manager management admin agent host seller developer""".split()
)
_GREETING = re.compile(
    r"(dear|hi|hello|thanks? (you )?(so much |very much )?for your|we('re| are) (so )?(sorry|glad)"
    r"|estimad[oa]|hola|gracias por|bonjour|cher|merci pour|sehr geehrte|vielen dank für)\b",
    re.IGNORECASE,
)
_SENTENCE_ENDS = tuple(".!?。！？")


def guess_main_text(columns: list[ColumnSample]) -> ColumnSample | None:
    """Return the one column that is likeliest to be the review."""
    prose = [
        column
        for column in columns
        if (len(columns) == 1 or names_a_text_column(column.name) or not _holds_names(column))
        and column.share(is_prose) >= 0.5
    ]
    best = max(prose, key=lambda column: (_name_rank(column), _richness(column)), default=None)
    if best and _name_rank(best) > 0:
        return best
    # A column that is plainly the review stays so when it is empty, or its neighbour would be read.
    named = (column for column in columns if names_a_text_column(column.name, exactly=True))
    return next((column for column in named if column.share(parse_rating) < 0.5), best)


def guess_texts(columns: list[ColumnSample]) -> list[ColumnSample]:
    """Return all the columns of the review: a title first, and the rest in the table's order."""
    main = guess_main_text(columns)
    if main is None:
        return []
    sided = [column for column in columns if column_side(column.name) and _may_be_a_part(column)]
    is_paired = len({column_side(column.name) for column in sided}) == 2 and any(
        column is main or _holds_answers(column) or not _holds_names(column) for column in sided
    )
    paired = {column.name for column in sided if is_paired}
    parts = [
        column
        for column in columns
        if column is main
        or ((column.name in paired or _is_a_part(column, main)) and not _repeats(column, main))
    ]
    return sorted(parts, key=lambda column: not _names_a_title(column))


def other_texts(columns: list[ColumnSample], read: list[ColumnSample]) -> list[str]:
    """Return the names of the columns that are not read, and may be a part of the review too."""
    names = {column.name for column in read}
    return [
        column.name
        for column in columns
        if column.name not in names
        and not _holds_names(column)
        and not column.words & GROUP_WORDS.keys()
        and _may_be_a_part(column)
        and _holds_answers(column)
        and not _repeats(column, read[-1])
    ]


def _name_rank(column: ColumnSample) -> int:
    """Return 1 if the name promises a review, 0 if it says nothing, and less if it says no."""
    if column.share(_GREETING.match) > 0.5 and not names_a_text_column(column.name, exactly=True):
        return -2
    if names_a_text_column(column.name):
        is_label = len(column.counts) <= min(5, len(column.filled) // 4) and _holds_names(column)
        return 0 if is_label else 1  # "feedback" may be Positive or Negative
    if column.is_question or column_side(column.name):
        return 1 if _may_be_a_part(column) and _holds_answers(column) else 0
    if _names_a_title(column):
        return -1
    return -2 if column.words & NOT_TEXT_WORDS else 0


def _richness(column: ColumnSample) -> float:
    # Bytes, so that a Chinese character weighs about as much as a short word.
    lengths = (len(cell[:500].encode(errors="replace")) for cell in set(column.tested))
    return sum(lengths) / len(column.tested) * (0.5 if column.words & _NOT_A_PART_WORDS else 1)


def _holds_names(column: ColumnSample) -> bool:
    """Say if a column holds branches or keywords, which must not pass for reviews."""
    single_words = column.share(lambda cell: cell.isascii() and " " not in cell) > 0.9
    return single_words or (bool(column.words) and column.words <= GROUP_WORDS.keys() - {"title"})


def _may_be_a_part(column: ColumnSample) -> bool:
    """Rule out figures, an owner's reply, a translation, and details of the reviewer."""
    if column.is_question:
        is_aside = column.words & _PERSONAL_WORDS and not column.words & TEXT_WORDS
    else:
        is_aside = column.words & (
            NOT_TEXT_WORDS - TITLE_WORDS | _PERSONAL_WORDS | _NOT_A_PART_WORDS | REPLY_WORDS
        )
    is_text = column.share(lambda cell: is_prose(cell) or is_placeholder(cell)) >= 0.5
    return not is_aside and (is_text or not column.filled) and column.share(_GREETING.match) <= 0.5


def _is_a_part(column: ColumnSample, main: ColumnSample) -> bool:
    if _names_a_title(column):
        return (
            bool(column.filled) and _may_be_a_part(column) and _is_the_reviews_title(column, main)
        )
    is_numbered_question = re.match(r"(?i)(q|question) ?\d", column.name)
    is_asked = column.is_question or is_numbered_question or column_side(column.name)
    return (
        bool(is_asked or column.words & TEXT_WORDS)
        and _may_be_a_part(column)
        and _holds_answers(column)
    )


def _holds_answers(column: ColumnSample) -> bool:
    """Say if people wrote the cells in their own words, and did not pick them from a list."""
    answers = [cell for cell in column.tested if not is_placeholder(cell)]
    if not answers or column.share(parse_rating) >= 0.5:
        return False
    if sum(cell.endswith(_SENTENCE_ENDS) for cell in answers) >= len(answers) / 2:
        return len(set(answers)) > 1 or len(answers) < 3
    # Ticked boxes come joined by commas, in many combinations of a few choices.
    pieces = Counter(piece.strip() for cell in answers for piece in re.split("[,;]", cell))
    is_varied = sum(count == 1 for count in pieces.values()) > pieces.total() / 2
    is_long = sum(
        cell.count(" ") >= 2 or len(cell.encode(errors="replace")) > 24 for cell in answers
    )
    is_asked_openly = column.words & TEXT_WORDS or column_side(column.name)
    is_wordy = is_long >= len(answers) / (4 if is_asked_openly else 2)
    return is_varied and is_wordy and column.share(_is_capitalised) < 0.8


def _is_capitalised(cell: str) -> bool:
    """Say if a cell is spelled like a name. Short words, as in "Inn at the Quay", do not count."""
    return cell[0].isupper() and not re.search(r"\s[a-z]{4}", cell)


def _names_a_title(column: ColumnSample) -> bool:
    return bool(column.words & TITLE_WORDS) and not column.is_question


def _is_the_reviews_title(column: ColumnSample, main: ColumnSample) -> bool:
    """Tell a review's title from that of the place or product, which repeats over its reviews."""
    if column.words & (GROUP_WORDS.keys() - TITLE_WORDS):
        return False
    if column.words & TEXT_WORDS:
        return True
    titles, rows = len(column.counts), len(column.filled)
    texts = {text for title, text in zip(column.cells, main.cells, strict=True) if title}
    repeats_as_a_name = titles <= 0.75 * rows and column.share(_is_capitalised) >= 0.8
    return not (titles == 1 < rows or titles <= len(texts) / 3 or repeats_as_a_name)


def _repeats(column: ColumnSample, main: ColumnSample) -> bool:
    """Say if a column only says again what the main one does, so that it would count twice."""
    rows = zip(column.cells, main.cells, strict=True)
    pairs = list(islice(((a.lower(), b.lower()) for a, b in rows if not is_placeholder(a)), 300))
    if _names_a_title(column):  # sites make up a missing title from the review's first words
        return all(text.startswith(title.rstrip(".…")) for title, text in pairs)
    words = ((set(re.findall(r"\w+", a)), set(re.findall(r"\w+", b))) for a, b in pairs)
    return sum(len(own & other) >= 0.8 * len(own) for own, other in words) > 0.8 * len(pairs)
