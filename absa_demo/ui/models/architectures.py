"""How the two papers' models work: a drawing of each, with the values for one text and aspect."""

from absa_demo.explain.attention import trace
from absa_demo.models.heads import SYSTEMS
from absa_demo.server.answers import specimen
from absa_demo.server.visitor import Visitor
from absa_demo.ui.analyze.review import current_text
from absa_demo.ui.models.diagrams import as_capsules, joint
from absa_demo.ui.models.wiring import runs
from absa_demo.ui.shared.choices import Choices
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render


class Followed(Choices):
    """The aspect that each drawing follows. Empty means the likeliest."""

    capsules: str = ""
    joint: str = ""


def add_architectures(page: Page) -> None:
    page.view("diagrams", _key, _draw)
    page.choices(Followed)


def _key(visitor: Visitor) -> object:
    models = visitor.models
    return models.selection_key, models.own, current_text(visitor), Followed.of(visitor)


def _draw(visitor: Visitor) -> str:
    followed, figures = Followed.of(visitor), []
    for head, field, draw in (("as-capsules", "capsules", as_capsules), ("joint", "joint", joint)):
        found = specimen(visitor, head, current_text(visitor))
        drawing = found and draw(trace(found.prediction, getattr(followed, field)), found.config)
        figures.append((head, field, SYSTEMS[head], found, drawing))
    return render("models/architectures.html", followed=followed, figures=figures, runs=runs)
