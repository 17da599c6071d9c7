"""Read one labelled file: find its layout and its columns' roles, or say why it cannot be used."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice

from absa_demo.data.files.column_names import senses
from absa_demo.data.files.source import Source
from absa_demo.data.files.tables import Table, is_workbook, is_xml, read_source_table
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
from absa_demo.data.labels.layouts import acos, doccano, label_studio, long, one_hot, tuples, wide
from absa_demo.data.labels.layouts.semeval import read_semeval
from absa_demo.data.labels.raw import RawText
from absa_demo.data.labels.table import Guess, LabelTable, Roles, chosen_roles, having
from absa_demo.data.reviews.columns import guess_text_column
from absa_demo.schema import Example, InputError, Level
from absa_demo.text.tokens import split_sentences
from absa_demo.text.wording import listed

# Each has `guess`, `read` and NEEDS. Of equally sure guesses, the first is taken.
_TABLE_LAYOUTS = {
    "label-studio": label_studio,
    "one-hot": one_hot,
    "long": long,
    "wide": wide,
    "doccano": doccano,
}
_SPLIT_CODES = frozenset("train training dev val valid validation test testing blank".split())
FROM_PYTHON = "Python"  # the name under which Examples are reported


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


def read_label_file(source: Source | Table, role: str, choices: LabelChoices) -> LabelFile:
    file = LabelFile(source.name, role)
    try:
        _read_texts(file, source, choices)
        _apply_codes(file, choices.codes)
        _settle_level(file.texts, choices.level)
        _require_labels(file)
    except InputError as error:
        file.problem = str(error)
    return file


def read_examples_as_file(examples: list[Example], role: str, choices: LabelChoices) -> LabelFile:
    """Take Examples from Python, so that they are cleaned as a file's texts are."""
    file = LabelFile(FROM_PYTHON, role)
    for example in examples:
        if example.labels is None:
            raise InputError(f"Text {example.id} has no labels. Use {{}} if it mentions no aspect.")
        labels = [(str(a), "" if p is None else str(p)) for a, p in example.labels.items()]
        file.texts.append(
            RawText(
                example.id, example.text, labels, example.level, example.unjudged, example.absent
            )
        )
    _apply_codes(file, choices.codes)
    _settle_level(file.texts, choices.level)
    return file


def _read_texts(file: LabelFile, source: Source | Table, choices: LabelChoices) -> None:
    if isinstance(source, Table):
        return _read_table(file, source, choices)
    source.require_size()
    head = _first_lines(source)
    # Lines with $T$ for the term, or with a tag on each word, are the usual layouts for terms.
    if not choices.layout and head and ("$T$" in head[0] or "=O " in head[0].partition("####")[2]):
        raise _terms_error(file)
    file.layout = choices.layout or next(
        (
            name
            for name, layout in (("tuples", tuples), ("acos", acos))
            if head and 2 * sum(map(layout.fits, head)) >= len(head)
        ),
        None,
    )
    if file.layout == "tuples" and not is_xml(source):
        file.texts, file.columns = tuples.read(source, choices, file.notes)
    elif file.layout == "acos" and not is_xml(source):
        file.texts = acos.read(source, file.notes)
    elif file.layout == "semeval" or is_xml(source):
        file.layout = "semeval"
        file.texts = read_semeval(source)
    else:
        _read_table(file, read_source_table(source), choices)
    return None


def _first_lines(source: Source) -> list[str]:
    if not is_workbook(source):
        with suppress(InputError):  # it is no text file, and may be a table of another kind
            return list(islice(filter(str.strip, source.lines()), 20))
    return []


def _read_table(file: LabelFile, source: Table, choices: LabelChoices) -> None:
    frame = source.frame
    file.notes += source.notes
    settled = chosen_roles(frame, choices)
    file.columns = dict.fromkeys(frame.columns, IGNORE) | settled
    if not having(settled, TEXT):
        rest = frame.drop(columns=list(settled))
        text = None if rest.empty else guess_text_column(rest)
        if text is None:
            raise InputError(f"No column of {file.name} looks like text. {_found(file)}")
        settled[text] = TEXT
    table = LabelTable(file.name, frame, choices, settled, file.notes)
    if not having(settled, SPLIT):
        settled |= {
            name: SPLIT for name in frame.columns if name not in settled and _is_split(table, name)
        }
    if source.origin:
        settled.setdefault(source.origin, IGNORE)
    file.columns |= settled

    file.layout, guessed = _choose_layout(table)
    roles = guessed | settled
    file.columns |= roles
    needed = (ASPECT, POLARITY) if file.layout == "long" else (LABELS,)
    if file.layout is None or not all(having(roles, role) for role in needed):
        raise _refusal(file, table)
    if len(having(roles, POLARITY)) > 1:
        raise InputError(f"{file.name} can have only one polarity column. {_found(file)}")
    file.texts = _TABLE_LAYOUTS[file.layout].read(table, roles)
    file.columns |= roles
    overall = [name for name in having(file.columns, IGNORE) if wide.is_overall(name)]
    if file.layout == "wide" and overall:
        file.notes.append(f"Left out, as the overall sentiment and no aspect: {listed(overall)}.")
    for name in having(roles, SPLIT):
        for raw in file.texts:
            raw.is_test = table.cells(name)[int(raw.id) - 1].strip().lower().startswith(TEST)


