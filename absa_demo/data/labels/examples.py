"""Turn texts with their labels as a file spells them into Examples, and count what is dropped."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from absa_demo.data.labels.codes import Doubt, Label, misspellings, polarity_name, settle_sides
from absa_demo.schema import (
    CONFLICT,
    MAX_TEXT_CHARACTERS,
    Example,
    InputError,
    Level,
    Sides,
    merge_polarities,
)
from absa_demo.text.names import spelling_key
from absa_demo.text.tokens import has_words


@dataclass
class RawText:
    """A text with its labels as a file spells them, before any is merged or dropped."""

    id: str
    text: str
    labels: list[Label] = field(default_factory=list)
    level: Level | None = None  # None if the layout does not say
    unjudged: frozenset[str] = frozenset()
    absent: frozenset[str] = frozenset()
    left_out: str | None = None  # why the file itself rules this text out
    has_terms: bool = False  # whether words of the text are labelled
    is_test: bool = False  # as a column of the table says

    @classmethod
    def of(cls, example: Example) -> "RawText":
        if example.labels is None:
            raise InputError(f"Text {example.id} has no labels. Use {{}} if it mentions no aspect.")
        labels = [(str(a), "" if p is None else str(p)) for a, p in example.labels.items()]
        return cls(
            example.id, example.text, labels, example.level, example.unjudged, example.absent
        )


@dataclass
class LabelledSet:
    examples: list[Example] = field(default_factory=list)
    labels_read: int = 0
    dropped_labels: Counter[str] = field(default_factory=Counter)  # by reason
    dropped_texts: Counter[str] = field(default_factory=Counter)
    sides: Sides = field(default_factory=dict)  # of its polarities
    files: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    warnings: list[Doubt] = field(default_factory=list)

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


def merge_copies(texts: Iterable[RawText]) -> list[RawText]:
    """Gather the labels of rows that repeat a text."""
    merged: dict[str, RawText] = {}
    for raw in texts:
        first = merged.setdefault(raw.text.strip(), raw)
        if first is not raw:
            first.labels += raw.labels
    return list(merged.values())


def collect_examples(
    texts: Iterable[RawText], sides: Mapping[str, str] | None = None
) -> LabelledSet:
    """Give each aspect and polarity one spelling, and each text one polarity per aspect."""
    texts = list(texts)
    spelled = Counter(polarity for raw in texts for _, polarity in raw.labels)
    names = {spelling: polarity_name(spelling) for spelling in spelled}
    counts: Counter[str] = Counter()
    for spelling, count in spelled.items():
        counts[names[spelling]] += count
    del counts[""]
    result = LabelledSet(sides=settle_sides(counts, sides or {}))
    result.warnings = misspellings(counts, result.sides)
    aspects: dict[str, str] = {}

    def aspect_name(spelling: str) -> str:  # `Food` and `food` are one aspect, named as first seen
        return aspects.setdefault(spelling_key(spelling), spelling.strip())

    for raw in texts:
        result.labels_read += len(raw.labels)
        if reason := _why_unusable(raw):
            result.dropped_texts[reason] += 1
            result.dropped_labels[f"with their text ({reason})"] += len(raw.labels)
            continue
        mentions = defaultdict(list)
        for aspect, polarity in raw.labels:
            mentions[aspect_name(aspect)].append(names[polarity])
        labels = _settle(mentions, raw, result)
        if raw.labels and not labels:
            result.dropped_texts["no label left"] += 1
            continue
        unjudged = frozenset({*mentions, *map(aspect_name, raw.unjudged)} - {*labels, ""})
        absent = frozenset(map(aspect_name, raw.absent)) - {*mentions, ""}
        level = raw.level or "sentence"
        result.examples.append(Example(raw.id, raw.text, labels, level, unjudged, absent))
    return result


def _why_unusable(raw: RawText) -> str | None:
    if len(raw.text) > MAX_TEXT_CHARACTERS:
        return f"over {MAX_TEXT_CHARACTERS:,} characters"
    return raw.left_out if has_words(raw.text) else "blank"


def _settle(mentions: dict[str, list[str]], raw: RawText, result: LabelledSet) -> dict[str, str]:
    """Choose one polarity per aspect. As in the papers, only whole reviews can be `conflict`."""
    labels, dropped = {}, result.dropped_labels
    for aspect, polarities in mentions.items():
        given = [polarity for polarity in polarities if polarity and aspect]
        dropped["no aspect or no polarity"] += len(polarities) - len(given)
        if not given:
            continue
        polarity = merge_polarities(given, CONFLICT, result.sides)
        if polarity == CONFLICT and raw.level != "review":
            dropped["conflict (praise and complaint in one sentence)"] += len(given)
        else:
            dropped["aspect repeated in one text"] += len(given) - 1
            labels[aspect] = polarity
    return labels
