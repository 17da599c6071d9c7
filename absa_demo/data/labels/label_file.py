"""Read one labelled file: find its layout and its columns' roles, or say why it cannot be used."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from absa_demo.data.files.column_names import senses
from absa_demo.data.files.source import Source
from absa_demo.data.files.tables import Table, read_table
from absa_demo.data.labels.choices import (
    ASPECT,
    IGNORE,
    LABELS,
    POLARITY,
    SPLIT,
    TEST,
    TEXT,
    LabelChoices,
)
from absa_demo.data.labels.codes import (
    ABSENT,
    MAX_CODES,
    UNJUDGED,
    Codes,
    code_key,
    polarity_name,
    suggest_meanings,
)
from absa_demo.data.labels.examples import RawText
from absa_demo.data.labels.layouts import datasets, label_studio, lists, long, one_hot, wide
from absa_demo.data.labels.table import LabelTable, Roles, chosen_roles, having
from absa_demo.data.reviews.columns import guess_text_column
from absa_demo.schema import Example, InputError, Level
from absa_demo.text.tokens import split_sentences
from absa_demo.text.wording import listed

# Of equally sure guesses, the first is taken.
_TABLE_LAYOUTS = {
    "label-studio": label_studio,
    "one-hot": one_hot,
    "long": long,
    "wide": wide,
    "doccano": lists,
}
_SPLIT_CODES = frozenset("train training dev val valid validation test testing blank".split())


class GivenExamples(NamedTuple):
    """Examples from Python. They count as one file, and are cleaned as a file's texts are."""

    examples: list[Example]
    name: str = "Python"


@dataclass
class LabelFile:
    """How one labelled file was read. A file with a `problem` is still shown to the user."""

    name: str
    role: str
    layout: str | None = None
    columns: Roles = field(default_factory=dict)
    texts: list[RawText] = field(default_factory=list)
    code_counts: Counter[str] = field(default_factory=Counter)  # its polarities, as spelled
    meanings: dict[str, str] = field(default_factory=dict)  # of those codes
    unconfirmed: set[str] = field(default_factory=set)  # the codes whose meaning is a mere guess
    notes: list[str] = field(default_factory=list)  # what was skipped or assumed
    problem: str | None = None
    is_unlabelled: bool = False


def read_label_file(
    source: Source | Table | GivenExamples, role: str, choices: LabelChoices
) -> LabelFile:
    file = LabelFile(source.name, role)
    try:
        if isinstance(source, GivenExamples):
            file.texts = list(map(RawText.of, source.examples))
        elif isinstance(source, Table):
            _read_table(file, source, choices)
        else:
            _read_source(file, source, choices)
        _apply_codes(file, choices.codes)
        _settle_level(file.texts, choices.level)
        if not isinstance(source, GivenExamples):
            _require_labels(file)
    except InputError as error:
        file.problem = str(error)
    return file


def _read_source(file: LabelFile, source: Source, choices: LabelChoices) -> None:
    source.require_small()
    if (layout := datasets.find_layout(source, choices.layout)) == datasets.TERMS:
        raise _only_terms(file)
    file.layout = layout
    if layout == "semeval":
        file.texts = datasets.read_semeval(source)
    elif layout == "acos":
        file.texts = datasets.read_acos(source, file.notes)
    elif layout == "tuples":
        file.texts, file.columns = datasets.read_tuples(source, choices, file.notes)
    else:
        _read_table(file, read_table(source), choices)


def _read_table(file: LabelFile, source: Table, choices: LabelChoices) -> None:
    """Settle the columns that any layout may have, then choose a layout, which reads the rest."""
    frame = source.frame
    file.notes += source.notes
    settled = chosen_roles(frame, choices)
    file.columns = dict.fromkeys(frame.columns, IGNORE) | settled
    if not having(settled, TEXT):
        if (text := guess_text_column(frame.drop(columns=list(settled)))) is None:
            raise _refusal(file, f"No column of {file.name} looks like text.")
        settled[text] = TEXT
    table = LabelTable(file.name, frame, choices, settled, file.notes)
    if not having(settled, SPLIT):
        free = [name for name in frame.columns if name not in settled]
        settled |= {name: SPLIT for name in free if _is_split(table, name)}
    if source.origin:
        settled.setdefault(source.origin, IGNORE)
    file.columns |= settled

    file.layout, guessed = _choose_layout(table)
    roles = guessed | settled
    file.columns |= roles
    if file.layout is None:
        raise _no_layout(file, table)
    layout = _TABLE_LAYOUTS[file.layout]
    if not {*roles.values()} >= ({ASPECT, POLARITY} if layout is long else {LABELS}):
        cause = f"{file.name} does not fit the layout '{file.layout}', which needs {layout.NEEDS}."
        raise _refusal(file, cause)
    if len(having(roles, POLARITY)) > 1:
        raise _refusal(file, f"{file.name} can have only one polarity column.")
    file.texts = [raw for raw in layout.read(table, roles) if raw.text.strip() or raw.labels]
    file.columns |= roles  # with the fields of any lists
    overall = [name for name in having(file.columns, IGNORE) if wide.is_overall(name)]
    if layout is wide and overall:
        file.notes.append(f"Left out, as the overall sentiment and no aspect: {listed(overall)}.")
    for name in having(roles, SPLIT):
        for raw in file.texts:
            raw.is_test = table.cells(name)[int(raw.id) - 1].strip().lower().startswith(TEST)


