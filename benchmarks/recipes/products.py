"""Teach a laptop or Chinese model whose opinion is whose. See docs/models.md.

python -m benchmarks.recipes.products joint-laptops --data DATA

It goes on from `runs/NAME-0`, which `benchmarks.recipes.joint` leaves.
"""

import random
import re
from argparse import Namespace
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from absa_demo import Analyzer, Example
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.checkpoint.weights import compress, restore
from absa_demo.data.reviews.options import ReviewOptions
from absa_demo.data.reviews.reviews import stream_reviews
from absa_demo.models.presets import Preset, Schedule
from absa_demo.models.transfer import carry_over, match_names
from absa_demo.schema import NEGATIVE, POSITIVE
from absa_demo.text.tokens import fingerprint
from absa_demo.training.adapting import adapt
from absa_demo.training.vectors import vectors_of
from benchmarks.papers.protocols import with_opinions
from benchmarks.recipes.any_aspect.reading import as_examples, read_set
from benchmarks.recipes.bundling import TERMS, publish, recipe_parser, train_once
from benchmarks.recipes.product_data import Products, load_chinese, load_laptops
from benchmarks.recipes.product_phrases import phrases
from benchmarks.recipes.teaching import label
from benchmarks.recipes.word_vectors import sentences_of
from benchmarks.trust.toughness import suite_clauses

_LINKS = {
    "en": (" but ", ", but ", ", ", " and ", ", although "),
    "zh": ("，", "，但是", "，不过", "，就是", "但"),
}
_CLAUSE_BREAK = re.compile(r"[，,；;。！!？?]|\bbut\b")
_SHORT = {"en": 60, "zh": 16}  # characters of a clause that is worth joining
_JOINED, _JOINED_PHRASES, _ALONE, _TAUGHT = 6000, 9000, 1000, 8000
_SURE, _UNSURE, _SURE_OF_POLARITY = 0.45, 0.1, 0.7
_STUDENTS_SHARE = 0.8  # chosen on the validation texts and the suite of mixed sentences
_SCHEDULE = Schedule(
    epochs=3, batch_size=32, learning_rate=3e-3, pretrained_learning_rate=2e-3, weight_decay=0.05
)


@dataclass(frozen=True)
class Materials:
    sets: Products
    labelled: list[Example]  # to train on, with repeats
    validation: list[Example]
    unlabelled: list[str]
    teacher: str
    data: str  # for the card


def laptops(data: Path, aspects: Sequence[str]) -> Materials:
    sets = load_laptops(data)
    categories = {aspect: f"^{re.escape(aspect.lower())}$" for aspect in aspects}
    held_out = "\n".join(sets.held_out)
    texts = [text for name in ("memd-laptop", "dimabsa-laptop") for text in read_set(data, name)]
    more = {fingerprint(e.text): e for e in as_examples(texts, categories) if e.labels}
    reviews = [example for example in sets.training if len(example.text) > 250]
    phones = (t.text for name in ("phoneasqp-phone", "roast-phones") for t in read_set(data, name))
    unlabelled = [text.text for text in read_set(data, "terms-semeval14-laptop")]
    unlabelled += list(sentences_of(phones))[:4000]
    return Materials(
        sets,
        sets.training + reviews * 2 + [e for key, e in more.items() if key not in held_out],
        sets.validation,
        [text for text in unlabelled if fingerprint(text) not in held_out],
        ANY_ASPECT_MODEL,
        "the laptop reviews of SemEval-2016 Task 5 (Pontiki et al.), whole and by sentence, and "
        "the laptop sentences of MEMD-ABSA (Cai et al.) and DimABSA (the organisers of "
        "SemEval-2026 Task 3). The unlabelled text is from these, SemEval-2014's laptops, "
        "Phone-ASQP (Zhou et al.) and ROAST (Chebolu et al.)",
    )


def chinese(data: Path, name: str) -> Materials:
    both = {each: load_chinese(data, f"{each}-2016-zh") for each in ("cameras", "phones")}
    sets = both[name]
    export = stream_reviews(data / "exports/phones-gb18030.csv", ReviewOptions())
    unlabelled = [text for part in export.parts() for text in part.rows["text"]] * (
        name == "phones"
    )
    unlabelled += [e.text for other in both.values() for e in with_opinions(other.training)]
    return Materials(
        sets,
        sets.training + with_opinions(sets.training) * 3,
        sets.validation + with_opinions(sets.validation) * 3,
        unlabelled,
        f"{ANY_ASPECT_MODEL}-multilingual",
        f"the Chinese sentences about {name} of SemEval-2016 Task 5 (Pontiki et al.). The "
        "unlabelled text is from its cameras and phones"
        + ", and from public reviews on JD.com"
        * (name == "phones"),
    )


def teacher_for(run: Namespace, materials: Materials, aspects: Sequence[str]) -> Analyzer:
    """Return a transformer that is adapted to the labelled sentences."""
    if not (folder := run.runs / f"{run.name}-teacher").exists():
        named = Analyzer.from_pretrained(materials.teacher).with_aspects(aspects)
        sentences = {e.text: e for e in materials.labelled if len(e.text) < 250}
        Analyzer(adapt(named, list(sentences.values()), lambda _: False), "").save_pretrained(
            folder
        )
    return Analyzer.from_pretrained(folder)


