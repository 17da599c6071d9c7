"""One colour and one symbol per polarity, the same everywhere. The hues are Okabe and Ito's."""

from zlib import crc32

from absa_demo.schema import CONFLICT, MIXED, NEGATIVE, NEUTRAL, NO_POLARITY, POSITIVE
from absa_demo.text.polarities import guess_sides
from absa_demo.ui.shared.charts import Mark

PRAISE, COMPLAINT, PLAIN, ACCENT = "#1f83c6", "#dd6412", "#8b93a1", "#0f9272"
SERIES: tuple[tuple[str, Mark], ...] = (
    (ACCENT, "circle"),
    ("#7a6fd0", "square"),
    ("#a8902a", "diamond"),
)
GHOST = "rgba(139,147,161,0.45)"
_KNOWN = {
    POSITIVE: (PRAISE, "▲"),
    NEGATIVE: (COMPLAINT, "▼"),
    NEUTRAL: (PLAIN, "●"),
    NO_POLARITY: (ACCENT, "○"),
    MIXED: ("#c268a0", "◆"),
    CONFLICT: ("#c268a0", "◆"),
}
_BY_SIDE = {1: ("#56b4e9", "△"), -1: ("#e69f00", "▽")}
_OTHERS = (("#7a6fd0", "■"), ("#a8902a", "★"), ("#3fa7a0", "✚"), ("#a06a4b", "◐"))


def _style(polarity: str, side: int | None) -> tuple[str, str]:
    """Where no model is at hand to tell a polarity's side, its name has to."""
    side = guess_sides([polarity])[polarity] if side is None else side
    other = _OTHERS[crc32(polarity.encode(errors="replace")) % len(_OTHERS)]
    return _KNOWN.get(polarity) or _BY_SIDE.get(side or 0, other)


def colour(polarity: str | None, side: int | None = None) -> str:
    return ACCENT if polarity is None else _style(polarity, side)[0]


def labelled(polarity: str, side: int | None = None) -> str:
    return f"{_style(polarity, side)[1]} {polarity.replace('_', ' ')}"
