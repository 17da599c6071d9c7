"""The "wrong?" control, with which a visitor corrects one aspect of a sentence."""

from collections.abc import Sequence

from absa_demo.data.labels.codes import ABSENT
from absa_demo.schema import InputError, ModelInfo
from absa_demo.server.visitor import Visitor
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.events import Events, Pick
from absa_demo.ui.shared.markup import Html, join, tag
from absa_demo.ui.shared.palette import labelled
from absa_demo.ui.shared.widgets import pick


def wrong(
    info: ModelInfo,
    texts: Sequence[str],
    aspect: str,
    polarity: str | None,
    *,
    column: str = "",
    is_checked: bool = False,
) -> Html:
    """Offer the other answers for an aspect that has this polarity in these sentences."""
    if not (info.detects and info.judges) or aspect not in info.aspects:
        return Html()
    titles = {name: labelled(name, info.side(name)) for name in info.polarities}
    titles[ABSENT] = f"Not about {plain_names([aspect])[aspect]}"
    buttons = (
        tag(
            "button.chip",
            title,
            data_pick=pick(texts=texts, column=column, aspect=aspect, polarity=name),
        )
        for name, title in titles.items()
        if name != (polarity or ABSENT)
    )
    yours = tag("span.yours", "✓ checked by you") if is_checked and polarity else ""
    other = plain_names([aspect])[aspect] + " (removed by you)" * is_checked
    summary = tag("summary", "wrong?" if polarity else other)
    return join([yours, tag("details.wrong", summary, tag("div.chips", *buttons))])


def wrong_issue(text: str, issue: str | None) -> Html:
    """Offer to take a sentence out of the issue that it is quoted for."""
    button = tag(
        "button.chip", f"Not an example of “{issue}”", data_pick=pick(text=text, issue=issue)
    )
    return (
        tag("details.wrong", tag("summary", "wrong?"), tag("div.chips", button))
        if issue
        else Html()
    )


def listen_for_corrections(events: Events) -> None:
    events.on_pick(".wrong", _correct)


def _correct(visitor: Visitor, sent: Pick) -> None:
    if "issue" in sent:
        visitor.issues.deny(str(sent["issue"]), str(sent.get("text")))
        return
    if not isinstance(texts := sent.get("texts"), list):
        raise InputError("There is no sentence to correct.")
    column, aspect, polarity = (
        str(sent.get(name, "")) for name in ("column", "aspect", "polarity")
    )
    visitor.checking.correct(list(map(str, texts)), column, aspect, polarity)
