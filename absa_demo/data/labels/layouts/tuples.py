"""Lines such as `The pie was dry .####[['pie', 'food quality', 'negative', 'dry']]`."""

from typing import Any

from absa_demo.data.files.delimited import unquote
from absa_demo.data.files.source import Source
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.lists import add_labels
from absa_demo.data.labels.raw import RawText, good_lines
from absa_demo.data.labels.table import Roles, parse_list

_MARK = "####"
_FORM = f"a text, then {_MARK}, then a list such as [['food', 'positive']]"


def _split(line: str) -> tuple[str, list[Any] | None]:
    """Return a line's text, and its list if it has one. A spreadsheet quotes the whole line."""
    text, mark, labels = unquote(line.strip()).rpartition(_MARK)
    return text.strip(), parse_list(" ".join(labels.split())) if mark else None


def fits(line: str) -> bool:
    return _split(line)[1] is not None


def read(source: Source, choices: LabelChoices, notes: list[str]) -> tuple[list[RawText], Roles]:
    lines = {number: _split(line) for number, line in good_lines(source, fits, _FORM, notes)}
    texts = [RawText(str(number), text) for number, (text, _) in lines.items()]
    return texts, add_labels(
        source.name, texts, [items or [] for _, items in lines.values()], choices
    )
