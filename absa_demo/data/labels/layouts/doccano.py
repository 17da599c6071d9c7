"""doccano's exports, and other tables with a column that lists each text's labels."""

from typing import Any

from absa_demo.data.files.column_names import (
    name_words,
)
from absa_demo.data.labels.choices import LABELS
from absa_demo.data.labels.codes import is_polarity_word, split_pair
from absa_demo.data.labels.lists import add_labels, fields_of, name_of, split_names
from absa_demo.data.labels.raw import RawText, merge_copies, skip_broken
from absa_demo.data.labels.table import Guess, LabelTable, Roles, having, parse_list

NEEDS = 'a column that lists labels, such as ["food#positive", "service#negative"]'

_LABEL_WORDS = frozenset("label labels entities cats annotation annotations".split())


def guess(table: LabelTable, insist: bool) -> Guess:
    listing, named = [], []
    for name in table.candidates(LABELS):
        cells, is_named = table.sample(name), not _LABEL_WORDS.isdisjoint(name_words(name))
        if sum(_lists_labels(cell, is_named or insist) for cell in cells) > 0.6 * len(cells):
            listing.append(name)
        elif is_named and (insist or any(map(parse_list, cells))):
            named.append(name)  # it lacks aspects or polarities, which the refusal will say
    return Guess(dict.fromkeys(listing or named, LABELS), is_sure=bool(listing))


def _lists_labels(cell: Any, is_named: bool) -> bool:
    if (items := parse_list(cell)) is not None:
        return any(map(_is_label, items[:20]))
    # A title such as "Food good" has the same words, so there a label needs a mark between them.
    text = str(cell)[:1000]
    labels = split_names(text) if is_named or "#" in text or ":" in text else []
    return bool(labels) and all(all(label) and not is_polarity_word(label[0]) for label in labels)


def _is_label(item: Any) -> bool:
    if (name := name_of(item)) is not None:
        return all(split_pair(name))
    values = fields_of(item).values()
    return len(values) > 1 and any(map(is_polarity_word, values))


def read(table: LabelTable, roles: Roles) -> list[RawText]:
    """Read the lists, and add the roles of their fields, if they have any, to `roles`."""
    texts = [RawText(str(row), text) for row, text in enumerate(table.texts, 1)]
    broken = []
    for name in having(roles, LABELS):
        lists = []
        for raw, cell, typed in zip(texts, table.frame[name], table.cells(name), strict=True):
            if (items := parse_list(cell)) is None:
                if typed.lstrip().startswith("["):
                    broken.append(f"Row {raw.id}")
                    raw.left_out = "a broken list"
                else:
                    raw.labels += split_names(typed)
            lists.append(items or [])
        fields = add_labels(table.name, texts, lists, table.choices)
        roles.update({key: role for key, role in fields.items() if key not in table.frame})
    skip_broken(table.name, broken, len(texts), "a broken list of labels", table.notes)
    return merge_copies(raw for raw in texts if raw.text.strip() or raw.labels)
