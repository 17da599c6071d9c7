"""The page: the model pickers, and the five tabs under them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import gradio as gr

from absa_demo.checkpoint.bases import download_meter
from absa_demo.schema import InputError
from absa_demo.ui.analyze.tab import AnalyzeTab
from absa_demo.ui.api import add_api
from absa_demo.ui.models.tab import ModelsTab
from absa_demo.ui.reviews.tab import ReviewsTab
from absa_demo.ui.runs import Runs
from absa_demo.ui.shared.context import (
    NO_MODEL,
    Pickers,
    Services,
    chosen_models,
    on,
    second_choices,
)
from absa_demo.ui.shared.markup import downloading, notices, tag
from absa_demo.ui.shared.widgets import click_listener, html_block, while_running
from absa_demo.ui.train.tab import TrainTab
from absa_demo.ui.visitors import IDLE_SECONDS
from absa_demo.ui.words.tab import WordsTab

_TAGLINE = "What a review talks about, how it feels about each, and which words show it."
# A chart that was drawn in a hidden tab has guessed its width.
_REFIT_CHARTS = "() => { setTimeout(() => dispatchEvent(new Event('resize')), 50); }"


def _add_masthead(services: Services) -> Pickers:
    choices = services.choices()
    with gr.Row(elem_classes="masthead"):
        html_block(
            tag("header", tag("h1", "absa-demo"), tag("p.muted", _TAGLINE)), scale=4, min_width=300
        )
        picker = partial(gr.Dropdown, filterable=False, interactive=True, scale=3, min_width=150)
        model = picker(
            choices, value=services.store.default, label="Model", elem_id="model", scale=5
        )
        second = picker(
            second_choices(choices), value=NO_MODEL, label="Compare with", elem_id="second"
        )
    if missing := services.store.missing:
        html_block(
            notices([f"Not served, as they could not be loaded: {', '.join(missing)}."], "problem")
        )
    fetching = html_block(elem_id="fetching")

    def fetch_bases(first: str, other: str, request: gr.Request) -> Iterator[str]:
        """Only the progress: a failure is told by the tab that wanted the model."""
        with suppress(InputError):
            for name in chosen_models(first, other):
                analyzer = services.model(name, request)
                if (
                    base := analyzer.config.base
                ) and not analyzer.checkpoint.network.encoder.is_ready:
                    for _ in while_running(analyzer.prepare):
                        yield downloading(base.repo_id, *download_meter(base).megabytes())
        yield ""

    on([model.change, second.change], fetch_bases, [model, second], [fetching], concurrency_limit=8)
    return Pickers(model, second, gr.State("analyze"))


def build_page(services: Services) -> gr.Blocks:
    with gr.Blocks(
        title="absa-demo",
        analytics_enabled=False,
        delete_cache=(600, IDLE_SECONDS),
        fill_width=True,
    ) as page:
        pickers = _add_masthead(services)
        clicks = {area: click_listener(area) for area in ("analyze", "reviews", "words")}
        tabs: list[gr.Tab] = []

        def tab(title: str) -> gr.Tab:
            tabs.append(gr.Tab(title, elem_id=title.lower()))
            return tabs[-1]

        with gr.Tabs():
            with tab("Analyze"):
                AnalyzeTab(services, pickers, clicks["analyze"])
            with tab("Reviews"):
                reviews = ReviewsTab(services, pickers, clicks["reviews"])
            with tab("Words"):
                words = WordsTab(services, pickers, clicks["words"])
            with tab("Train"):
                TrainTab(services, pickers)
            with tab("Models"):
                ModelsTab(services, pickers)
        for opened in tabs:
            name = gr.State(opened.elem_id)
            on([opened.select], lambda name: name, [name], [pickers.open_tab], queue=True)
            opened.select(None, js=_REFIT_CHARTS, api_visibility="private")
        Runs(services, pickers, reviews, words)
        add_api(services)

        def leave(request: gr.Request) -> None:
            services.visitors.leave(request.session_hash)

        page.unload(leave)
    blocks: gr.Blocks = page
    return blocks
