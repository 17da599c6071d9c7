"""Plain names for the aspects of the public data sets."""

import re
from collections import Counter
from collections.abc import Sequence

_PLAIN = {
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


def _plain_name(aspect: str) -> str:
    parts = [_PLAIN.get(part.lower(), part) for part in aspect.split("#")]
    if len(parts) == 2 and parts[1].lower() == "general":
        parts[1] = "overall"
    name = ": ".join(re.sub("_", " ", p.lower() if p.isupper() else p) for p in parts)
    return name[:1].upper() + name[1:]


def plain_names(aspects: Sequence[str]) -> dict[str, str]:
    """Return "Food: quality" for `FOOD#QUALITY`. Aspects that would share a name keep their own."""
    names = {aspect: _plain_name(aspect) for aspect in aspects}
    uses = Counter(names.values())
    return {aspect: name if uses[name] == 1 else aspect for aspect, name in names.items()}
