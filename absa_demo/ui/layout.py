"""The page: the model pickers, and the five tabs under them."""

import gradio as gr

from absa_demo.ui.analyze.tab import AnalyzeTab
from absa_demo.ui.api import add_api
from absa_demo.ui.footer import add_footer
from absa_demo.ui.gradio_internals import BlocksWithDefaults
from absa_demo.ui.masthead import Masthead
from absa_demo.ui.models.tab import ModelsTab
from absa_demo.ui.reviews.edits import add_edits
from absa_demo.ui.reviews.tab import add_reviews_script, add_reviews_tab
from absa_demo.ui.services import Services
from absa_demo.ui.shared.events import Events
from absa_demo.ui.shared.page import Page, script
from absa_demo.ui.train.tab import TrainTab
from absa_demo.ui.words.tab import WordsTab

_TABS = {
    "Analyze": AnalyzeTab,
    "Reviews": add_reviews_tab,
    "Words": WordsTab,
    "Train": TrainTab,
    "Models": ModelsTab,
}


def build_page(services: Services) -> tuple[Page, gr.Blocks]:
    with BlocksWithDefaults(title="absa-demo", analytics_enabled=False, fill_width=True) as blocks:
        events = Events(services)
        gr.HTML(js_on_load=script("snapshot.js") + script("save.js"), elem_classes="unseen")
        Masthead(events)
        with gr.Tabs():
            for title, add_content in _TABS.items():
                with gr.Tab(title, elem_id=title.lower()):
                    add_content(events)
        add_footer(events)
        add_edits(events)
        add_reviews_script()
        events.add_listeners()
        add_api(events.services.store)
    return events, blocks
