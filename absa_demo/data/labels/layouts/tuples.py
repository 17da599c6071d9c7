"""Lines such as `The pie was dry .####[['pie', 'food quality', 'negative', 'dry']]`."""

import re

from absa_demo.data.files.source import Source, require_table_size
from absa_demo.data.labels.choices import LabelChoices
from absa_demo.data.labels.lists import add_labels
from absa_demo.data.labels.raw import RawText
from absa_demo.data.labels.table import Roles, parse_list
from absa_demo.schema import InputError

_MARK = "####"


def fits(line: str) -> bool:
    _, mark, labels = line.rpartition(_MARK)
    return bool(mark and re.match(r"\s*[\[(]", labels) and labels.rstrip().endswith(("]", ")")))


def read(source: Source, choices: LabelChoices) -> tuple[list[RawText], Roles]:
    texts, lists = [], []
    for number, line in enumerate(source.lines(), 1):
        if not line.strip():
            continue
        text, mark, labels = line.rpartition(_MARK)
        items = parse_list(labels) if mark else None
        if items is None:
            raise InputError(
                f"Line {number} of {source.name} is not a text, then {_MARK}, then a list such as "
                f"[['food', 'positive']]. It ends: {line.strip()[-80:]}"
            )
        require_table_size(source.name, number, 1)
        texts.append(RawText(str(number), text.strip()))
        lists.append(items)
    return texts, add_labels(source.name, texts, lists, choices)
