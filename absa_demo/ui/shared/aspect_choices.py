"""The options of a picker of aspects."""

from collections.abc import Iterable, Sequence

from absa_demo.text.entities import by_entity, entity_name
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.widgets import Choices

GROUPED = "by-entity"  # the class of such a picker, whose list indents an entity's aspects


def aspect_choices(models: Iterable[Sequence[str]], entities: bool = True) -> Choices:
    """List the models' aspects. Many are grouped by entity, each group after the entity itself."""
    choices: dict[str, str] = {}
    models = list(models)
    names = plain_names(list({aspect: None for aspects in models for aspect in aspects}))
    for aspects in models:
        groups = by_entity(aspects)
        for entity in sorted(groups, key=entity_name):
            if entities:
                choices[entity] = f"{entity_name(entity)} (all)"
            choices |= {name: names[name] for name in sorted(groups[entity], key=names.__getitem__)}
        choices |= {name: names[name] for name in aspects}
    return [(label, value) for value, label in choices.items()]
