"""How a model did on labelled texts: shown after a training, and in the Models tab."""

from collections.abc import Mapping

from absa_demo.checkpoint.card import HEADLINE, percent
from absa_demo.checkpoint.locate import model_title
from absa_demo.evaluation.evaluate import Evaluation
from absa_demo.evaluation.metrics import MAIN_METRICS
from absa_demo.ui.shared.templates import render


def score_rows(found: Mapping[str, Mapping[str, float | None]]) -> list[list[str]]:
    """Return a row for each named set of scores, in the order of HEADLINE."""
    return [
        [name, *(percent(own.get(metric)) for metric in HEADLINE)] for name, own in found.items()
    ]


def scores(evaluations: Mapping[str, Evaluation], remark: str, is_invented: bool = False) -> str:
    """Show the first model in detail, and any other beside it in the first table."""
    (model, first), *_ = evaluations.items()
    # Matching a language model's labels of its own inventions is not accuracy.
    accuracy = "agreement" if is_invented else "accuracy"
    titles = {metric: title.replace("accuracy", accuracy) for metric, title in HEADLINE.items()}
    aspects = sorted(first.scores["aspects"].items(), key=lambda item: -item[1]["labels"])
    counts = {
        (cell["gold"], cell["predicted"]): cell["count"] for cell in first.scores["confusion"]
    }
    answers = [*sorted({name for pair in counts for name in pair if name}, reverse=True), None]
    return render(
        "train/scores.html",
        model=model_title(model),
        first=first,
        remark=remark,
        accuracy=accuracy,
        titles=list(titles.values()),
        rows=score_rows({model_title(name): e.headline for name, e in evaluations.items()}),
        aspect_titles=[titles[metric] for metric in MAIN_METRICS],
        aspects={
            a: [f"{s['labels']:,}", *(percent(s[m]) for m in MAIN_METRICS)] for a, s in aspects
        },
        confusion={gold: [counts.get((gold, said), 0) for said in answers] for gold in answers},
    )
