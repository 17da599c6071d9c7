"""All the page's HTML comes from Jinja templates, which escape users' text."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from absa_demo import report
from absa_demo.data.reviews.rows import counted
from absa_demo.report import wording
from absa_demo.report.wording import percent
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.highlight import weighted_pieces
from absa_demo.ui.shared.model_titles import model_title
from absa_demo.ui.shared.palette import colour, labelled


def render(template: str, /, **values: Any) -> Markup:
    """Fill a template, whose name is its path under `ui/`."""
    html = _environment().get_template(template).render(values)
    return Markup(html.encode(errors="replace").decode().strip())  # JSON has no lone surrogates


def macros(template: str) -> Any:
    """Return a template's macros, for Python to call."""
    return _environment().get_template(template).module


def action(name: str, /, **fields: Any) -> Markup:
    """Return the attributes of a button, a field or a form that calls an action."""
    return Markup('data-action="{}" data-fields="{}"').format(name, json.dumps(fields))


def download(name: str, /, **fields: Any) -> Markup:
    """Return the attributes of a button that has a file written, and saves it."""
    return action(name, **fields) + Markup(" data-download")


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else text[: limit - 1] + "…"


@cache
def _environment() -> jinja2.Environment:
    reports = jinja2.FileSystemLoader(Path(report.__file__).with_name("templates"))
    own = jinja2.FileSystemLoader(Path(__file__).parents[1])
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([own, jinja2.PrefixLoader({"report": reports}), reports]),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    helpers = action, download, counted, colour, labelled, plain_names, weighted_pieces
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.filters |= {each.__name__: each for each in (percent, shortened, model_title)}
    environment.filters |= {"number": "{:,}".format, "zip": zip}
    environment.globals["say"] = wording
    return environment
