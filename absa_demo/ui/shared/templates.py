"""All the page's HTML comes from Jinja templates, which escape users' text."""

import json
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from absa_demo.checkpoint.locate import model_title
from absa_demo.report.cards import ENVIRONMENT, TEMPLATES
from absa_demo.schema import ModelInfo
from absa_demo.text.names import by_entity, entity_name, plain_names
from absa_demo.ui.shared.palette import colour, labelled, weighted_pieces

Option = tuple[str, str]  # of the `select` macro: a label and a value
Options = list[Option | tuple[str, list[Option]]]  # some may be in labelled groups


def render(template: str, /, **values: Any) -> Markup:
    """Fill a template, such as "train/scores.html", or one macro of it: "layout.html#footer"."""
    path, _, macro = template.partition("#")
    found = _environment().get_template(path)
    html = getattr(found.module, macro)(**values) if macro else found.render(values)
    return Markup(html.encode(errors="replace").decode().strip())  # JSON has no lone surrogates


def macros(template: str) -> Any:
    """Return a template's macros. Cards call these for every count, where `render` is too slow."""
    return _environment().get_template(template).module


def action(name: str, /, **fields: Any) -> Markup:
    """Return the attributes of a button, a field or a form that calls an action."""
    return Markup('data-action="{}" data-fields="{}"').format(name, json.dumps(fields))


def download(name: str, /, **fields: Any) -> Markup:
    """Return the attributes of a button that has a file written, and saves it."""
    return action(name, **fields) + Markup(" data-download")


def pairs(values: Iterable[str]) -> list[Option]:
    """Label each value with itself."""
    return [(value, value) for value in values]


def polarity_options(info: ModelInfo) -> list[Option]:
    return [(labelled(polarity, info.side(polarity)), polarity) for polarity in info.polarities]


def aspect_options(models: Iterable[Sequence[str]], entities: bool = True) -> Options:
    """List the models' aspects. Many are grouped by entity, and `entities` offers each whole."""
    models = list(models)
    names = plain_names(list(dict.fromkeys(aspect for aspects in models for aspect in aspects)))
    loose: dict[str, None] = {}
    grouped: dict[str, set[str]] = {}
    for aspects in models:
        for entity, members in (groups := by_entity(aspects)).items():
            grouped.setdefault(entity, set()).update(members)
        loose |= dict.fromkeys(() if groups else aspects)
    options: Options = [(names[aspect], aspect) for aspect in loose]
    for entity in sorted(grouped, key=entity_name):
        whole = [(f"{entity_name(entity)} (all)", entity)] * entities
        options.append(
            (entity_name(entity), whole + sorted((names[a], a) for a in grouped[entity]))
        )
    return options


@cache
def _environment() -> jinja2.Environment:
    """Return the report's environment, with the page's templates and helpers added."""
    loader = jinja2.FileSystemLoader([Path(__file__).parents[1], TEMPLATES])
    made = ENVIRONMENT.overlay(loader=loader)
    helpers: list[Any] = [action, download, colour, labelled, plain_names, weighted_pieces]
    helpers += [aspect_options, pairs, polarity_options]
    made.globals = ENVIRONMENT.globals | {helper.__name__: helper for helper in helpers}
    made.filters = ENVIRONMENT.filters | {"model_title": model_title, "zip": zip}
    return made
