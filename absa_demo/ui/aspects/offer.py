"""Says that reviews do not fit the model, and offers the way on."""

from absa_demo.aspects.domains import Misfit
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Pick, Updates, View
from absa_demo.ui.shared.markup import Html, tag
from absa_demo.ui.shared.widgets import html_block, pick


def offer(misfit: Misfit | None, is_served: bool) -> Html:
    """The button is there only if the model that takes any aspects `is_served`."""
    if misfit is None:
        return Html()
    sent = pick(aspects=misfit.ready_list.name if misfit.ready_list else "")
    button = tag("button.accept", misfit.offer, data_pick=sent)
    return tag(
        "div.notice.misfit", tag("p", misfit.finding), button if is_served else "", role="status"
    )


class FileOffer:
    """The same for the uploaded file."""

    def __init__(self, events: Events, tab: str) -> None:
        self._block = html_block(elem_id=f"{tab}-offer")
        events.follow(View(f"{tab}-offer", f"#{tab}", _key, self.draw, [self._block]))
        events.on_pick(f"#{tab}-offer", _accept)

    def draw(self, visitor: Visitor) -> Updates:
        return {self._block: offer(visitor.aspects.misfit(), visitor.aspects.can_be_offered)}


def _key(visitor: Visitor) -> object:
    return visitor.state.offered, visitor.models.selected[0]


def _accept(visitor: Visitor, _: Pick) -> None:
    visitor.aspects.accept_offer()
