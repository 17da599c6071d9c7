"""What each command does: read the options, call the library, print."""

import math
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

import pandas as pd
from tqdm.auto import tqdm

from absa_demo.analysis.explain import evidence
from absa_demo.analysis.metrics import HEADLINE, percent
from absa_demo.analysis.summary import Summary, describe_account
from absa_demo.analysis.words import WordFilter, WordIndex, rank_words
from absa_demo.cli.output import note, print_json, print_table, printable
from absa_demo.data.columns import Columns
from absa_demo.data.export import require_exportable, write_table
from absa_demo.data.labelled import read_labelled
from absa_demo.data.reviews import Reviews, prepare_reviews, settle_columns
from absa_demo.data.sample import SAMPLE_NAME, sample_reviews
from absa_demo.data.tables import Table, read_table
from absa_demo.engine import evaluation
from absa_demo.engine.analyzer import Analyzer, require_text
from absa_demo.engine.bulk import Run, predict_rows, with_results
from absa_demo.engine.checkpoint import require_replaceable
from absa_demo.engine.deploy import plan_deployment
from absa_demo.engine.splitting import split_data
from absa_demo.engine.terminal import terminal_watcher
from absa_demo.engine.training import Options, run_training
from absa_demo.schema import InputError, Prediction


def serve(arguments: Namespace) -> None:
    """Start the page."""
    from absa_demo.ui.server import launch  # gradio takes seconds to import

    launch(arguments.model, arguments.host, arguments.port, arguments.device)


def _load(arguments: Namespace) -> Analyzer:
    return Analyzer.from_pretrained(arguments.model, device=arguments.device)


def _read_reviews(arguments: Namespace) -> Reviews:
    is_sample = str(arguments.file) == SAMPLE_NAME and not arguments.file.exists()
    table = sample_reviews() if is_sample else read_table(arguments.file)
    chosen = {r: getattr(arguments, f"{r}_column") for r in ("text", "date", "rating", "group")}
    reviews = prepare_reviews(table, settle_columns(table, **chosen), arguments.date_order)
    used = (f"{role}: {name}" for role, name in vars(reviews.columns).items() if name)
    note(f"Columns. {'; '.join(used)}.", describe_account(reviews.rows), *reviews.notes)
    if reviews.ambiguous_date:
        note(f"{reviews.date_question} Settle it with --date-order day-first or month-first.")
    return reviews


def _typed_reviews(texts: list[str]) -> Reviews:
    for number, text in enumerate(texts, 1):
        require_text(text, f"Text {number}")
    table = Table("the texts", pd.DataFrame({"text": texts}, dtype=object))
    return prepare_reviews(table, Columns("text"))


def predict(arguments: Namespace) -> None:
    """Analyze texts, or a file of reviews."""
    if bool(arguments.texts) == bool(arguments.file):
        raise InputError('Give either texts, as in predict "Great pizza.", or --file.')
    if arguments.output:
        require_exportable(arguments.output, source=arguments.file)
    analyzer = _load(arguments)
    reviews = _read_reviews(arguments) if arguments.file else _typed_reviews(arguments.texts)
    if arguments.json or not (arguments.file or arguments.output):
        texts = reviews.rows["text"].tolist()
        predictions: Iterable[Prediction] = predict_rows(analyzer, texts, arguments.threshold)
        if arguments.file:
            predictions = tqdm(predictions, total=len(texts), unit=" reviews")
        for prediction in predictions:
            if arguments.json:
                print_json(prediction.to_dict())
            else:
                _print_verdict(prediction)
        if not arguments.output:
            return
    run = Run(analyzer, reviews, arguments.threshold).complete(progress=bool(arguments.file))
    note(*run.notes())
    corpus = run.corpus()
    if arguments.output:
        write_table(with_results(reviews.table.frame, corpus), arguments.output)
        note(f"Wrote {arguments.output}.")
    else:
        note("For each row's result, add --output results.csv or --json.")
    if arguments.file and not arguments.json:
        _print_summary(Summary(corpus))


def _number(value: float, style: str) -> str:
    return "n/a" if math.isnan(value) else format(value, style)


def _print_verdict(prediction: Prediction) -> None:
    print(printable(prediction.text))
    rows = [
        (
            result.aspect,
            result.polarity,
            _number(result.probability, ".2f"),
            ", ".join(evidence(result)),
        )
        for result in prediction.detected
    ]
    print_table(rows or [("no aspect detected",)], indent="  ")
    note(*prediction.notes)


