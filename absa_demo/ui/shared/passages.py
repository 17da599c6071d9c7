"""Lists of highlighted sentences, a page at a time."""

from collections.abc import Callable

from absa_demo.corpus.corpus import Corpus, Passage
from absa_demo.data.reviews.rows import counted
from absa_demo.schema import ModelInfo
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.events import Pick
from absa_demo.ui.shared.highlight import weighted_text
from absa_demo.ui.shared.markup import Html, badge, join, tag
from absa_demo.ui.shared.widgets import pick, whole_number
from absa_demo.ui.shared.wrong import wrong, wrong_issue

PAGE = 50


def offset_of(sent: Pick) -> int:
    return max(0, whole_number(sent.get("offset")))


def passage_list(
    corpus: Corpus, passages: list[Passage], total: int, sent: Pick, unit: str = "sentence"
) -> Html:
    """`sent` is the click that asked for them, which the buttons for other pages send again."""
    names, offset = plain_names(corpus.info.aspects), offset_of(sent)
    dates = "%b %Y" if (corpus.rows["date"].dropna().dt.day == 1).all() else "%Y-%m-%d"
    count = counted(total, unit)
    if total > len(passages):
        count = f"{offset + 1:,} to {offset + len(passages):,} of {count}"
    buttons = [
        tag("button.chip", title, data_pick=pick(**sent | {"offset": start}))
        for title, start in (("← Previous", offset - PAGE), ("Next →", offset + PAGE))
        if 0 <= start < total
    ]
    items = (
        _passage(p, names.get(p.aspect or ""), corpus.info, dates, sent.get("issue"))
        for p in passages
    )
    pager = tag("div.chips.pager", tag("p.muted", count), *buttons)
    return join([pager, tag("ol.passages", *items, tabindex=0)])


def quote_list(passages: list[Passage], describe: Callable[[Passage], str], issue: str) -> Html:
    """Show a few sentences as quotes, each with where it is from."""
    items = (
        tag(
            "li",
            tag("q", p.text, dir="auto"),
            " ",
            tag("small", describe(p)),
            " ",
            wrong_issue(p.text, issue),
        )
        for p in passages
    )
    return tag("ul.quotes", *items) if passages else Html()


def _passage(
    passage: Passage, aspect: str | None, info: ModelInfo, dates: str, issue: str | None
) -> Html:
    side = info.side(passage.polarity)
    facts = [
        passage.column and f"under “{passage.column}”",
        passage.group,
        passage.date and passage.date.strftime(dates),
        None if passage.rating is None else f"{passage.rating:g} ★",
        f"review {passage.row + 1:,}",
    ]
    return tag(
        "li",
        weighted_text(passage.text, passage.words, passage.polarity, side, passage.marked),
        tag(
            "div.facts",
            badge(passage.polarity, aspect, side) if passage.polarity else "",
            tag("span.muted", " · ".join(map(str, filter(None, facts)))),
            wrong(
                info,
                [passage.text],
                passage.aspect or "",
                passage.polarity,
                column=passage.column or "",
                is_checked=passage.is_checked,
            ),
            wrong_issue(passage.text, issue),
        ),
    )
