"""Names of aspects, columns and files: how they are compared, kept distinct and shown."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

_PLAIN = {  # for the aspects of the public data sets
    "anecdotes/miscellaneous": "general",
    "miscellaneous": "other",
    "operation_performance": "performance",
    "design_features": "design and features",
    "style_options": "choice and portions",
    "os": "operating system",
    "cpu": "processor",
    "hard_disc": "storage",
    "hard_disk": "storage",
}
_MARK = "#"  # between an entity and its attribute, as in BATTERY#QUALITY
_FEW_ASPECTS = 12  # the restaurant models' count, which still reads well as one list


def spelling_key(name: str) -> str:
    """Return a key that ignores letter case, width, spacing and a closing full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).lower().split()).removesuffix(".")


def unused_name(name: str, taken: Container[str], number: int = 1) -> str:
    """Return the name itself or, if it is taken, with the first free number above `number`."""
    candidate = name
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate


def distinct_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    met: Counter[str] = Counter()
    for name in names:
        taken[unused_name(name, taken, met[name] or 1)] = None
        met[name] += 1
    return list(taken)


def _plain_name(aspect: str) -> str:
    parts = [_PLAIN.get(part.lower(), part) for part in aspect.split(_MARK)]
    if len(parts) == 2 and parts[1].lower() == "general":
        parts[1] = "overall"
    name = ": ".join((p.lower() if p.isupper() else p).replace("_", " ") for p in parts)
    return name[:1].upper() + name[1:]


def plain_names(aspects: Sequence[str]) -> dict[str, str]:
    """Return "Food: quality" for `FOOD#QUALITY`. Aspects that would share a name keep their own."""
    names = {aspect: _plain_name(aspect) for aspect in aspects}
    uses = Counter(names.values())
    return {aspect: name if uses[name] == 1 else aspect for aspect, name in names.items()}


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
    return _plain_name(entity.removesuffix(_MARK))
