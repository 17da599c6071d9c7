"""Find the sentences of a file that say what a query says, in any words."""

from argparse import ArgumentParser, Namespace

from absa_demo.analysis.analyze import loader
from absa_demo.analysis.run import Run
from absa_demo.cli.options import MODEL_HELP, add_device_and_json, chosen_reader, positive_integer
from absa_demo.cli.output import note, print_json, print_table, printable
from absa_demo.cli.reviews import (
    add_filter_options,
    add_reading_options,
    chosen_filter,
    filtered,
    open_file,
)
from absa_demo.corpus.corpus import Passage
from absa_demo.issues.search import tidy_query
from absa_demo.report import wording
from absa_demo.report.cards import timeline


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help="such as 'waiting on hold'")
    add_reading_options(parser, required=True)
    top = "the number of sentences to print; --json prints all"
    parser.add_argument("--top", type=positive_integer, default=20, metavar="N", help=top)
    parser.add_argument("--model", help=f"{MODEL_HELP}; default: one that reads the language")
    add_device_and_json(parser)
    add_filter_options(parser)


def run(arguments: Namespace) -> None:
    query, chosen = tidy_query(arguments.query), chosen_filter(arguments)
    reviews, load = open_file(arguments), loader(arguments.device)
    model = chosen_reader(arguments, reviews.sample)
    analysis = filtered(Run(load(model), reviews, load=load).finish(progress=True), chosen)
    if not analysis.issue_model:
        note(f"Only the query's own words are looked for. {analysis.reading.obstacle}")
    found = analysis.search(query)
    if arguments.json:
        print_json(found.to_dict())
        return
    print(printable(wording.search_result(found)))
    closest = found.passages(limit=arguments.top)
    near = [(each.row, each.text) for each in found.borderline]
    _print_passages([each for each in closest if (each.row, each.text) not in near])
    if found.borderline:
        print("\nBorderline, whether counted or not:")
        _print_passages(found.borderline)
    if found.reviews and (periods := timeline(found.findings, query)):
        print("\nOver time:")
        print_table([(p.label, f"{p.hits:,} of {p.reviews:,}") for p in periods], indent="  ")


def _print_passages(passages: list[Passage]) -> None:
    print_table([(f"review {each.row + 1:,}", each.quote) for each in passages], indent="  ")
