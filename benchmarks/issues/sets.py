"""Reviews with the reasons for their complaints: three sets that test, and others that choose."""

import random
from pathlib import Path
from typing import NamedTuple

from recipes.any_aspect import bank, complaints
from recipes.any_aspect.reading import read_lines, read_set

TESTS = ("bank", "phones", "courses")
_VALIDATION = ("oats-coursera", "oats-food", "memd-books", "gpt4omini-music-apps")
_MODEL_LABELLED = ("rated/books", "rated/groceries")
_COMPLAINING, _OTHERS = 500, 250  # texts that are drawn from a validation set


class Reasons(NamedTuple):
    texts: list[str]
    reasons: list[set[str]]  # of each text, and empty if it has no complaint


def scored_sets(data: Path) -> dict[str, Reasons]:
    rows = {name: read_lines(data / f"complaints/{name}.jsonl.gz") for name in TESTS}
    return {
        name: Reasons([row["text"] for row in own], [set(row["issues"]) for row in own])
        for name, own in rows.items()
    }


def validation_sets(data: Path) -> dict[str, Reasons]:
    """Return domains that no model was trained on. A reason is a category or an issue's name."""
    found = {}
    for name in _VALIDATION:
        rows = [
            (text.text, {o.category or "" for o in text.opinions if o.polarity == "negative"})
            for text in read_set(data, name)
        ]
        random.Random(0).shuffle(rows)
        found[name] = [row for row in rows if row[1]][:_COMPLAINING]
        found[name] += [row for row in rows if not row[1]][:_OTHERS]
    for domain in bank.labelled_domains():
        if domain.name in _MODEL_LABELLED:
            found[domain.name] = [
                (text, {entry.name or entry.kind} if bank.KINDS[entry.kind][0] else set())
                for text, entry in complaints.labelled_texts(data, domain)
            ]
    return {
        name: Reasons([text for text, _ in rows], [reasons for _, reasons in rows])
        for name, rows in found.items()
    }


def translated_sets(data: Path, language: str, size: int) -> Reasons:
    """Return the same test sentences of M-ABSA in any of its languages, if they hold an opinion."""
    everywhere = set.intersection(
        *(
            {row["id"] for row in read_lines(path) if row["split"] == "test" and row["labels"]}
            for path in (data / "mabsa").glob("*.gz")
        )
    )
    rows = {row["id"]: row for row in read_lines(data / f"mabsa/{language}.jsonl.gz")}
    chosen = [rows[each] for each in random.Random(0).sample(sorted(everywhere), size)]
    reasons = [
        {f"{row['domain']} {key}" for key, value in row["labels"].items() if value == "negative"}
        for row in chosen
    ]
    return Reasons([row["text"] for row in chosen], reasons)
