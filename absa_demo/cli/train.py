"""Train a model on labelled files. Ctrl-C stops early and keeps the best model so far."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa_demo.cli.labels import add_label_options, label_choices, print_scores
from absa_demo.cli.options import MODEL_HELP, add_device_and_json, positive_integer
from absa_demo.cli.output import note, print_table
from absa_demo.models.presets import PRESET_NAMES
from absa_demo.training.options import TrainingOptions
from absa_demo.training.train import load_start, prepare_split, train_and_score


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--test", type=Path, metavar="FILE", help="labelled texts to score on")
    parser.add_argument("--preset", choices=PRESET_NAMES, default="small")
    parser.add_argument("--epochs", type=positive_integer, help="default: to suit the data")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--vectors", default="auto", help="auto, multilingual, none or a GloVe file"
    )
    parser.add_argument("--base", metavar="HUB_ID", help="the encoder preset's transformer")
    parser.add_argument("--start-from", metavar="MODEL", help=f"continue from {MODEL_HELP}")
    keep = "only correct the --start-from model, which keeps all its aspects"
    parser.add_argument("--keep-aspects", action="store_true", help=keep)
    parser.add_argument("--dry-run", action="store_true", help="show what was read, and stop")
    add_label_options(parser)
    add_device_and_json(parser)


def run(arguments: Namespace) -> None:
    choices = label_choices(arguments)
    options = TrainingOptions(
        preset=arguments.preset,
        epochs=arguments.epochs,
        seed=arguments.seed,
        vectors=arguments.vectors,
        base=arguments.base,
        start_from=load_start(arguments.start_from),
        keep_aspects=arguments.keep_aspects,
        device=arguments.device,
    )
    if arguments.dry_run:
        prepare_split(arguments.files, arguments.test, choices, options, progress=True)
        return
    _, evaluation = train_and_score(
        arguments.files,
        arguments.output,
        options,
        test=arguments.test,
        choices=choices,
        progress=True,
    )
    note(f"Saved to {arguments.output}.")
    print_scores(evaluation.scores, arguments.json)
    if not arguments.json:
        print("\nWorst mistakes:")
        print_table(
            (
                m.aspect,
                f"labelled {m.gold or 'absent'}",
                f"predicted {m.predicted or 'absent'}",
                m.text[:100],
            )
            for m in evaluation.mistakes[:5]
        )
