"""Train a model on labelled files. Ctrl-C stops early and keeps the best model so far."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa_demo.checkpoint.storage import require_replaceable
from absa_demo.cli.labels import add_codes_option, print_scores
from absa_demo.cli.options import MODEL_HELP, add_device_and_json, positive_integer
from absa_demo.cli.output import note, print_json, print_table
from absa_demo.data.labels.reading import read_labelled
from absa_demo.inference.analyzer import Analyzer
from absa_demo.models.presets import PRESET_NAMES
from absa_demo.training.splits import split_data
from absa_demo.training.terminal import terminal_watcher
from absa_demo.training.train import Options, run_training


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
    add_codes_option(parser)
    add_device_and_json(parser)


def run(arguments: Namespace) -> None:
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
    (print_json if arguments.json else print_scores)(outcome.scores)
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
