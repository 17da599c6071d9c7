"""Each model's card: what it is, how it scores, and what it was made from."""

from absa_demo.checkpoint.card import HEADLINE, foundation
from absa_demo.checkpoint.weights import stored_bytes
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.heads import SYSTEMS
from absa_demo.server.visitor import Visitor
from absa_demo.text.language import language_names
from absa_demo.ui.shared.templates import render
from absa_demo.ui.train.scores import score_rows


def model_cards(visitor: Visitor) -> str:
    """Show the served models and the selected one, whose card is open."""
    selected = visitor.models.selected[0]
    models = visitor.models.store.served | {selected: visitor.models.get(selected)}
    return "".join(_card(name, model, name == selected) for name, model in models.items())


def _card(name: str, model: Analyzer, is_open: bool) -> str:
    config = model.config
    return render(
        "models/card.html",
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
