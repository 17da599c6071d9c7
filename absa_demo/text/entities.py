"""Aspects such as `BATTERY#QUALITY` are an entity and an attribute, and are grouped by entity."""

from collections import defaultdict
from collections.abc import Sequence

from absa_demo.text.names import plain_names

_MARK = "#"
_FEW_ASPECTS = 12  # the restaurant models' count, which still reads well as one list


def by_entity(aspects: Sequence[str]) -> dict[str, list[str]]:
    """Return the aspects under each entity, such as `BATTERY#`, in their order.

    Return nothing for a few aspects, or unless all have the form ENTITY#ATTRIBUTE.
    """
    if len(aspects) <= _FEW_ASPECTS or not all(_MARK in aspect[1:-1] for aspect in aspects):
        return {}
    groups = defaultdict(list)
    for aspect in aspects:
        groups[aspect[: aspect.index(_MARK, 1) + 1]].append(aspect)
    return dict(groups)


def aspects_under(name: str, aspects: Sequence[str]) -> list[str]:
    """Return the aspect of this name, or all those of the entity of this name, or none."""
    return [name] if name in aspects else by_entity(aspects).get(name, [])


def entity_name(entity: str) -> str:
    """Return "Power supply" for `POWER_SUPPLY#`."""
    return plain_names([name := entity.removesuffix(_MARK)])[name]
