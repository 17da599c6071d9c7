"""Upload a checkpoint to the Hugging Face Hub."""

from argparse import ArgumentParser, Namespace

from absa_demo.inference.analyzer import Analyzer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="DIR")
    parser.add_argument("repo_id", metavar="REPO_ID")
    parser.add_argument("--private", action="store_true")


def run(arguments: Namespace) -> None:
    analyzer = Analyzer.from_pretrained(arguments.model, device="cpu")
    print(analyzer.push_to_hub(arguments.repo_id, private=arguments.private))
