"""All the page's HTML comes from Jinja templates, which escape users' text."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from absa_demo.checkpoint.locate import model_title
from absa_demo.report.cards import ENVIRONMENT, TEMPLATES
from absa_demo.text.names import plain_names
from absa_demo.ui.shared.highlight import weighted_pieces
from absa_demo.ui.shared.options import aspect_options, pairs, polarity_options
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
    """Return the report's environment, with the page's templates and helpers added."""
    loader = jinja2.FileSystemLoader([Path(__file__).parents[1], TEMPLATES])
    made = ENVIRONMENT.overlay(loader=loader)
    helpers: list[Any] = [action, download, colour, labelled, plain_names, weighted_pieces]
    helpers += [aspect_options, pairs, polarity_options]
    made.globals = ENVIRONMENT.globals | {helper.__name__: helper for helper in helpers}
    made.filters = ENVIRONMENT.filters | {
        "shortened": shortened,
        "model_title": model_title,
        "zip": zip,
    }
    return made
