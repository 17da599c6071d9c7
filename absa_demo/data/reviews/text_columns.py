"""Which columns make up a review: its body, its title, liked and disliked, or open questions."""

import re
from itertools import islice

from absa_demo.data.files.column_names import means_only, name_words, names_the_review, senses
from absa_demo.data.reviews.contents import (
    SENTENCE_ENDS,
    ColumnSample,
    is_capitalised,
    is_placeholder,
    size_of,
)
from absa_demo.text.language import LANGUAGE_NAMES

_WORDS = ("writing", "phrases", "names", "choices")  # the contents that a model could read
_SHORT_ANSWER = 50  # characters; more than a name, a job or an address has
_GREETING = re.compile(
    r"(dear|hi|hello|thanks? (you )?(so much |very much )?for your|we('re| are) (so )?(sorry|glad)"
    r"|sorry to hear|estimad[oa]|hola|gracias por|bonjour|cher|merci pour"
    r"|sehr geehrte|vielen dank für)\b",
    re.IGNORECASE,
)
# The sides of words that have other meanings inside a longer name, as in "Preis pro Person".
_SHORT_NAMES = {"pro": 1, "pos": 1, "plus": 1, "like": 1, "con": -1, "neg": -1, "minus": -1}
_LIKE = re.compile(r"\b(did|do|didn t|don t) you (not |most |least )?(like|love)\b(?! to\b)")
_CHANGE = re.compile(r"\b(could|would|should) (you |we |be )?(change|fix)")
_IDIOMS = re.compile(r"\b(at least|as well|no more than|or less)\b")


def guess_main_text(columns: list[ColumnSample]) -> ColumnSample | None:
    """Return the one column that is likeliest to be the review."""
    ranks = {column: _rank(column, is_alone=len(columns) == 1) for column in columns}
    return max(filter(ranks.get, columns), key=lambda c: (ranks[c], _richness(c)), default=None)


def guess_texts(columns: list[ColumnSample]) -> list[ColumnSample]:
    """Return all the columns of the review: a title first, and the rest in the table's order."""
    main = guess_main_text(columns)
    if main is None:
        return []
    # Pros and cons are read as a pair, even if they are single words, or one of them is empty.
    sided = [c for c in columns if column_side(c.name) and c.holds in (*_WORDS, "nothing")]
    sided = [column for column in sided if not why_no_review(column)]
    is_pair = len({column_side(column.name) for column in sided}) == 2
    paired = sided if is_pair and any(c is main or not _is_keywords(c) for c in sided) else []
    parts = [
        column
        for column in columns
        if column is main
        or ((column in paired or _is_a_part(column, main)) and not is_a_copy(column, main))
    ]
    return sorted(parts, key=lambda column: not column.is_called("title"))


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


def why_no_review(column: ColumnSample) -> str | None:
    """Return what a column of words is, if its name or its cells show that it is no review."""
    if column.is_question:  # any answer may be a review, but for a name or an address
        is_open = column.name_has("text", "open answer") or column_side(column.name)
        is_personal = column.name_has("personal", "name") and _richness(column) < _SHORT_ANSWER
        return "about the reviewer" if is_personal and not is_open else None
    # "Advice to the management" is the reviewer's, though it names those who reply.
    is_advice = column.name_has("open answer") and not column.name_has("text")
    if (column.name_has("reply") and not is_advice) or column.share(_GREETING.match) > 0.5:
        return "the business's replies"
    last = name_words(column.name)[-1:]
    is_translated = column.name_has("text") and {*last} <= LANGUAGE_NAMES.keys() - {"id"}
    if column.name_has("copy") or is_translated:  # as `review_clean` and `review_es` are
        return "copies or translations"
    # The last word names the thing: `nps_comment` is a review, and `review_language` is not.
    if is_advice or senses(" ".join(last)) & {"text", "praise", "complaint", "improve"}:
        return None
    if column.name_has("personal", "person"):
        return "about the reviewer"
    return "details" if column.name_has("name", "id", "link", "date", "rating", "detail") else None


