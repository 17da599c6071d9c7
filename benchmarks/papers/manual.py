"""Redraw the figures in docs/reproduction.md from the recorded runs.

python -m benchmarks.papers.manual
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from absa_demo.evaluation.reproduction import Runs, system_name
from absa_demo.evaluation.reproduction.claims import claims, gains_by_band, sharing_gains
from absa_demo.evaluation.reproduction.tables import (
    CLOSE,
    Cell,
    PaperTable,
    first_paper,
    second_paper,
    word_lists,
)

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "reproduction.md"


def _table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def _cell(cell: Cell) -> str:
    if cell.gap is None:
        return str(cell.ours or cell.published or "n/a")
    mark = "" if abs(cell.gap) <= CLOSE else " ↑" if cell.gap > 0 else " **↓**"
    return f"{cell.ours} ({cell.published}){mark}"


def _paper_tables(tables: list[PaperTable]) -> str:
    return "\n\n".join(
        f"### {table.title}\n\n"
        + _table(
            ["System", *table.columns],
            ([system_name(system), *map(_cell, cells)] for system, cells in table.rows.items()),
        )
        for table in tables
    )


def _tally(tables: list[PaperTable]) -> str:
    gaps = [c.gap for t in tables for cells in t.rows.values() for c in cells if c.gap is not None]
    above, below = sum(gap > CLOSE for gap in gaps), sum(gap < -CLOSE for gap in gaps)
    return (
        f"Of {len(gaps)} figures, {len(gaps) - above - below} are within {CLOSE} points of the "
        f"paper's, {above} are higher than that and {below} lower."
    )


def _words(runs: Runs) -> str:
    return _table(
        ["List", "Ranking", "Shared", "Ours; in bold if the paper lists it too"],
        (
            [
                title,
                rank,
                len(set(theirs) & set(ours)),
                " ".join(f"**{word}**" if word in theirs else word for word in ours),
            ]
            for title, rank, theirs, ours in word_lists(runs)
        ),
    )


def redrawn(manual: str, runs: Runs) -> str:
    """The manual, with what stands between `<!-- name -->` and `<!-- end -->` written anew."""
    first = first_paper(runs)
    bands = (
        [f"{low} to {high}" if high < 1000 else f"over {low - 1}", labels, f"{points:+.1f}"]
        for (low, high), labels, points in gains_by_band(sharing_gains(runs))
    )
    parts = {
        "first paper": f"{_tally(first)}\n\n{_paper_tables(first)}",
        "words": _words(runs),
        "second paper": _paper_tables(second_paper(runs)),
        "claims": _table(
            ["Claim", "Our runs", "Verdict"],
            ([c.claimed, c.found, c.verdict] for c in claims(runs)),
        ),
        "gains": _table(["Training examples", "Test labels", "Points gained"], bands),
    }
    return re.sub(
        r"<!-- ([a-z ]+) -->\n.*?<!-- end -->",
        lambda found: f"<!-- {found[1]} -->\n{parts[found[1]]}\n<!-- end -->",
        manual,
        flags=re.DOTALL,
    )


def redraw() -> None:
    MANUAL.write_text(redrawn(MANUAL.read_text("utf-8"), Runs.recorded()), "utf-8")


if __name__ == "__main__":
    redraw()
