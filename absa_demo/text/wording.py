"""Numbers and lists in plain words."""

from collections.abc import Collection
from itertools import islice


def counted(count: int, one: str, many: str | None = None) -> str:
    """Return "1 review is" or "2 reviews are". Without `many`, the plural adds an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(names: Collection[str], most: int = 30, quote: str = "'") -> str:
    """Return "'a', 'b' and 'c'" or, with more than `most` names, "'a', 'b' and 7 more"."""
    shown = [f"{quote}{name[:80]}{'…' * (len(name) > 80)}{quote}" for name in islice(names, most)]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return (" and " if quote else ", ").join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def time_left(seconds: float) -> str:
    if seconds >= 90:
        return f"about {seconds / 60:.0f} minutes left"
    return f"about {max(1, round(seconds))} s left"
