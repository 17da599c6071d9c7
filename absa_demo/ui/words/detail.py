"""One word in detail: its sentences, its nearest known words, and who uses it."""

from absa_demo.analysis.analysis import Analysis
from absa_demo.analysis.words import WordFilter
from absa_demo.server.models.nearest import NearestWords
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.events import Pick
from absa_demo.ui.shared.markup import Html, heading, join, table, tag
from absa_demo.ui.shared.palette import colour, labelled
from absa_demo.ui.shared.passages import PAGE, offset_of, passage_list
from absa_demo.ui.shared.widgets import pick

_GROUPS = 8


def word_detail(result: Analysis, sent: Pick, chosen: WordFilter, near: NearestWords) -> Html:
    word, index = str(sent.get("word")), result.word_index
    passages = index.passages(word, chosen, PAGE, offset_of(sent))
    others = index.forms(word, chosen)[1:]
    return tag(
        "div.pair.word-detail",
        tag(
            "div",
            tag("h3", f"“{word}” in its sentences"),
            tag("p.muted", f"Counted with it: {', '.join(others)}.") if others else "",
            passage_list(result.corpus, *passages, sent),
        ),
        tag(
            "div",
            _nearest(near, set(index.table(chosen)["word"].tolist()), sent),
            _groups(result, word, chosen),
            _division(result, word, chosen),
        ),
    )


def _nearest(near: NearestWords, listed: set[str], sent: Pick) -> Html:
    def shown(word: str) -> Html:
        if word not in listed:
            return tag("span.near", word)
        return tag("button.chip", word, data_pick=pick(word=word, model=sent.get("model")))

    rows = [
        tag("div.chips", tag("span.muted", title), *map(shown, words))
        for title, words in (("In meaning", near.in_meaning), ("In spelling", near.in_spelling))
        if words
    ]
    help_text = "Those in a ring are listed for these reviews too." if rows else "None was found."
    return join([heading("Nearest words that the model knows", help_text), *rows])


def _groups(result: Analysis, word: str, chosen: WordFilter) -> Html:
    groups = result.word_index.groups(word, chosen)
    if groups.empty:
        return Html()
    rows = [
        [str(row["group"])[:60], f"{row['reviews']:,}", f"{row['share']:.1%}"]
        for row in groups.head(_GROUPS).to_dict("records")
    ]
    more = f"The first {_GROUPS} of {len(groups):,}." if len(groups) > _GROUPS else ""
    listed = table(["Group", "Reviews", "Of its reviews"], rows, "figures.users")
    return join([heading("Which groups use it", more), listed])


def _division(result: Analysis, word: str, chosen: WordFilter) -> Html:
    names, side, rows = plain_names(result.info.aspects), result.info.side, []
    for aspect, total, parts in result.word_index.division(word, chosen):
        segments = (
            tag(
                "span",
                style=f"width:{share:.1%};background:{colour(polarity, side(polarity))}",
                title=f"{labelled(polarity, side(polarity))}: {share:.0%}",
            )
            for polarity, _, share in parts
        )
        counts = (
            f"{labelled(polarity, side(polarity))[0]} {count:,}" for polarity, count, _ in parts
        )
        bar = tag("div.division", *segments)
        rows.append([names[aspect], bar, f"{total:.0%}", "  ".join(counts)])
    title = heading("How its weight divides", "Among all aspects, whatever the filters.")
    return join([title, table(["Aspect", "", "Share", "Times"], rows)])
