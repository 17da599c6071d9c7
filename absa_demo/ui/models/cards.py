"""A model's card in the page, and a diagram of each paper's architecture."""

from collections.abc import Sequence

from absa_demo.checkpoint.card import foundation
from absa_demo.checkpoint.weights import stored_bytes
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.heads import SYSTEMS
from absa_demo.text.language import language_names
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.markup import Html, heading, join, notices, tag
from absa_demo.ui.shared.scores import score_table

# From the text downwards. A box is its title, what it does, and whether each aspect has its own.
_Box = tuple[str, str, bool]
_DIAGRAMS: dict[str, Sequence[Sequence[_Box]]] = {
    "as-capsules": (
        [("Word vectors", "one for each word", False)],
        [
            ("Encoder RNN", "each word in context", False),
            ("Capsule embedding", "names the aspect", True),
        ],
        [("Shared RNN", "rereads the text with each embedding", False)],
        [
            ("Aspect attention", "topic words", True),
            ("Shared attention", "feeds both", True),
            ("Sentiment attention", "opinion words", True),
        ],
        [("Probability", "does it come up?", True), ("Sentiment", "how does it feel?", True)],
    ),
    "joint": (
        [("Word vectors", "one for each word", False)],
        [("Bi-LSTM", "a state for each word in context", False)],
        [
            ("Aspect attention", "over the vectors", True),
            ("Aspect attention", "over the states", True),
        ],
        [
            ("Probability", "does it come up?", True),
            ("Sentiment attention", "words like the aspect", False),
        ],
        [("Shared sentiment layer", "rare aspects borrow from common ones", False)],
    ),
}


def diagrams() -> Html:
    def box(title: str, does: str, own: bool) -> Html:
        return tag("div.box.own" if own else "div.box", tag("strong", title), tag("small", does))

    drawn = (
        tag(
            "div",
            heading(SYSTEMS[head].name, SYSTEMS[head].source),
            tag("ol.diagram", *(tag("li", *(box(*each) for each in row)) for row in rows)),
        )
        for head, rows in _DIAGRAMS.items()
    )
    key = "Each aspect has its own copy of a stacked, green box. All aspects share a grey one."
    return join([tag("div.pair", *drawn), tag("p.muted", key)])


def model_card(name: str, analyzer: Analyzer, is_open: bool) -> Html:
    config, provenance = analyzer.config, analyzer.config.provenance
    facts = [
        SYSTEMS[config.architecture.head].name,
        language_names(config.reads),
        f"{len(config.aspects)} aspects",
        f"{stored_bytes(analyzer.checkpoint.network) / 1e6:.1f} MB of weights"
        + (f" and a base of {config.base.megabytes:,} MB" if config.base else ""),
    ]
    details = {
        "Aspects": ", ".join(plain_names(config.aspects).values()),
        "Polarities": ", ".join(analyzer.info.polarities),
        "Reads": f"One {config.level} at a time, on the {analyzer.device.type.upper()}.",
        "Data": provenance.data,
        "Built on": f"{foundation(analyzer.checkpoint)}.",
        "Training": ", ".join(
            f"{k.replace('_', ' ')} {str(v).removesuffix('.0')}"
            for k, v in provenance.settings.items()
        ),
    }
    return tag(
        "details.model",
        tag("summary", tag("strong", name), tag("span.muted", " · ".join(facts))),
        tag("p", provenance.summary),
        notices(analyzer.info.lacks()),
        score_table("Scores, in percent", provenance.scores) if provenance.scores else "",
        tag("dl", *(join([tag("dt", key), tag("dd", value)]) for key, value in details.items())),
        open="" if is_open else None,
    )
