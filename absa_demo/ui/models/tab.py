"""Models: each model's card and calibration, and how to load or score another."""

import gradio as gr

from absa_demo.checkpoint.card import HEADLINE, foundation
from absa_demo.checkpoint.weights import stored_bytes
from absa_demo.evaluation.calibration import Bin, calibration_error
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.heads import SYSTEMS
from absa_demo.server.storage.tasks import LOADING, SCORING
from absa_demo.server.visitor import Visitor
from absa_demo.text.language import language_names
from absa_demo.ui.models.diagrams import add_diagrams
from absa_demo.ui.models.papers import add_papers
from absa_demo.ui.shared.charts import Axis, Plot, Point, Series
from absa_demo.ui.shared.page import Page, add_html
from absa_demo.ui.shared.palette import PLAIN, SERIES
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.label_form import LABEL_ACTIONS, label_form
from absa_demo.ui.train.own_models import add_own_models
from absa_demo.ui.train.scores import score_rows, scores

_DIAGONAL = Series("", PLAIN, [Point(0, 0), Point(1, 1)], mark="", line="dotted")


def add_models_tab(page: Page) -> None:
    add_html(render("models/tab.html#contents"))
    add_own_models(page, "models")
    page.view("model-cards", _draw_cards, _selection_key)
    add_diagrams(page)
    page.view("reliability", _draw_reliability, _selection_key)

    page.view("load-model", lambda _: render("models/tab.html#load_form"))
    archive = gr.UploadButton("Upload a zip", size="md", elem_classes="fit", elem_id="model-zip")
    page.view("model-loaded", _draw_loading)
    page.on_upload(archive, lambda visitor, path: visitor.own_models.load_zip(path))

    page.view("score-model", _draw_scoring)
    file = gr.UploadButton("Upload a labelled file", size="md", elem_classes="fit")
    page.view("model-scores", _draw_scores, _scoring_key)
    page.on_upload(file, lambda visitor, path: visitor.scoring.upload(path))

    add_papers(page)
    page.actions(load_from_hub, score_again, *LABEL_ACTIONS)


def _selection_key(visitor: Visitor) -> object:
    return visitor.models.selection_key


def load_from_hub(visitor: Visitor, hub_id: str) -> None:
    visitor.own_models.load_from_hub(hub_id)


def _draw_loading(visitor: Visitor) -> str:
    return render("models/tab.html#loading", task=visitor.tasks.get(LOADING))


def score_again(visitor: Visitor) -> None:
    visitor.scoring.again()


def _scoring_key(visitor: Visitor) -> object:
    state = visitor.state
    return state.scoring_files, state.scored, visitor.tasks.report(SCORING), _selection_key(visitor)


def _draw_scoring(visitor: Visitor) -> str:
    scored = visitor.state.scored
    return render("models/tab.html#scoring", selected=visitor.models.selected[0], scored=scored)


def _draw_scores(visitor: Visitor) -> str:
    state, scored = visitor.state, visitor.scoring.latest()
    has_form = state.scoring_files and not visitor.tasks.running(SCORING)
    return render(
        "models/tab.html#scoring_result",
        task=visitor.tasks.get(SCORING),
        form=label_form(visitor.scoring.labels(), "score") if has_form else "",
        scores=scores({state.scored.model: scored.evaluation}, scored.account)
        if scored and state.scored
        else "",
    )


def _draw_cards(visitor: Visitor) -> str:
    """Show the served models and the selected one, whose card is open."""
    selected = visitor.models.selected[0]
    models = visitor.models.store.served | {selected: visitor.models.get(selected)}
    return "".join(_card(name, model, name == selected) for name, model in models.items())


def _card(name: str, model: Analyzer, is_open: bool) -> str:
    config = model.config
    return render(
        "models/tab.html#card",
        name=name,
        model=model,
        is_open=is_open,
        system=SYSTEMS[config.architecture.head].name,
        languages=language_names(config.reads),
        megabytes=stored_bytes(model.checkpoint.network) / 1e6,
        foundation=foundation(model.checkpoint),
        metrics=list(HEADLINE.values()),
        scores=score_rows(config.provenance.scores),
    )


def _draw_reliability(visitor: Visitor) -> str:
    """Chart the selected model's probabilities against how often they came true."""
    model = visitor.models.selected[0]
    recorded = visitor.models.get(model).config.provenance.reliability
    curves = [
        Series(f"{name}, off by {error:.1%}", hue, list(map(_point, bins)), mark)
        for (name, bins), (hue, mark) in zip(recorded.items(), SERIES, strict=False)
        if (error := calibration_error(bins)) is not None
    ]
    x = Axis.over("how sure it said it was", [0, 1], "{:.0%}")
    y = Axis.over("how often it was true", [0, 1], "{:.0%}")
    chart = Plot(x, y, [_DIAGONAL, *curves], height=320) if curves else None
    return render("models/tab.html#reliability", model=model, chart=chart)


def _point(counted: Bin) -> Point:
    said, true, count = counted
    title = f"Said {said:.0%}: true in {true:.0%} of {count:,}"
    return Point(said, true, title, size=min(11, 2 + abs(count) ** 0.4 / 2))
