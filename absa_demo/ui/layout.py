"""The page: the model pickers, and the five tabs under them."""

import gradio as gr

from absa_demo.ui.analyze.tab import add_analyze_tab
from absa_demo.ui.api import add_api
from absa_demo.ui.footer import add_footer
from absa_demo.ui.gradio_internals import BlocksWithDefaults
from absa_demo.ui.masthead import add_masthead
from absa_demo.ui.models.tab import add_models_tab
from absa_demo.ui.reviews.edits import add_edits
from absa_demo.ui.reviews.tab import add_reviews_script, add_reviews_tab
from absa_demo.ui.services import Services
from absa_demo.ui.shared.page import Page, html_block, script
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
        gr.HTML(js_on_load=script("snapshot.js") + script("save.js"), elem_classes="unseen")
        add_masthead(page)
        html_block(_OFFLINE, "when-offline")
        with gr.Tabs():
            for title, add_content in _TABS.items():
                with gr.Tab(title, elem_id=title.lower()):
                    add_content(page)
        add_footer(page)
        add_edits(page)
        add_reviews_script()
        add_api(services.store)
    return page, blocks
