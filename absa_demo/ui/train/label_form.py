"""How labelled files were read: each guess, a way to overrule it, and a few examples."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from absa_demo.data.labels import guesses
from absa_demo.data.labels.choices import (
    ASPECT,
    GUESS_ALL,
    LABELS,
    LAYOUTS,
    POLARITY,
    SIDES,
    SPLIT,
    TEXT,
)
from absa_demo.data.labels.codes import ABSENT, MAX_CODES
from absa_demo.data.labels.guesses import first_examples
from absa_demo.data.labels.reading import Labels
from absa_demo.data.labels.table import having
from absa_demo.server.labelled import LabelledData
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.templates import render

Use = Literal["train", "score"]  # what the files are for


def label_form(labels: Labels, use: Use) -> str:
    layouts = {file.layout for file in labels.used} - {"semeval"}
    columns = guesses.column_roles(labels)
    roles = {*columns.values(), *(role for layout in layouts for role in _roles_in(layout))}
    is_changed = labels.choices != GUESS_ALL
    return render(
        "train/label_form.html",
        use=use,
        labels=labels,
        is_changed=is_changed,
        is_unlabelled=not is_changed and all(file.is_unlabelled for file in labels.files),
        has_layout=bool(layouts or labels.choices.layout),
        layout=labels.choices.layout or (next(iter(layouts)) if len(layouts) == 1 else ""),
        level=next((file.texts[0].level for file in labels.used if file.texts), None),
        columns=columns,
        roles=roles if columns else (),
        codes=[(code, _meanings(code)) for code in guesses.open_codes(labels)[:MAX_CODES]],
        must_confirm=not labels.problem and any(file.unconfirmed for file in labels.used),
        sides=list(guesses.open_sides(labels).items())[:MAX_CODES],
        side_names={side: name for name, side in SIDES.items()},
        layouts=LAYOUTS,
        having=having,
        first_examples=first_examples,
    )


def _roles_in(layout: str | None) -> tuple[str, ...]:
    """Return the roles that columns can have in a layout. With no layout, they can have any."""
    if layout == "tuples":
        return ASPECT, POLARITY
    own = {"long": (ASPECT, POLARITY), None: (ASPECT, POLARITY, LABELS)}.get(layout, (LABELS,))
    return TEXT, SPLIT, *own


def _meanings(code: guesses.Code) -> list[tuple[str, str]]:
    names = dict.fromkeys([*guesses.USUAL_POLARITIES, code.meaning, code.name])
    return [("not mentioned", ABSENT), *((name, name) for name in names if name != ABSENT)]


def _open(visitor: Visitor, use: Use) -> tuple[LabelledData, Labels]:
    data = visitor.training_data if use == "train" else visitor.scoring
    return data, data.labels()


def set_label_layout(visitor: Visitor, use: Use, layout: str) -> None:
    data, labels = _open(visitor, use)
    # The columns' roles depend on the layout, so they are guessed again.
    data.choose(replace(labels.choices, layout=layout or None, columns={}))


def set_label_level(visitor: Visitor, use: Use, level: str) -> None:
    data, labels = _open(visitor, use)
    data.choose(replace(labels.choices, level=level))


def set_file_role(visitor: Visitor, use: Use, file: str, role: str) -> None:
    data, labels = _open(visitor, use)
    roles = {each.name: role if each.name == file else each.role for each in labels.files}
    data.choose(replace(labels.choices, files=roles))


def set_label_column(visitor: Visitor, use: Use, role: str, column: str) -> None:
    """Give a role to one column alone or, if `column` is empty, to none."""
    data, labels = _open(visitor, use)
    data.choose(guesses.with_columns(labels, role, [column]))


def tick_label_column(visitor: Visitor, use: Use, role: str, column: str, is_on: bool) -> None:
    """Add or remove a column, for a role that several can have."""
    data, labels = _open(visitor, use)
    others = [name for name in having(guesses.column_roles(labels), role) if name != column]
    data.choose(guesses.with_columns(labels, role, others + [column] * is_on))


def set_code(
    visitor: Visitor, use: Use, code: str, meaning: Annotated[str, Field(max_length=200)]
) -> None:
    data, labels = _open(visitor, use)
    data.choose(replace(labels.choices, codes={**labels.choices.codes, code: meaning}))


def confirm_codes(visitor: Visitor, use: Use) -> None:
    data, labels = _open(visitor, use)
    data.choose(guesses.with_codes_confirmed(labels))


def set_polarity_side(visitor: Visitor, use: Use, polarity: str, side: str) -> None:
    data, labels = _open(visitor, use)
    data.choose(replace(labels.choices, sides={**labels.choices.sides, polarity: side}))


def guess_labels_again(visitor: Visitor, use: Use) -> None:
    _open(visitor, use)[0].choose(GUESS_ALL)


LABEL_ACTIONS = (
    set_label_layout,
    set_label_level,
    set_file_role,
    set_label_column,
    tick_label_column,
    set_code,
    confirm_codes,
    set_polarity_side,
    guess_labels_again,
)
