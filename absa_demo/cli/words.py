"""List the words that a model attends to in a file or folder of reviews."""

from argparse import ArgumentParser, Namespace

from absa_demo.analysis.pipeline import Outputs
from absa_demo.analysis.predictions import require_detection
from absa_demo.analysis.words import RANKS, WordFilter, rank_words, weigh
from absa_demo.cli.options import add_model_options, positive_integer
from absa_demo.cli.output import print_json, print_table
from absa_demo.cli.reviews import add_file_options, checked_loader, open_with_model, run_pipeline
from absa_demo.data.files.export import write_table
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import MAIN_ATTENTIONS


def add_options(parser: ArgumentParser) -> None:
    add_file_options(parser, required=True)
    parser.add_argument("--aspect", help="default: all together")
    parser.add_argument("--attention", choices=MAIN_ATTENTIONS, default="aspect")
    parser.add_argument("--polarity", help="count only the sentences with this polarity")
    ranks = "mean weight times log count, alone, or times rarity in the language"
    parser.add_argument("--rank", choices=RANKS, default="significant", help=ranks)
    parser.add_argument("--merge", action="store_true", help="merge plurals and misspellings")
    parser.add_argument("--min-count", type=positive_integer, default=1, metavar="N")
    parser.add_argument("--max-count", type=positive_integer, metavar="N")
    parser.add_argument("--top", type=positive_integer, default=20, metavar="N")
    parser.add_argument("--stop-words", action="store_true", help="keep them, and punctuation")
    parser.add_argument("--unseen", action="store_true", help="only words never seen in training")
    add_model_options(parser)


def run(arguments: Namespace) -> None:
    chosen = WordFilter(
        aspect=arguments.aspect,
        attention=arguments.attention,
        polarity=arguments.polarity,
        min_count=arguments.min_count,
        max_count=arguments.max_count,
        stop_words=arguments.stop_words,
        unseen_only=arguments.unseen,
        merge=arguments.merge,
    )

    def check(analyzer: Analyzer) -> None:
        require_detection(analyzer)
        chosen.checked(analyzer.info)

    load = checked_loader(arguments)
    reviews, analyzer = open_with_model(arguments, load, prefer_small=True, check=check)
    totals = run_pipeline(arguments, analyzer, Outputs(words=chosen), reviews).words
    assert totals is not None  # a stream has at least one row
    ranked = rank_words(weigh(totals, chosen, analyzer.info), arguments.rank, arguments.top)
    if arguments.output:
        write_table(ranked, arguments.output)
    records = ranked.to_dict("records")
    if arguments.json:
        print_json(records)
    else:
        columns = [name for name in ranked.columns if name != "seen"]
        shown = [r | {name: f"{r[name]:.3f}" for name in ("weight", "score")} for r in records]
        print_table([columns, *([row[name] for name in columns] for row in shown)])