def is_a_copy(column: ColumnSample, main: ColumnSample) -> bool:
    """Say if a column only says again what the main one does, so that it would count twice."""
    rows = zip(column.cells, main.cells, strict=True)
    pairs = list(islice(((a.lower(), b.lower()) for a, b in rows if not is_placeholder(a)), 300))
    if column.is_called("title"):  # sites make up a missing title from the review's first words
        return all(text.startswith(title.rstrip(".…")) for title, text in pairs)
    words = ((set(re.findall(r"\w+", a)), set(re.findall(r"\w+", b))) for a, b in pairs)
    return sum(len(own & other) >= 0.8 * len(own) for own, other in words) > 0.8 * len(pairs)


def _rank(column: ColumnSample, is_alone: bool) -> int:
    """Rank a column as the review: 6 is writing so named, 4 other writing, and 0 is ruled out."""
    if column.holds not in _WORDS:
        # An empty `review` stays the review, or its neighbour would be read in its place.
        return 5 * (names_the_review(column.name) and column.holds in ("nothing", "codes"))
    is_writing = column.holds == "writing"
    if why_no_review(column) and names_the_review(column.name):  # messages start with "Hello" too
        return 5
    if why_no_review(column):
        return 2 if is_writing else int(is_alone or not _is_keywords(column))
    if column.is_called("title"):
        return 3
    # `feedback` may hold only Positive and Negative.
    is_label = len(column.counts) <= min(5, len(column.filled) // 4) and _is_keywords(column)
    if (column.is_called("text") and not is_label) or (_is_asked(column) and is_writing):
        return 6
    if not is_alone and not column.name_has("text") and _is_keywords(column):
        return 0
    return 4 if is_writing or column.holds == "phrases" else 1


def _richness(column: ColumnSample) -> float:
    """Return the mean length of a column's cells, where a repeated one counts as empty."""
    return sum(size_of(cell[:500]) for cell in set(column.tested)) / max(1, len(column.tested))


def _is_keywords(column: ColumnSample) -> bool:
    """Say if a column holds branches, labels or single words, which must not pass for reviews."""

    def is_keyword(cell: str) -> bool:
        return (
            cell.isascii() and cell.count(" ") <= column.repeats and cell[-1] not in SENTENCE_ENDS
        )

    return column.share(is_keyword) > 0.9 or means_only(column.name, "subject", "name", "country")


def _is_asked(column: ColumnSample) -> bool:
    """Say if a column's name asks for the reviewer's own words."""
    is_numbered = re.match(r"(?i)(q|question) ?\d", column.name)
    is_plain = names_the_review(column.name) or column.name_has("open answer")
    return bool(column.is_question or is_numbered or is_plain or column_side(column.name))


def _is_a_part(column: ColumnSample, main: ColumnSample) -> bool:
    """Say if a column belongs to the same review as the main one."""
    if column.holds not in _WORDS or why_no_review(column):
        return False
    if column.is_called("title"):
        return _is_the_reviews_title(column, main)
    # Beside a plain `review`, other writing may be anything. In a form, it is another answer.
    is_a_form = _is_asked(main) and not main.is_called("text") and not column.name_has("subject")
    return column.holds == "writing" and (_is_asked(column) or column.name_has("text") or is_a_form)


def _is_the_reviews_title(column: ColumnSample, main: ColumnSample) -> bool:
    """Tell a review's title from that of the place or product, which repeats over its reviews."""
    if column.name_has("subject", "text"):
        return not column.name_has("subject")
    titles, rows = len(column.counts), len(column.filled)
    texts = {text for title, text in zip(column.cells, main.cells, strict=True) if title}
    repeats_as_a_name = titles <= 0.75 * rows and column.share(is_capitalised) >= 0.8
    return not (titles == 1 < rows or titles <= len(texts) / 3 or repeats_as_a_name)
