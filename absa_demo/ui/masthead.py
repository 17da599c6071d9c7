"""What stands above the tabs: the model pickers, and notices about the server."""

from absa_demo.analysis.auto import AUTO
from absa_demo.checkpoint.locate import model_title
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.page import Page
from absa_demo.ui.shared.templates import render


def add_masthead(page: Page) -> None:
    opening = render("masthead.html", models=[], first=AUTO, second="")
    page.view("masthead", _key, _draw, opening=opening)
    page.view("fetching", _notices_key, _draw_notices)
    page.actions(select_models, dismiss_notice)


def _key(visitor: Visitor) -> object:
    return visitor.models.own, visitor.models.selected, visitor.models.is_auto


def _draw(visitor: Visitor) -> str:
    models = visitor.models
    options = []
    for name, served in models.store.served.items():
        size = f" · downloads {base.megabytes:,} MB once" if (base := served.config.base) else ""
        options.append((model_title(name) + size, name))
    first, second, *_ = *models.chosen, ""
    options += [(name, name) for name in models.own]
    return render("masthead.html", models=options, first=first, second=second)


def select_models(visitor: Visitor, first: str | None = None, second: str | None = None) -> None:
    """Change either picker. An empty `second` compares with nothing."""
    old_first, old_second, *_ = *visitor.models.chosen, ""
    visitor.models.select([first or old_first, old_second if second is None else second])


def _notices_key(visitor: Visitor) -> object:
    return visitor.state.notice, visitor.models.downloads()


def _draw_notices(visitor: Visitor) -> str:
    return render(
        "notices.html",
        missing=visitor.models.store.missing,
        downloads=visitor.models.downloads(),
        notice=visitor.state.notice,
    )


def dismiss_notice(visitor: Visitor) -> None:
    visitor.workspace.change(notice="")