def _is_split(table: LabelTable, column: str) -> bool:
    """Say if a column marks each row as for training or for testing."""
    codes = table.codes(column)
    return codes <= _SPLIT_CODES and any(code.startswith(TEST) for code in codes)


def _choose_layout(table: LabelTable) -> tuple[str | None, Roles]:
    """Return the layout that the user's choices imply, or the first sure guess, or any guess."""
    chosen = set(table.settled.values())
    if name := table.choices.layout or ("long" if chosen & {ASPECT, POLARITY} else None):
        if name not in _TABLE_LAYOUTS:
            raise InputError(f"{table.name} is a table, so it does not fit the layout '{name}'.")
        return name, _TABLE_LAYOUTS[name].guess(table, insist=True).roles
    unsure: dict[str, Roles] = {}
    for name, layout in _TABLE_LAYOUTS.items():
        if layout is not long or LABELS not in chosen:
            roles, is_sure = layout.guess(table, insist=False)
            if roles and is_sure:
                return name, roles
            if roles:
                unsure[name] = roles
    if LABELS in chosen:
        return next(iter(unsure.items()), ("wide", {}))
    is_of_terms = "long" not in unsure and long.labels_terms(table)
    return next(iter(unsure.items())) if unsure and not is_of_terms else (None, {})


def _apply_codes(file: LabelFile, codes: Codes) -> None:
    """Replace each code by its meaning, and remove the labels that mean "not mentioned"."""
    spellings = Counter(polarity for raw in file.texts for _, polarity in raw.labels)
    keys = {spelling: code_key(spelling) for spelling in spellings}
    if file.layout == "wide" and len({*keys.values()}) > MAX_CODES:
        raise InputError(
            f"The columns {listed(having(file.columns, LABELS))} of {file.name} hold over "
            f"{MAX_CODES} different codes. Ignore those that are not aspects."
        )
    for spelling, count in spellings.items():
        file.code_counts[keys[spelling]] += count
        file.meanings.setdefault(keys[spelling], polarity_name(spelling))
    guessed = datasets.ACOS_CODES if file.layout == "acos" else {}
    if file.layout == "wide":
        guessed, file.unconfirmed = suggest_meanings(file.code_counts)
    given = {code_key(str(code)): polarity_name(str(meaning)) for code, meaning in codes.items()}
    file.unconfirmed -= given.keys()
    known = guessed | given
    file.meanings = {code: known.get(code, name) for code, name in file.meanings.items()}
    for raw in file.texts:
        labels = [(aspect, file.meanings[keys[spelling]]) for aspect, spelling in raw.labels]
        raw.labels = [label for label in labels if label[1] not in (ABSENT, UNJUDGED)]
        raw.absent |= {aspect for aspect, meaning in labels if meaning == ABSENT}
        raw.unjudged |= {aspect for aspect, meaning in labels if meaning == UNJUDGED} - raw.absent


def _settle_level(texts: list[RawText], chosen: str | None) -> None:
    """Set each text's level. The guess is whole reviews if most have several sentences."""
    sample = [raw for raw in texts[:: max(1, len(texts) // 200)] if not (chosen or raw.level)]
    several = sum(len(split_sentences(raw.text[:2000])) > 1 for raw in sample)
    level: Level = "review" if chosen == "review" or several > len(sample) / 2 else "sentence"
    for raw in texts:
        raw.level = level if chosen else raw.level or level


def _require_labels(file: LabelFile) -> None:
    """Refuse a file that nothing can be learned from, naming the cause."""
    labels = [label for raw in file.texts for label in raw.labels if label[0].strip()]
    if not labels and not file.unconfirmed:
        raise _only_terms(file) if any(raw.has_terms for raw in file.texts) else _no_labels(file)
    if not any(raw.text.strip() for raw in file.texts):
        raise _refusal(
            file,
            f"{file.name} has labels, but every text is empty. Some releases leave the texts out "
            "and come with a script that fetches them: run that first.",
        )
    if labels and not any(polarity for _, polarity in labels):
        raise _no_polarities(file)


def _no_layout(file: LabelFile, table: LabelTable) -> InputError:
    if long.labels_terms(table):
        return _only_terms(file)
    has_aspects = any("aspect" in senses(name) for name in table.unsettled)
    return _no_polarities(file) if has_aspects else _no_labels(file)


def _only_terms(file: LabelFile) -> InputError:
    needs = "a column with each label's category" if file.columns else "a category for each label"
    if file.layout == "semeval":
        needs = "<aspectCategory> (2014) or <Opinion category=...> (2015, 2016)"
    return _refusal(
        file,
        f"{file.name} labels terms, not categories. A term is a word of the text, such as "
        f"'pizza', and its category would be 'food'. Training and scoring need {needs}.",
    )


def _no_polarities(file: LabelFile) -> InputError:
    cause = f"{file.name} names aspects, but their polarities are empty or missing."
    return _refusal(file, f"{cause} Training and scoring need both, as in 'food, positive'.")


def _no_labels(file: LabelFile) -> InputError:
    file.is_unlabelled = True
    cause = f"{file.name}: This file has no labels. Name your aspects instead, in the Reviews tab."
    needs = f" Labels need {long.NEEDS}; or {wide.NEEDS}." if file.columns else ""
    return _refusal(file, cause + needs)


def _refusal(file: LabelFile, cause: str) -> InputError:
    columns = f" Its columns are: {listed(file.columns, quote='')}." if file.columns else ""
    return InputError(cause + columns)
