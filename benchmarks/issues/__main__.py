"""Print the figures of docs/any-aspect.md: python -m benchmarks.issues --data DATA"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd

from absa_demo import Analyzer, analyze
from benchmarks.issues import sets
from benchmarks.issues.scores import found_and_flagged, issue_scores
from benchmarks.issues.sets import Reasons

_TRANSLATED_TEXTS = 600
_LANGUAGES = ("de", "zh", "th", "ja")


def row(name: str, *figures: float) -> None:
    print("|", " | ".join([name, *(f"{figure:.1f}" for figure in figures)]), "|", flush=True)


def ours(model: Analyzer, reviews: Reasons) -> tuple[float, ...]:
    """Return the complaints found and the others flagged, and then the issues' three scores."""
    analysis = analyze(model, pd.DataFrame({"text": reviews.texts}), text_column="text")
    report = analysis.as_report().to_dict()
    complaining = {number - 1 for number in report["complaint_rows"]}
    issues = [[number - 1 for number in issue["rows"]] for issue in report["issues"]]
    return *found_and_flagged(reviews.reasons, complaining), *issue_scores(reviews.reasons, issues)


def bertopic(reviews: Reasons) -> tuple[float, ...]:
    """Return the issues' three scores for BERTopic with its defaults, which fix no seed."""
    from bertopic import BERTopic

    rows = defaultdict(list)
    for number, topic in enumerate(BERTopic().fit_transform(reviews.texts)[0]):
        rows[topic].append(number)
    return issue_scores(reviews.reasons, [rows[topic] for topic in sorted(rows) if topic >= 0])


def table(scores: dict[str, tuple[float, ...]]) -> None:
    for name, figures in scores.items():
        row(name, *figures)
    row("Mean", *np.nanmean(list(scores.values()), axis=0))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of data sets")
    parser.add_argument("--model", default="any-aspect")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--validation", action="store_true", help="the sets to choose on")
    only.add_argument("--bertopic", action="store_true", help="needs `pip install bertopic`")
    only.add_argument("--languages", action="store_true", help="M-ABSA, English and translated")
    run = parser.parse_args()
    chosen = sets.validation_sets(run.data) if run.validation else sets.scored_sets(run.data)
    if run.bertopic:
        print("| Set | F1 | Complaints placed | Others placed |")
        table({name: bertopic(reviews) for name, reviews in chosen.items()})
        raise SystemExit
    print("| Set | Found | Others flagged | F1 | Complaints placed | Others placed |")
    model = Analyzer.from_pretrained(run.model)
    if run.languages:
        multilingual = Analyzer.from_pretrained("any-aspect-multilingual")
        for language, reader in {"en": model, **dict.fromkeys(_LANGUAGES, multilingual)}.items():
            row(
                language, *ours(reader, sets.translated_sets(run.data, language, _TRANSLATED_TEXTS))
            )
    else:
        table({name: ours(model, reviews) for name, reviews in chosen.items()})