def _print_summary(summary: Summary) -> None:
    rows = [
        (
            row["aspect"],
            *(_number(row[name], ".0f") for name in ("reviews", "praise", "complaint")),
            _number(row["net"], "+.2f"),
            " to ".join({_number(row[end], "+.2f"): None for end in ("low", "high")}),
        )
        for row in summary.aspects().to_dict("records")
    ]
    print_table([("aspect", "reviews", "praise", "complaint", "net", "95% interval"), *rows])


def words(arguments: Namespace) -> None:
    """List the words that a model attends to in a file of reviews."""
    if arguments.output:
        require_exportable(arguments.output, source=arguments.file)
    analyzer = _load(arguments)
    chosen = WordFilter(
        aspect=arguments.aspect and analyzer.info.find_aspect(arguments.aspect),
        attention=arguments.attention,
        polarity=arguments.polarity and analyzer.info.find_polarity(arguments.polarity),
        min_count=arguments.min_count,
        max_count=arguments.max_count,
        stop_words=arguments.stop_words,
        unseen_only=arguments.unseen,
    )
    run = Run(analyzer, _read_reviews(arguments)).complete(progress=True)
    note(*run.notes())
    ranked = rank_words(WordIndex(run.corpus()).table(chosen), arguments.rank, arguments.top)
    if arguments.output:
        write_table(ranked, arguments.output)
    records = ranked.to_dict("records")
    if arguments.json:
        print_json(records)
    else:
        rows = [(r["word"], r["count"], f"{r['weight']:.3f}", f"{r['score']:.3f}") for r in records]
        print_table([("word", "count", "weight", "score"), *rows])


def evaluate(arguments: Namespace) -> None:
    """Score a model on a labelled file."""
    analyzer, labelled = _load(arguments), read_labelled(arguments.file, codes=arguments.codes)
    note(*labelled.account())
    scores = evaluation.evaluate(analyzer, labelled.examples, threshold=arguments.threshold)
    (print_json if arguments.json else _print_scores)(scores)


def _print_scores(scores: dict[str, Any]) -> None:
    print_table((title, percent(scores[metric])) for metric, title in HEADLINE.items())
    print()
    metrics = ("detection_f1", "polarity_accuracy", "pair_f1")
    rows = [
        (aspect, details["labels"], *(percent(details[metric]) for metric in metrics))
        for aspect, details in scores["aspects"].items()
    ]
    print_table([("Aspect", "Labels", *(HEADLINE[metric] for metric in metrics)), *rows])


def train(arguments: Namespace) -> None:
    """Train a model on labelled files. Ctrl-C stops early and keeps the best model so far."""
    require_replaceable(arguments.output)
    start = arguments.start_from and Analyzer.from_pretrained(arguments.start_from, device="cpu")
    options = Options(
        arguments.preset,
        arguments.epochs,
        arguments.seed,
        arguments.vectors,
        start.checkpoint if start else None,
        arguments.device,
    )
    split = split_data(
        read_labelled(*arguments.files, codes=arguments.codes),
        read_labelled(arguments.test, codes=arguments.codes) if arguments.test else None,
    )
    with terminal_watcher(split) as watch:
        checkpoint, outcome = run_training(split, options, watch)
    Analyzer(checkpoint, arguments.output.name, "cpu").save_pretrained(arguments.output)
    note(f"Saved to {arguments.output}. {split.scored_on}")
    (print_json if arguments.json else _print_scores)(outcome.scores)
    if not arguments.json:
        print("\nWorst mistakes:")
        print_table(
            (
                m.aspect,
                f"labelled {m.gold or 'absent'}",
                f"predicted {m.predicted or 'absent'}",
                m.prediction.text[:100],
            )
            for m in outcome.mistakes[:5]
        )


def push(arguments: Namespace) -> None:
    """Upload a checkpoint to the Hugging Face Hub."""
    analyzer = Analyzer.from_pretrained(arguments.model, device="cpu")
    print(analyzer.push_to_hub(arguments.repo_id, private=arguments.private))


def deploy(arguments: Namespace) -> None:
    """Upload the bundled models, and create a Space that serves them."""
    for upload in plan_deployment(arguments.space_id, arguments.hardware):
        if arguments.dry_run:
            print(f"Would upload {upload.describe()}")
        else:
            note(f"Uploading {upload.describe()}")
            print(upload.send(arguments.private))
    if arguments.private:
        note("The Space needs a secret HF_TOKEN, with read access, to load its private models.")
