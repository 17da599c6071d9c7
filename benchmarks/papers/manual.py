"""Redraw the figures in docs/inside.md from the recorded runs.

python -m benchmarks.papers.manual
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from absa_demo.analysis.words import PAPER_RANKS
from absa_demo.evaluation.reproduction import FIRST_SET, Runs, system_name
from absa_demo.evaluation.reproduction.claims import claims, gains_by_band, sharing_gains
from absa_demo.evaluation.reproduction.tables import (
    CLOSE,
    Cell,
    PaperTable,
    first_paper,
    second_paper,
)

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "inside.md"

# Wang et al., 2019, Tables 6 ("food, positive") and 7: the top 20 of each ranking.
_PUBLISHED_WORDS = {
    "food, positive": {
        "significant": "delicious great tasty good best fresh yummy excellent amazing outstanding "
        "fantastic wonderful mouth superb delectable recommend satisfying scrumptious perfect "
        "sweet",
        "mean": "divine satisfying favourites scrumptious terrific yummy greatest frosty delicious "
        "fave luscious tasty unexpected winner refreshing recomend flavor highlight lemons "
        "delicate",
    },
    "food": {
        "significant": "food sushi pizza meal menu desserts portions pasta wine sauce shrimp soup "
        "dessert dishes cheese seafood chicken cuisine crab crust",
        "mean": "truffles hotdogs meat meats wines sangria pancakes mojitos codfish crepes pizzas "
        "breads guacamole tequila cookies pudding marscapone meatball bbq chili",
    },
    "price": {
        "significant": "prices cheap price priced value inexpensive expensive bill overpriced "
        "money affordable pay over reasonable the for your reasonably worth at",
        "mean": "overpriced pricey inexpensive cheap deal prices price priced value wallet "
        "expensive cost bill spend 14 cheaper investment 50 affordable 6.25",
    },
    "service": {
        "significant": "service staff waiter waiters bartender attentive waitress owner servers "
        "hostess friendly courteous greeted politely accomodating rude prompt bartenders manager "
        "asked",
        "mean": "service politely accomodating lady servers hostess solicitous brusquely "
        "bartenders courteous port waitress greeted polite staff awful waiters gracious bartender "
        "owner",
    },
    "ambience": {
        "significant": "atmosphere decor ambiance space music cozy ambience interior room intimate "
        "quiet clean chic crowded scene downstairs , place laid-back like",
        "mean": "claustrophobic chairs bathroom patio decor chill decoration landscaping "
        "pretentious singer setting lighting atmosphere space bumping rooftop uncomfortably air "
        "ambiance interior",
    },
    "anecdotes/miscellaneous": {
        "significant": "! meal . restaurant sushi food menu experience place italian in the dining "
        "at money pizza for night here this",
        "mean": "thai cost meal agave service desserts delicacy sum pizza tacos sushi martinis "
        "delivary crepes steak astoria taste brunch diamond stock",
    },
}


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
        f"#### {table.title}\n\n"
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
    """Count, for each of the paper's lists and rankings, the words that ours shares with it."""
    listed = [run["words"] for run in runs.of(FIRST_SET, "as-capsules") if "words" in run]

    def shared(title: str, rank: str) -> int:
        return len(set(_PUBLISHED_WORDS[title][rank].split()) & set(listed[0][title][rank]))

    ranks = PAPER_RANKS if listed else ()
    rows = ([rank, *(shared(title, rank) for title in _PUBLISHED_WORDS)] for rank in ranks)
    return _table(["Ranking", *_PUBLISHED_WORDS], rows)


def redrawn(manual: str, runs: Runs) -> str:
    """The manual, with what stands between `<!-- name -->` and `<!-- end -->` written anew."""
    first = first_paper(runs)
    bands = {
        f"{low} to {high}" if high < 1000 else f"over {low - 1}": (labels, f"{points:+.1f}")
        for (low, high), labels, points in gains_by_band(sharing_gains(runs))
    }
    parts = {
        "first paper": f"{_tally(first)}\n\n{_paper_tables(first)}",
        "words": _words(runs),
        "second paper": _paper_tables(second_paper(runs)),
        "claims": _table(
            ["Claim", "Our runs", "Verdict"],
            ([c.claimed, c.found, c.verdict] for c in claims(runs)),
        ),
        "gains": _table(
            ["Training examples", *bands],
            zip(["Test labels", "Points gained"], *bands.values(), strict=True),
        ),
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
