"""A model's card in the page."""

from collections.abc import Sequence

from absa_demo.checkpoint.card import foundation
from absa_demo.checkpoint.weights import stored_bytes
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.heads import SYSTEMS
from absa_demo.text.entities import by_entity, entity_name
from absa_demo.text.language import language_names
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.markup import Html, join, notices, tag
from absa_demo.ui.shared.model_titles import model_title
from absa_demo.ui.shared.scores import score_table


def _aspects(aspects: Sequence[str]) -> Html:
    names, lines = plain_names(aspects), []
    for entity, own in sorted(by_entity(aspects).items()):
        name = entity_name(entity)
        attributes = ", ".join(names[aspect].removeprefix(f"{name}: ") for aspect in own)
        lines.append(tag("div", tag("strong", name), f": {attributes}"))
    return join(lines or [", ".join(names.values())])


def model_card(name: str, analyzer: Analyzer, is_open: bool) -> Html:
    config, provenance = analyzer.config, analyzer.config.provenance
    title = model_title(name)
    facts = [
        *[name] * (title != name),
        SYSTEMS[config.architecture.head].name,
        language_names(config.reads),
        f"{len(config.aspects)} aspects",
        f"{stored_bytes(analyzer.checkpoint.network) / 1e6:.1f} MB of weights"
        + (f" and a base of {config.base.megabytes:,} MB" if config.base else ""),
    ]
    facts += ["taught on model-labelled text"] * bool(provenance.teacher)
    details = {
        "Aspects": _aspects(config.aspects),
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
        tag("summary", tag("strong", title), tag("span.muted", " · ".join(facts))),
        tag("p", provenance.summary),
        notices(analyzer.info.lacks()),
        score_table("Scores, in percent", provenance.scores) if provenance.scores else "",
        tag("dl", *(join([tag("dt", key), tag("dd", value)]) for key, value in details.items())),
        open="" if is_open else None,
    )
