"""What a training will use, checked and reported before it starts."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from absa_demo.checkpoint.config import MAX_ASPECTS, MAX_POLARITIES
from absa_demo.data.labels.codes import Doubt
from absa_demo.data.labels.examples import LabelledSet
from absa_demo.data.sample import is_sample
from absa_demo.evaluation.matching import match_aspects
from absa_demo.schema import Example, InputError, Sides
from absa_demo.text.language import language_name, main_language
from absa_demo.text.tokens import fingerprint, word_keys
from absa_demo.training.dataset import MAX_CELLS

MIN_TEXTS = 20
RARE_LABELS = 10
_VALIDATION_SHARE, _MAX_VALIDATION_TEXTS = 0.1, 2000


@dataclass(frozen=True)
class Split:
    training: list[Example]
    validation: list[Example]  # chooses the epoch and the threshold
    test: list[Example]  # only ever scored
    language: str
    files: list[str]
    label_counts: Counter[tuple[str, str]]  # (aspect, polarity), before validation is set aside
    report: list[str]
    sides: Sides  # of the polarities, the test texts' too
    warnings: list[Doubt]
    is_refit: bool = False  # the validation texts score a first fit, and then train the last too

    @property
    def held_out(self) -> list[Example]:
        return self.test or self.validation

    @property
    def held_out_name(self) -> str:
        if self.test:
            return "the test file"
        if self.validation is self.training:
            return "the training texts (too few differ to hold any out)"
        if self.is_refit:
            return "texts kept out of a first fit (the saved model has learned from them too)"
        return "validation texts (which also chose the epoch)"

    @cached_property
    def is_invented(self) -> bool:
        """Whether the scores come from the sample, and so are no measure of accuracy."""
        return is_sample(example.text for example in self.held_out)

    @property
    def scored_on(self) -> str:
        if self.is_invented:
            return (
                "The sample is invented and model-labelled, so these figures show agreement with "
                "its labels. They are not accuracy."
            )
        return f"Scored on {self.held_out_name}: {len(self.held_out):,} texts."


def _pairs(examples: Sequence[Example]) -> Counter[tuple[str, str]]:
    return Counter(pair for example in examples for pair in (example.labels or {}).items())


def split_data(
    labelled: LabelledSet, test: LabelledSet | None = None, min_texts: int = MIN_TEXTS
) -> Split:
    report = labelled.account()
    test_texts = {fingerprint(example.text) for example in test.examples} if test else set()
    examples = [e for e in labelled.examples if fingerprint(e.text) not in test_texts]
    if test:
        if not test.examples:
            raise InputError(f"No test text can be used. What was read: {' '.join(test.account())}")
        shared = len(labelled.examples) - len(examples)
        report += [f"Test file: {line}" for line in test.account()]
        report.append(f"Texts shared between train and test, left out of training: {shared:,}.")
    counts = _pairs(examples)
    _require_trainable(examples, counts, report, min_texts)

    per_aspect: Counter[str] = Counter()
    for (aspect, _), count in counts.items():
        per_aspect[aspect] += count
    if rare := [f"{name} ({n})" for name, n in per_aspect.most_common() if n < RARE_LABELS]:
        report.append(
            f"Too rare to learn well, with under {RARE_LABELS} labels: {', '.join(rare)}."
        )
    known = list(per_aspect)
    tested = {aspect for aspect, _ in _pairs(test.examples)} if test else set()
    if new := tested - match_aspects(tested, known).keys():
        if new == tested:
            raise InputError(
                f"The test file shares no aspect with the training data. It has "
                f"{', '.join(sorted(new)[:5])}, not {', '.join(sorted(known)[:5])}."
            )
        report.append(f"Only in the test file, so counted as missed: {', '.join(sorted(new))}.")

    training, validation = hold_out(examples, _VALIDATION_SHARE)
    language = main_language(example.text for example in examples)
    report.append(
        f"{language_name(language)}, labelled by {examples[0].level}. "
        f"{len(training):,} texts to train on and {len(validation):,} to validate on."
    )
    return Split(
        training=training,
        validation=validation or training,
        test=test.examples if test else [],
        language=language,
        files=labelled.files,
        label_counts=counts,
        report=report,
        sides={**(test.sides if test else {}), **labelled.sides},
        warnings=[*labelled.warnings, *(test.warnings if test else ()), *_unknown_sides(labelled)],
    )


def _unknown_sides(labelled: LabelledSet) -> list[Doubt]:
    unknown = [name for name, side in labelled.sides.items() if side is None]
    if not unknown:
        return []
    message = (
        f"Is each of these polarities good, bad or neither: {', '.join(unknown)}? Until you say, "
        "summaries count it as neither praise nor complaint."
    )
    return [Doubt(message, f"--sides='{unknown[0]}=good'")]


def _require_trainable(
    examples: list[Example], counts: Counter[tuple[str, str]], report: list[str], min_texts: int
) -> None:
    usable = sum(bool(example.labels or example.absent) for example in examples) if counts else 0
    if usable < min_texts:
        raise InputError(
            f"Training needs at least {min_texts} labelled texts, and found {usable}. A few "
            f"hundred give a useful model. What was read: {' '.join(report)}"
        )
    if len({example.level for example in examples}) > 1:
        raise InputError(
            "Some files label sentences and others whole reviews. Train on one kind at a time, "
            "or choose one level for all (--level)."
        )
    for kind, side, limit in (("aspects", 0, MAX_ASPECTS), ("polarities", 1, MAX_POLARITIES)):
        names = sorted({pair[side] for pair in counts})
        if len(names) > limit:
            raise InputError(
                f"The labels name {len(names):,} {kind} ({', '.join(names[:3])}...), and the limit "
                f"is {limit}. Check that they are categories, and not words from the texts."
            )
    max_words = MAX_CELLS // len({aspect for aspect, _ in counts})
    for example in examples:
        if len(example.text) > max_words and len(word_keys(example.text)) > max_words:
            raise InputError(
                f"Text {example.id} has over {max_words:,} words, the limit for training with this "
                "many aspects. Split it, or leave it out."
            )


def hold_out(examples: list[Example], share: float) -> tuple[list[Example], list[Example]]:
    """Set texts aside, the same ones for every seed.

    Copies of a text stay together, and the last example of a label stays in training.
    """
    copies = defaultdict(list)
    for example in examples:
        copies[fingerprint(example.text)].append(example)
    groups = list(copies.values())
    random.Random(0).shuffle(groups)
    wanted = min(round(share * len(examples)), _MAX_VALIDATION_TEXTS)
    remaining = _pairs(examples)
    training: list[Example] = []
    validation: list[Example] = []
    for group in groups:
        pairs = _pairs(group)
        fits = len(validation) + len(group) <= wanted
        if fits and all(remaining[pair] > count for pair, count in pairs.items()):
            validation += group
            remaining.subtract(pairs)
        else:
            training += group
    return training, validation
