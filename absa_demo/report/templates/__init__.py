"""The report's Jinja templates, which the page shares. Jinja escapes users' text."""

from functools import cache
from pathlib import Path

import jinja2

from absa_demo.report import wording
from absa_demo.text.wording import counted

FOLDER = Path(__file__).parent


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(FOLDER),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.globals |= {"say": wording, "counted": counted}
    made.filters |= {"percent": wording.percent, "number": "{:,}".format}
    return made
