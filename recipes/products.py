"""Teach a laptop or Chinese model to give each aspect its own polarity. See recipes/README.md.

python -m recipes.products joint-laptops --data DATA

Training starts from `runs/NAME-0`, which `recipes.joint` writes.
"""

import random
from argparse import Namespace
from dataclasses import dataclass, replace

from absa_demo import Analyzer, Example
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import stream_reviews
from absa_demo.models.presets import Preset, Schedule
from absa_demo.text.tokens import fingerprint
from absa_demo.training.dataset import SoftLabels
from absa_demo.training.vectors import vectors_of
from benchmarks.papers.protocols import with_opinions
from benchmarks.trust.toughness import suite_clauses
from recipes import product_lessons as lessons
from recipes.any_aspect.reading import read_set
from recipes.bundling import TERMS, publish, recipe_parser, train_once
from recipes.product_data import Products, load_chinese, load_laptops
from recipes.product_phrases import phrases
from recipes.product_teachers import (
    BASES,
    Teachers,
    chinese_teachers,
    laptop_teachers,
    other_laptop_sentences,
)
from recipes.word_vectors import sentences_of

_JOINED, _JOINED_PHRASES, _ALONE, _REVIEWS = 6000, 6000, 1000, 1500
_SENTENCES, _CLAUSES = 14_000, 8000
_SCHEDULE = Schedule(
    epochs=4, batch_size=32, learning_rate=3e-3, pretrained_learning_rate=2e-3, weight_decay=0.05
)


@dataclass(frozen=True)
class Materials:
    sets: Products
    labelled: list[Example]  # to train on, with repeats
    validation: list[Example]
    teachers: Teachers
    sentences: list[str]  # for the teachers to label
    clauses: list[str]
    data: str  # for the card


def laptops(run: Namespace) -> Materials:
    sets = load_laptops(run.data)
    others = other_laptop_sentences(run.data, sets)
    reviews = [example for example in sets.training if len(example.text) > 250]
    phones = (t.text for n in ("phoneasqp-phone", "roast-phones") for t in read_set(run.data, n))
    texts = [text.text for text in read_set(run.data, "terms-semeval14-laptop")]
    texts += [e.text for e in sets.sentences + others] + list(sentences_of(phones))[:2000]
    held_out = "\n".join(sets.held_out)
    texts = [text for text in texts if fingerprint(text) not in held_out]
    taken = sets.held_out | set(map(fingerprint, texts))  # a clause can be a whole test sentence
    return Materials(
        sets,
        sets.training + reviews * 2 + others,
        sets.validation,
        laptop_teachers(run, sets, others),
        lessons.distinct((t for t in texts if " but " not in t), sets.held_out, _SENTENCES),
        lessons.distinct(lessons.clauses_of(texts), taken, _CLAUSES // 2),
        "the laptop reviews of SemEval-2016 Task 5 (Pontiki et al.), whole and by sentence, and "
        "the laptop sentences of MEMD-ABSA (Cai et al.) and DimABSA (the organisers of "
        "SemEval-2026 Task 3). The unlabelled text is from these, SemEval-2014's laptops, "
        "Phone-ASQP (Zhou et al.) and ROAST (Chebolu et al.)",
    )


def chinese(run: Namespace, name: str) -> Materials:
    """Return the materials for cameras or phones. The two share teachers and unlabelled texts."""
    both = {each: load_chinese(run.data, f"{each}-2016-zh") for each in ("cameras", "phones")}
    sets, held_out = both[name], both["cameras"].held_out | both["phones"].held_out
    examples = [e for s in both.values() for e in s.training if fingerprint(e.text) not in held_out]
    export = stream_reviews(run.data / "exports/phones-gb18030.csv", ReviewOptions())
    texts = [text for part in export.parts() for text in part.rows["text"]]
    clauses = lessons.clauses_of(texts + [example.text for example in with_opinions(examples)])
    return Materials(
        sets,
        sets.training + with_opinions(sets.training) * 3,
        sets.validation + with_opinions(sets.validation) * 3,
        chinese_teachers(run, list(both.values())),
        lessons.distinct((example.text for example in examples), held_out, _SENTENCES),
        lessons.distinct(clauses, held_out, _CLAUSES),
        f"the Chinese sentences about {name} of SemEval-2016 Task 5 (Pontiki et al.). The "
        "unlabelled text is from its cameras and phones, and from public reviews on JD.com",
    )


def teaching_texts(
    run: Namespace, found: Materials, start: Analyzer
) -> tuple[list[Example], list[SoftLabels]]:
    """Return the texts that a program made, and those that the teachers labelled."""
    language, tested = start.config.language, set(map(fingerprint, suite_clauses(run.name)))
    sentences, clauses = (
        lessons.answers(run, found.teachers, start, texts)
        for texts in (found.sentences, found.clauses)
    )
    reviews = lessons.made_up_reviews(sentences, _REVIEWS * (start.config.level == "review"))
    written = phrases(language, start.aspects)
    written, sure = (
        [e for e in each if fingerprint(e.text) not in tested]
        for each in (written, [*found.labelled, *map(lessons.surest, clauses)])
    )
    made = lessons.mixed_sentences(sure, language, _JOINED)
    made += random.Random(0).sample(written, _ALONE)
    made += lessons.mixed_sentences(written, language, _JOINED_PHRASES)
    held_out = found.sets.held_out
    return [e for e in made if fingerprint(e.text) not in held_out], sentences + clauses + reviews


def bundle(run: Namespace) -> None:
    start = Analyzer.from_pretrained(run.runs / f"{run.name}-0")
    config, kind = start.config, run.name.split("-")[1]
    found = laptops(run) if kind == "laptops" else chinese(run, kind)
    made, soft_labels = teaching_texts(run, found, start)
    validation = {"validation": found.validation}
    student = train_once(
        run.runs / f"{run.name}-taught",
        found.labelled + made,
        validation,
        Preset(replace(config.architecture, dropout=0.3, polarity_weight=2.0), _SCHEDULE),
        vectors_of(start.checkpoint),
        language=config.language,
        seed=0,
        start=start.checkpoint,
        soft_labels=soft_labels,
        respells=config.language == "en",
    )
    teacher = BASES[config.language].partition("@")[0]
    publish(
        student,
        validation,
        found.sets.tests,
        run.output / run.name,
        summary=f"The joint model for reviews of {kind}, taught on model-labelled text.",
        data=(
            f"Trained on {found.data}. Taught on {len(found.sentences + found.clauses):,} texts "
            f"that are model-labelled by {teacher}, tuned on the same labels; on model-written "
            f"phrases; and on texts that a program joined from these. {TERMS}"
        ),
        examples=config.provenance.examples,
        teacher=teacher,
    )


if __name__ == "__main__":
    names = ["joint-laptops", "joint-cameras-zh", "joint-phones-zh"]
    bundle(recipe_parser(__doc__, names).parse_args())
