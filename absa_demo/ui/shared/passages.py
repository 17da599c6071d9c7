"""Lists of highlighted sentences, a page at a time."""

from absa_demo.corpus.corpus import Corpus, Passage
from absa_demo.data.reviews.rows import counted
from absa_demo.ui.shared.events import Pick
from absa_demo.ui.shared.markup import Html, join, tag
from absa_demo.ui.shared.templates import macros
from absa_demo.ui.shared.widgets import pick, whole_number

PAGE = 50


def offset_of(sent: Pick) -> int:
    return max(0, whole_number(sent.get("offset")))


def passage_list(corpus: Corpus, passages: list[Passage], total: int, sent: Pick) -> Html:
    """`sent` is the click that asked for them, which the buttons for other pages send again."""
    offset, count = offset_of(sent), counted(total, "sentence")
    if total > len(passages):
        count = f"{offset + 1:,} to {offset + len(passages):,} of {count}"
    buttons = [
        tag("button.chip", title, data_pick=pick(**sent | {"offset": start}))
        for title, start in (("← Previous", offset - PAGE), ("Next →", offset + PAGE))
        if 0 <= start < total
    ]
    pager = tag("div.chips.pager", tag("p.muted", count), *buttons)
    return join([pager, macros("reviews/passages.html").passage_list(passages, corpus.info)])
