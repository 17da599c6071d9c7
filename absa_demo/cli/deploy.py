"""Upload the bundled models, and create a Space that serves them."""

from argparse import ArgumentParser, Namespace

from absa_demo.cli.output import note
from absa_demo.server.deploy import ZERO_GPU, create_space, plan_deployment


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("space_id", metavar="SPACE_ID")
    parser.add_argument("--private", action="store_true", help="the Space and its models")
    parser.add_argument("--hardware", default=ZERO_GPU, help="of a new Space; default: %(default)s")
    parser.add_argument("--prefix", default="", help="to put before each model's name")
    parser.add_argument("--dry-run", action="store_true", help="show what would be uploaded")


def run(arguments: Namespace) -> None:
    uploads = plan_deployment(arguments.space_id, arguments.hardware, arguments.prefix)
    if not arguments.dry_run:
        create_space(uploads[-1], arguments.private)
    for upload in uploads:
        if arguments.dry_run:
            print(f"Would upload {upload.describe()}")
        else:
            note(f"Uploading {upload.describe()}")
            print(upload.send(arguments.private))
    if arguments.private:
        note("The Space needs a secret HF_TOKEN, with read access, to load its private models.")
