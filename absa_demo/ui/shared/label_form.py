"""How labelled files were read: each guess, a way to overrule it, and a few examples."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from typing import Any

import gradio as gr

from absa_demo.data.labels import corrections
from absa_demo.data.labels.choices import (
    ASPECT,
    GUESS_ALL,
    IGNORE,
    LABELS,
    LAYOUTS,
    POLARITY,
    SIDES,
    SPLIT,
    TEST,
    TEXT,
    TRAINING,
    LabelChoices,
)
from absa_demo.data.labels.codes import ABSENT, MAX_CODES
from absa_demo.data.labels.description import first_examples
from absa_demo.data.labels.label_file import LabelFile
from absa_demo.data.labels.reading import Labels
from absa_demo.data.labels.table import having
from absa_demo.schema import Sides
from absa_demo.server.training.labelled import LabelledData
from absa_demo.server.visitor import Visitor
from absa_demo.ui.shared.events import Events, Updates
from absa_demo.ui.shared.markup import Html, badge, heading, tag
from absa_demo.ui.shared.widgets import html_block, shown

_GUESS = ""
_COLUMNS = {
    TEXT: "Text column",
    ASPECT: "Aspect column",
    POLARITY: "Polarity column",
    LABELS: "Columns with labels",
    SPLIT: "Train/test column",
}
_FILES = {TEST: "Test files", IGNORE: "Files to leave out"}
_USES = {TRAINING: "for training", TEST: "for testing", IGNORE: "left out"}
_LEVELS = [("Sentences", "sentence"), ("Whole reviews", "review")]
_SIDES = [("Good", "good"), ("Bad", "bad"), ("Neither", "neither")]
_TITLE, _TITLE_IF_UNLABELLED = "How the labels were read", "It does have labels? Say where"
_SIDES_HELP = "Summaries count a good polarity as praise, and a bad one as a complaint."
_CODES_HELP = "Merge one with another, or say that it means “not mentioned”."
_CONFIRM_HELP = "Tables differ, so check these guesses, above all the one for “not mentioned”."
_FILES_SHOWN, _LABELS_SHOWN, _TEXT_SHOWN = 6, 8, 200

_dropdown = partial(gr.Dropdown, min_width=150, interactive=True, filterable=False, visible=False)


class LabelForm:
    """Every control changes the workspace at once, and the view that holds the form redraws it."""

    def __init__(
        self, events: Events, data_of: Callable[[Visitor], LabelledData], trains: bool
    ) -> None:
        self._events, self._data_of, self._trains = events, data_of, trains
        with gr.Accordion(_TITLE, visible=False, elem_classes="label-form") as self._box:
            with gr.Row():
                self._layout = _dropdown(label="Layout", scale=2, min_width=260)
                self._level = _dropdown(_LEVELS, label="The texts are")
                self._files = {
                    role: _dropdown(label=label, multiselect=True, min_width=220)
                    for role, label in _FILES.items()
                }
            with gr.Row():
                self._columns = {
                    role: _dropdown(
                        label=label,
                        multiselect=role in (TEXT, LABELS),
                        scale=1 + (role == LABELS),
                        min_width=300 if role == LABELS else 160,
                    )
                    for role, label in _COLUMNS.items()
                }
            with gr.Row():
                with gr.Column(min_width=320) as self._codes_box:
                    self._codes_title = html_block()
                    with gr.Row():
                        self._codes = [_dropdown(min_width=170) for _ in range(MAX_CODES)]
                with gr.Column(min_width=320) as self._sides_box:
                    html_block(heading("Good or bad?", _SIDES_HELP))
                    with gr.Row():
                        self._sides = [_dropdown(_SIDES) for _ in range(MAX_CODES)]
            self._examples = html_block(elem_id="train-examples" if trains else "score-examples")
            self._confirm = gr.Button(
                "Confirm these meanings", variant="primary", elem_classes="fit"
            )
            self._reset = gr.Button("Undo my changes", size="md", elem_classes="fit")
        self.outputs: list[Any] = [self._box, self._layout, self._level, self._examples]
        self.outputs += [*self._files.values(), *self._columns.values(), self._confirm, self._reset]
        self.outputs += [self._codes_title, self._codes_box, *self._codes]
        self.outputs += [self._sides_box, *self._sides]
        self._bind()

    def _bind(self) -> None:
        self._on(self._layout, lambda labels, name: corrections.with_layout(labels, name or None))
        self._on(self._level, lambda labels, level: replace(labels.choices, level=level))
        for role, box in self._files.items():
            self._on(box, partial(_set_files, role))
        for role, box in self._columns.items():
            self._on(box, partial(_set_columns, role))
        for place, (code, side) in enumerate(zip(self._codes, self._sides, strict=True)):
            self._on(code, partial(_set_code, place))
            self._on(side, partial(_set_side, place))
        self._on(self._confirm, corrections.with_codes_confirmed)
        self._on(self._reset, lambda labels: GUESS_ALL)

    def _on(self, control: gr.Dropdown | gr.Button, correct: Callable[..., LabelChoices]) -> None:
        def correct_labels(visitor: Visitor, *value: Any) -> None:
            data = self._data_of(visitor)
            data.choose(correct(data.labels(), *value))

        if isinstance(control, gr.Button):
            self._events.on([control.click], correct_labels)
        else:
            self._events.on([control.input], correct_labels, [control])

    def hide(self) -> Updates:
        return {self._box: shown(False)}

    def draw(self, labels: Labels) -> Updates:
        files, sides = labels.files, labels.everything.sides
        level = next((file.texts[0].level for file in labels.used if file.texts), None)
        names = [file.name for file in files]
        is_unlabelled = labels.choices == GUESS_ALL and all(file.is_unlabelled for file in files)
        examples = (self._file(file, sides) for file in files[:_FILES_SHOWN])
        return {
            self._box: gr.update(
                visible=True,
                open=not is_unlabelled,
                label=_TITLE_IF_UNLABELLED if is_unlabelled else _TITLE,
            ),
            self._level: gr.update(value=level, visible=level is not None),
            **{
                box: gr.update(
                    choices=names,
                    value=[file.name for file in files if file.role == role],
                    visible=len(files) > 1,
                )
                for role, box in self._files.items()
            },
            **self._draw_layout(labels),
            **self._draw_codes(labels),
            **self._draw_sides(labels),
            self._examples: tag("div.examples", *examples),
            self._reset: shown(labels.choices != GUESS_ALL),
        }

    def _draw_layout(self, labels: Labels) -> Updates:
        roles = corrections.column_roles(labels)
        layouts = {file.layout for file in labels.used} - {"semeval"}
        layout = labels.choices.layout or (next(iter(layouts)) if len(layouts) == 1 else None)
        offered = [(title, name) for name, title in LAYOUTS.items() if name != "semeval"]
        wanted = {*roles.values(), *(r for name in layouts for r in _roles_in(name))}
        updates: Updates = {
            self._layout: gr.update(
                choices=[("Guess for each file", _GUESS), *offered],
                value=layout or _GUESS,
                visible=bool(layouts or labels.choices.layout),
            )
        }
        for role, box in self._columns.items():
            chosen, columns = having(roles, role), [(name, name) for name in roles]
            updates[box] = gr.update(
                choices=columns if box.multiselect else [("None", _GUESS), *columns],
                value=chosen if box.multiselect else next(iter(chosen), _GUESS),
                visible=bool(roles) and role in wanted,
            )
        return updates

    def _draw_codes(self, labels: Labels) -> Updates:
        codes = corrections.open_codes(labels)[:MAX_CODES]
        must_confirm = not labels.problem and any(file.unconfirmed for file in labels.used)
        advice = _CONFIRM_HELP if must_confirm else _CODES_HELP
        updates: Updates = {
            self._codes_title: heading("What each code means", advice),
            self._codes_box: shown(codes),
            self._confirm: shown(must_confirm),
        }
        for box, code in zip_longest(self._codes, codes):
            updates[box] = shown(False)
            if code:
                names = dict.fromkeys([*corrections.USUAL_POLARITIES, code.meaning, code.name])
                meanings = [(name, name) for name in names if name != ABSENT]
                share = f"{code.share:.0%}" if code.share >= 0.01 else "under 1%"
                updates[box] = gr.update(
                    visible=True,
                    label=f"{code.name[:30]} ({share})",
                    choices=[("not mentioned", ABSENT), *meanings],
                    value=code.meaning,
                )
        return updates

    def _draw_sides(self, labels: Labels) -> Updates:
        sides = list(corrections.open_sides(labels).items())[:MAX_CODES]
        names: dict[int | None, str] = {side: name for name, side in SIDES.items()}
        updates: Updates = {self._sides_box: shown(sides)}
        for box, pair in zip_longest(self._sides, sides):
            updates[box] = shown(False)
            if pair:
                label, side = f"Side of {pair[0][:30]}", names.get(pair[1])
                updates[box] = gr.update(visible=True, label=label, value=side)
        return updates

    def _file(self, file: LabelFile, sides: Sides) -> Html:
        use = _USES[file.role] if self._trains or file.role != TRAINING else ""
        facts = [use, LAYOUTS[file.layout] if file.layout else ""]
        if unused := having(file.columns, IGNORE):
            facts.append(
                f"not used: {', '.join(unused[:_LABELS_SHOWN])}"
                + "…" * (len(unused) > _LABELS_SHOWN)
            )
        examples = [
            tag(
                "li",
                tag(
                    "span", raw.text[:_TEXT_SHOWN] + "…" * (len(raw.text) > _TEXT_SHOWN), dir="auto"
                ),
                tag("div.facts", *(_label(*label, sides) for label in raw.labels[:_LABELS_SHOWN])),
            )
            for raw in (first_examples(file) if file.role != IGNORE else ())
        ]
        about = tag("span.muted", " · ".join(filter(None, facts)))
        return tag(
            "div",
            tag("p.account", tag("strong", file.name), " ", about),
            tag("ul.sentences", *examples),
        )


def _label(aspect: str, polarity: str, sides: Sides) -> Html:
    text = f"{aspect[:40]}: {polarity[:30] or 'no polarity'}"
    return badge(polarity, text, sides.get(polarity))


def _roles_in(layout: str | None) -> tuple[str, ...]:
    """Return the roles that columns can have in a layout. With none, any may be missing."""
    if layout == "tuples":
        return ASPECT, POLARITY
    own = {"long": (ASPECT, POLARITY), None: (ASPECT, POLARITY, LABELS)}.get(layout, (LABELS,))
    return TEXT, SPLIT, *own


def _listed(value: object) -> list[str]:
    return [str(name) for name in (value if isinstance(value, list) else [value]) if name]


def _set_files(role: str, labels: Labels, names: object) -> LabelChoices:
    return corrections.with_files(labels, role, _listed(names))


def _set_columns(role: str, labels: Labels, names: object) -> LabelChoices:
    return corrections.with_columns(labels, role, _listed(names))


def _set_code(place: int, labels: Labels, meaning: object) -> LabelChoices:
    codes = corrections.open_codes(labels)
    if not meaning or place >= len(codes):  # another tab has changed the files
        return labels.choices
    return corrections.with_code(labels, codes[place].name, str(meaning)[:100])


def _set_side(place: int, labels: Labels, side: object) -> LabelChoices:
    polarities = list(corrections.open_sides(labels))
    if not side or place >= len(polarities):
        return labels.choices
    return corrections.with_side(labels, polarities[place], str(side))
