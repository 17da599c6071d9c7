"""From labels as a file spells them to Examples, with an account of each one dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from absa_demo.data.files.headers import spelling_key
from absa_demo.data.labels.semeval import Record
from absa_demo.schema import (
    CONFLICT,
    MAX_TEXT_CHARACTERS,
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    Example,
    InputError,
    merge_polarities,
)
from absa_demo.text.tokens import has_words

_ABBREVIATIONS = {"pos": POSITIVE, "neg": NEGATIVE, "neu": NEUTRAL, "neut": NEUTRAL}


@dataclass
class LabelledSet:
    examples: list[Example] = field(default_factory=list)
    labels_read: int = 0
    dropped_labels: Counter[str] = field(default_factory=Counter)  # by reason
    dropped_texts: Counter[str] = field(default_factory=Counter)
    files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def labels_used(self) -> int:
        return sum(len(example.labels or ()) for example in self.examples)

    def account(self) -> list[str]:
        lines = [
            f"{len(self.examples):,} texts. Labels: {self.labels_read:,} read, "
            f"{self.labels_used:,} used, {self.dropped_labels.total():,} dropped."
        ]
        for kind, dropped in (("Labels", self.dropped_labels), ("Texts", self.dropped_texts)):
            lines += [f"{kind} dropped, {why}: {n:,}." for why, n in dropped.items() if n]
        return lines + self.notes


def polarity_name(spelling: str) -> str:
    name = spelling_key(spelling)
    return _ABBREVIATIONS.get(name, name)


def require_labels(name: str, records: list[Record]) -> None:
    """Refuse a file that nothing can be learned from, naming the cause."""
    labels = [label for record in records for label in record.labels if label[0].strip()]
    if not labels and any(record.has_terms for record in records):
        raise InputError(
            f"{name} labels aspect terms but no categories. "
            "Training needs <aspectCategory> (2014) or <Opinion category=...> (2015, 2016)."
        )
    if not labels:
        raise InputError(
            f"{name} has texts but no labels. It can be analyzed, but training and scoring need "
            "a file with aspect categories and polarities, such as the organisers' gold file."
        )
    if not any(record.text.strip() for record in records):
        raise InputError(
            f"{name} has labels, but every text is empty. Some releases leave the texts out and "
            "come with a script that fetches them: run that first."
        )
    if not any(polarity.strip() for _, polarity in labels):
        raise InputError(
            f"{name} names aspect categories, but their polarities are empty. "
            "Training and scoring need both: use the gold file."
        )


def collect_examples(records: Iterable[Record]) -> LabelledSet:
    result = LabelledSet()
    spellings: dict[str, str] = {}  # `Food` and `food` are one aspect, named as first seen
    for record in records:
        result.labels_read += len(record.labels)
        if reason := _why_unusable(record):
            result.dropped_texts[reason] += 1
            result.dropped_labels[f"with their text ({reason})"] += len(record.labels)
            continue
        mentions = defaultdict(list)
        for aspect, polarity in record.labels:
            name = spellings.setdefault(spelling_key(aspect), aspect.strip())
            mentions[name].append(polarity_name(polarity))
        labels = _settle(mentions, record, result.dropped_labels)
        if record.labels and not labels:
            result.dropped_texts["no label left"] += 1
            continue
        unjudged = frozenset(mentions.keys() - labels.keys())
        result.examples.append(Example(record.id, record.text, labels, record.level, unjudged))
    return result


def _why_unusable(record: Record) -> str | None:
    if len(record.text) > MAX_TEXT_CHARACTERS:
        return f"over {MAX_TEXT_CHARACTERS:,} characters"
    if not has_words(record.text):
        return "blank"
    return "marked OutOfScope" if record.out_of_scope else None


def _settle(
    mentions: dict[str, list[str]], record: Record, dropped: Counter[str]
) -> dict[str, str]:
    """One polarity per aspect. As in the papers, `conflict` is a class only for whole reviews."""
    labels = {}
    for aspect, polarities in mentions.items():
        given = [polarity for polarity in polarities if polarity and aspect]
        dropped["no aspect or no polarity"] += len(polarities) - len(given)
        if not given:
            continue
        polarity = merge_polarities(given, CONFLICT)
        if polarity == CONFLICT and record.level == "sentence":
            dropped["conflict (praise and complaint in one sentence)"] += len(given)
        else:
            dropped["aspect repeated in one text"] += len(given) - 1
            labels[aspect] = polarity
    return labels