def _is_split(table: LabelTable, column: str) -> bool:
    codes = table.codes(column)
    return codes <= _SPLIT_CODES and any(code.startswith(TEST) for code in codes)


def _choose_layout(table: LabelTable) -> tuple[str | None, Roles]:
    chosen = set(table.settled.values())
    name = table.choices.layout or ("long" if chosen & {ASPECT, POLARITY} else None)
    if name:
        return name, _TABLE_LAYOUTS[name].guess(table, insist=True).roles
    fallback: tuple[str | None, Roles] = ("wide" if LABELS in chosen else None, {})
    guesses: dict[str, Guess] = {}
    for name, layout in _TABLE_LAYOUTS.items():
        if name != "long" or LABELS not in chosen:
            guesses[name] = guess = layout.guess(table, insist=False)
            if guess.roles and guess.is_sure:
                return name, guess.roles
    if long.labels_terms(table) and LABELS not in chosen and not guesses["long"].roles:
        return fallback
    return next(((name, guess.roles) for name, guess in guesses.items() if guess.roles), fallback)


def _apply_codes(file: LabelFile, codes: Codes) -> None:
    """Replace each code by its meaning, and remove the labels that mean "not mentioned"."""
    spellings = Counter(polarity for raw in file.texts for _, polarity in raw.labels)
    keys = {spelling: code_key(spelling) for spelling in spellings}
    for spelling, count in spellings.items():
        file.code_counts[keys[spelling]] += count
        file.meanings.setdefault(keys[spelling], polarity_name(spelling))
    guessed = acos.CODES if file.layout == "acos" else {}
    if file.layout == "wide":
        if len(file.code_counts) > MAX_CODES:
            file.code_counts, file.meanings = Counter(), {}
            raise InputError(
                f"The columns {listed(having(file.columns, LABELS))} of {file.name} hold over "
                f"{MAX_CODES} different codes. Ignore those that are not aspects."
            )
        guessed, file.unconfirmed = suggest_meanings(file.code_counts)
    given = {code_key(str(code)): polarity_name(str(meaning)) for code, meaning in codes.items()}
    file.unconfirmed -= given.keys()
    file.meanings = {
        code: (guessed | given).get(code, name) for code, name in file.meanings.items()
    }
    for raw in file.texts:
        labels = [(aspect, file.meanings[keys[spelling]]) for aspect, spelling in raw.labels]
        raw.labels = [label for label in labels if label[1] not in (ABSENT, UNJUDGED)]
        raw.absent = frozenset(aspect for aspect, meaning in labels if meaning == ABSENT)
        raw.unjudged |= {a for a, meaning in labels if meaning == UNJUDGED and a not in raw.absent}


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
        raise _terms_error(file) if any(raw.has_terms for raw in file.texts) else _no_labels(file)
    if not any(raw.text.strip() for raw in file.texts):
        raise InputError(
            f"{file.name} has labels, but every text is empty. Some releases leave the texts out "
            f"and come with a script that fetches them: run that first. {_found(file)}".strip()
        )
    if labels and not any(polarity for _, polarity in labels):
        raise _no_polarities(file)


def _refusal(file: LabelFile, table: LabelTable) -> InputError:
    if file.layout:
        needs = _TABLE_LAYOUTS[file.layout].NEEDS
        return InputError(
            f"{file.name} does not fit the layout '{file.layout}', which needs {needs}. "
            f"{_found(file)}"
        )
    if long.labels_terms(table):
        return _terms_error(file)
    has_aspects = any("aspect" in senses(name) for name in table.unsettled)
    return _no_polarities(file) if has_aspects else _no_labels(file)


def _terms_error(file: LabelFile) -> InputError:
    needs = "a column with each label's category" if file.columns else "a category for each label"
    if file.layout == "semeval":
        needs = "<aspectCategory> (2014) or <Opinion category=...> (2015, 2016)"
    return InputError(
        f"{file.name} labels terms, not categories. A term is a word of the text, such as "
        f"'pizza', and its category would be 'food'. Training and scoring need {needs}. "
        f"{_found(file)}".strip()
    )


def _no_polarities(file: LabelFile) -> InputError:
    return InputError(
        f"{file.name} names aspects, but their polarities are empty or missing. Training and "
        f"scoring need both, as in 'food, positive'. {_found(file)}".strip()
    )


def _no_labels(file: LabelFile) -> InputError:
    needs = f" Labels need {long.NEEDS}; or {wide.NEEDS}." if file.columns else ""
    file.is_unlabelled = True
    return InputError(
        f"{file.name}: This file has no labels. Name your aspects instead, in the Reviews tab. "
        f"{_found(file)}{needs}".strip()
    )


def _found(file: LabelFile) -> str:
    return f"Its columns are: {listed(file.columns, quote='')}." if file.columns else ""
