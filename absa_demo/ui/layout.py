"""The page: the model pickers, the five tabs, and the footer."""

import gradio as gr

from absa_demo.analysis.auto import AUTO
from absa_demo.checkpoint.locate import model_title
from absa_demo.server.visitor import Visitor
from absa_demo.ui.analyze.tab import add_analyze_tab
from absa_demo.ui.api import add_api
from absa_demo.ui.gradio_internals import BlocksWithDefaults
from absa_demo.ui.hosting import SHARED_HOURS, Hosting
from absa_demo.ui.models.tab import add_models_tab
from absa_demo.ui.reviews.edits import add_edits
from absa_demo.ui.reviews.tab import add_reviews_tab
from absa_demo.ui.services import Services
from absa_demo.ui.shared.page import Page, add_html, add_script
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.tab import add_train_tab
from absa_demo.ui.words.tab import add_words_tab

_TABS = {
    "Analyze": add_analyze_tab,
    "Reviews": add_reviews_tab,
    "Words": add_words_tab,
    "Train": add_train_tab,
    "Models": add_models_tab,
}
_OFFLINE = (
    '<p class="notice problem" role="status">The server cannot be reached. Your work is kept, '
    "and this page will catch up by itself.</p>"
)


def build_page(services: Services) -> tuple[Page, gr.Blocks]:
    with BlocksWithDefaults(title="absa-demo", analytics_enabled=False, fill_width=True) as blocks:
        page = Page(services)
        add_script("save.js")
        add_script("menus.js")
        opening = render("layout.html#masthead", models=[], first=AUTO, second="")
        page.view("masthead", _draw_masthead, opening=opening)
        page.view("fetching", _draw_notices)
        add_html(_OFFLINE, "when-offline")
        with gr.Tabs():
            for title, add_content in _TABS.items():
                with gr.Tab(title, elem_id=title.lower()):
                    add_content(page)
        page.view("kept", lambda visitor: _draw_footer(visitor, services.hosting))
        page.actions(select_models, dismiss_notice)
        add_edits(page)
        add_api(services.store)
    return page, blocks


def _draw_masthead(visitor: Visitor) -> str:
    models = visitor.models
    options = []
    for name, served in models.store.served.items():
        size = f" · downloads {base.megabytes:,} MB once" if (base := served.config.base) else ""
        options.append((model_title(name) + size, name))
    first, second, *_ = *models.chosen, ""
    options += [(name, name) for name in models.own]
    return render("layout.html#masthead", models=options, first=first, second=second)


def select_models(visitor: Visitor, first: str | None = None, second: str | None = None) -> None:
    """Change either picker. An empty `second` compares with nothing."""
    old_first, old_second, *_ = *visitor.models.chosen, ""
    visitor.models.select([first or old_first, old_second if second is None else second])


def _draw_notices(visitor: Visitor) -> str:
    return render(
        "layout.html#server_notices",
        missing=visitor.models.store.missing,
        downloads=visitor.models.downloads(),
        notice=visitor.state.notice,
    )


def dismiss_notice(visitor: Visitor) -> None:
    visitor.workspace.change(notice="")


def _draw_footer(visitor: Visitor, hosting: Hosting) -> str:
    """Say what is kept of the visitor's data. page.js acts on the button that deletes it."""
    hours = None if visitor.is_host else SHARED_HOURS
    return render("layout.html#footer", hours=hours, megabytes=hosting.megabytes_each)
