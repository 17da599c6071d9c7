"""Start the page."""

from argparse import ArgumentParser, Namespace

from absa_demo.cli.options import DEVICE_HELP, MODEL_HELP, positive_integer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--model", action="append", help=f"{MODEL_HELP}; repeatable")
    parser.add_argument("--host", help="default: 127.0.0.1")
    parser.add_argument(
        "--port", type=positive_integer, help="default: the first free one from 7860"
    )
    parser.add_argument("--device", help=DEVICE_HELP)


def run(arguments: Namespace) -> None:
    from absa_demo.ui.server import launch  # gradio takes seconds to import

    launch(arguments.model, arguments.host, arguments.port, arguments.device)
