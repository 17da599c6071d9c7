"""The options of the `select` macro."""

from collections.abc import Iterable, Sequence

from absa_demo.schema import ModelInfo
from absa_demo.text.names import by_entity, entity_name, plain_names
from absa_demo.ui.shared.palette import labelled

Option = tuple[str, str]  # a label and a value
Options = list[Option | tuple[str, list[Option]]]  # some may be in labelled groups


def pairs(values: Iterable[str]) -> list[Option]:
    """Label each value with itself."""
    return [(value, value) for value in values]


def polarity_options(info: ModelInfo) -> list[Option]:
    return [(labelled(polarity, info.side(polarity)), polarity) for polarity in info.polarities]


def aspect_options(models: Iterable[Sequence[str]], entities: bool = True) -> Options:
    """List the models' aspects. Many are grouped by entity, and `entities` offers each whole."""
    models = list(models)
    names = plain_names(list(dict.fromkeys(aspect for aspects in models for aspect in aspects)))
    loose: dict[str, None] = {}
    grouped: dict[str, set[str]] = {}
    for aspects in models:
        for entity, members in (groups := by_entity(aspects)).items():
            grouped.setdefault(entity, set()).update(members)
        loose |= dict.fromkeys(() if groups else aspects)
    options: Options = [(names[aspect], aspect) for aspect in loose]
    for entity in sorted(grouped, key=entity_name):
        whole = [(f"{entity_name(entity)} (all)", entity)] * entities
        options.append(
            (entity_name(entity), whole + sorted((names[a], a) for a in grouped[entity]))
        )
    return options
