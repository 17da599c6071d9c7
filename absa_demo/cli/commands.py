"""The other commands. Each does the same: read the options, call the library, print."""

from argparse import Namespace
from typing import Any

from absa_demo.checkpoint.scores import HEADLINE, percent
from absa_demo.checkpoint.storage import require_replaceable
from absa_demo.cli.output import note, print_json, print_table
from absa_demo.data.labels.reading import read_labelled
from absa_demo.evaluation import evaluate as evaluation
from absa_demo.hosting.deploy import plan_deployment
from absa_demo.inference.analyzer import Analyzer
from absa_demo.training.splits import split_data
from absa_demo.training.terminal import terminal_watcher
from absa_demo.training.train import Options, run_training


def serve(arguments: Namespace) -> None:
    """Start the page."""
    from absa_demo.ui.server import launch  # gradio takes seconds to import

    launch(arguments.model, arguments.host, arguments.port, arguments.device)


def evaluate(arguments: Namespace) -> None:
    """Score a model on a labelled file."""
    analyzer = Analyzer.from_pretrained(arguments.model, device=arguments.device)
    labelled = read_labelled(arguments.file, codes=arguments.codes)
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
        arguments.base,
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