def taught(
    run: Namespace, teacher: Analyzer, texts: Iterable[str], taken: set[str]
) -> list[Example]:
    """Return clauses of the texts, with the labels that the teacher is sure of."""
    clauses = {fingerprint(c): c.strip() for text in texts for c in _CLAUSE_BREAK.split(text)}
    usable = [text for key, text in clauses.items() if key not in taken and 4 <= len(key) <= 80]
    random.Random(0).shuffle(usable)
    examples = []
    for text, probabilities in label(teacher, usable[:_TAUGHT], run.runs, bfloat16=False):
        mentioned = {aspect: sum(each.values()) for aspect, each in probabilities.items()}
        labels = {
            aspect: polarity
            for aspect, each in probabilities.items()
            for polarity, p in each.items()
            if mentioned[aspect] >= _SURE and p >= _SURE_OF_POLARITY * mentioned[aspect]
        }
        unsure = {aspect for aspect, p in mentioned.items() if p >= _UNSURE}
        examples.append(Example("taught", text, labels, unjudged=frozenset(unsure - labels.keys())))
    return [example for example in examples if example.labels]


def mixed_sentences(clauses: Sequence[Example], language: str, count: int) -> list[Example]:
    """Join praise of one thing to a complaint about another."""
    short = [e for e in clauses if len(e.text) <= _SHORT[language]]
    sides = [
        [e for e in short if {*(e.labels or {}).values()} == {side}]
        for side in (POSITIVE, NEGATIVE)
    ]
    chooser, made = random.Random(0), []
    for _ in range(count):
        first, second = chooser.sample([chooser.choice(side) for side in sides], 2)
        entities = [{name.partition("#")[0] for name in e.labels or ()} for e in (first, second)]
        if entities[0].isdisjoint(entities[1]):
            text = first.text.rstrip(" .!。！，,") + chooser.choice(_LINKS[language]) + second.text
            labels = {**(first.labels or {}), **(second.labels or {})}
            ending = chooser.choice(("", "." if language == "en" else "。"))
            unjudged = (first.unjudged | second.unjudged).difference(labels)
            made.append(Example("mixed", text.rstrip(" .。") + ending, labels, unjudged=unjudged))
    return made


@torch.no_grad()
def blended(student: Analyzer, start: Analyzer, share: float) -> Analyzer:
    """Return this share of the student's weights, and the rest from where it started."""
    network, old = deepcopy(student.checkpoint.network), start.checkpoint.network
    aspects = match_names(start.aspects, student.aspects)
    polarities = match_names(start.polarities, student.polarities)
    carry_over(old, network, student.config.architecture, aspects, polarities)
    vectors = old.encoder.pretrained[0]  # the student's new words come after these
    network.encoder.pretrained[0][: len(vectors)] = vectors
    for own, learned in zip(
        network.parameters(), student.checkpoint.network.parameters(), strict=True
    ):
        own.lerp_(learned, share)
    network = restore(student.config, student.checkpoint.vocabulary, compress(network))
    return Analyzer(replace(student.checkpoint, network=network), f"{share:.0%} of the student")


def bundle(run: Namespace) -> None:
    start = Analyzer.from_pretrained(run.runs / f"{run.name}-0")
    config, kind = start.config, run.name.split("-")[1]
    found = laptops(run.data, config.aspects) if kind == "laptops" else chinese(run.data, kind)
    teacher = teacher_for(run, found, config.aspects)
    texts = [*found.unlabelled, *(e.text for e in with_opinions(found.labelled))]
    clauses = taught(run, teacher, texts, found.sets.held_out)
    tested = {fingerprint(clause) for clause in suite_clauses(run.name)}
    written = [
        e for e in phrases(config.language, config.aspects) if fingerprint(e.text) not in tested
    ]
    made = mixed_sentences(found.labelled + clauses, config.language, _JOINED)
    made += random.Random(0).sample(written, _ALONE)
    made += mixed_sentences(written, config.language, _JOINED_PHRASES)
    made = [e for e in clauses + made if fingerprint(e.text) not in found.sets.held_out]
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
        respells=config.language == "en",
    )
    publish(
        blended(student, start, _STUDENTS_SHARE),
        validation,
        found.sets.tests,
        run.output / run.name,
        summary=f"The joint model for reviews of {kind}, taught on model-labelled text.",
        data=(
            f"Trained on {found.data}. Taught on {len(clauses):,} clauses that are model-labelled "
            f"by {found.teacher}, adapted to the same labels; on model-written "
            f"phrases; and on pairs of these with opposite polarities, joined by a program. {TERMS}"
        ),
        examples=config.provenance.examples,
        teacher=found.teacher,
    )


if __name__ == "__main__":
    names = ["joint-laptops", "joint-cameras-zh", "joint-phones-zh"]
    bundle(recipe_parser(__doc__, names).parse_args())
