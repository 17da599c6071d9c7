"""Compare names, and keep them distinct."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable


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
