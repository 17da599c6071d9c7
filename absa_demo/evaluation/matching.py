"""Match the names in labelled data with a model's own."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from absa_demo.data.files.column_names import name_words
from absa_demo.data.labels.codes import polarity_name
from absa_demo.schema import CONFLICT, MIXED, Example, InputError, ModelInfo, Sides
from absa_demo.text.names import plain_names, spelling_key
from absa_demo.text.polarities import guess_sides


def match_aspects(names: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """Return the known aspect that each name means, where there is one.

    So `food quality` is `FOOD#QUALITY`. The page's names count too: `General` is
    `anecdotes/miscellaneous`.
    """

    def spellings(aspect: str) -> list[str]:  # the most exact first
        loose = (" ".join(name_words(name)) for name in (aspect, plain_names([aspect])[aspect]))
        return [aspect, spelling_key(aspect), *(words or aspect for words in loose)]

    by_exactness = zip(*map(spellings, known), strict=True)
    aspects: dict[str, str] = {}
    for keys in by_exactness:
        aspects = dict(zip(keys, known, strict=True)) | aspects
    found = {name: [aspects[key] for key in spellings(name) if key in aspects] for name in names}
    return {name: matches[0] for name, matches in found.items() if matches}


def _match_polarities(sides: Sides, info: ModelInfo) -> dict[str, str]:
    """Match by name, or else with the model's only polarity on the same side."""
    by_name = {polarity_name(polarity): polarity for polarity in info.polarities}
    plain = [polarity for polarity in info.polarities if polarity not in (CONFLICT, MIXED)]
    matches = {}
    for name, side in sides.items():
        alike = [p for p in plain if side is not None and info.sides.get(p) == side]
        if polarity_name(name) in by_name:
            matches[name] = by_name[polarity_name(name)]
        elif len(alike) == 1 and name not in (CONFLICT, MIXED):
            matches[name] = alike[0]
    return matches


def respell(
    info: ModelInfo, examples: Sequence[Example], sides: Sides | None = None
) -> tuple[list[Example], list[str]]:
    """Return the examples in the model's names, and notes on the labels that it cannot give."""
    for example in examples:
        if example.labels is None:
            raise InputError(f"Text {example.id} has no labels, so it cannot be scored.")
    aspect_counts = Counter(aspect for e in examples for aspect in e.labels or ())
    polarity_counts = Counter(p for e in examples for p in (e.labels or {}).values())
    unjudged = {aspect for example in examples for aspect in example.unjudged}
    aspects = match_aspects([*aspect_counts, *unjudged], info.aspects)
    guessed = guess_sides(polarity_counts)
    known = {name: (sides or guessed).get(name, side) for name, side in guessed.items()}
    polarities = _match_polarities(known, info)

    notes = []
    if by_side := [
        f"{a} as {b}" for a, b in polarities.items() if polarity_name(a) != polarity_name(b)
    ]:
        notes.append(
            f"Polarities that the model names otherwise count by side: {', '.join(by_side)}."
        )
    lacking = [("aspects", "missed", aspect_counts, aspects)]
    lacking += [("polarities", "wrong", polarity_counts, polarities)] if info.judges else []
    for kind, verdict, counts, matches in lacking:
        if rest := [f"{name} ({n:,})" for name, n in counts.most_common() if name not in matches]:
            listed = ", ".join(rest[:20]) + (", ..." if rest[20:] else "")
            notes.append(f"Labels of {kind} that the model lacks count as {verdict}: {listed}.")
    respelled = [
        replace(
            example,
            labels={
                aspects.get(a, a): polarities.get(p, p) for a, p in (example.labels or {}).items()
            },
            unjudged=frozenset(aspects.get(aspect, aspect) for aspect in example.unjudged),
        )
        for example in examples
    ]
    return respelled, notes
