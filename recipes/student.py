"""Train the default model, which the accurate one teaches. A rerun skips the stages that are done.

python -m recipes.student as-capsules-restaurants --data DATA --spacy PIPELINE
"""

import random
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from absa_demo import Analyzer
from absa_demo.checkpoint.locate import DEFAULT_MODEL
from absa_demo.checkpoint.weights import build_network
from absa_demo.models.network import Architecture
from absa_demo.models.presets import Preset, Schedule
from absa_demo.models.transfer import carry_over, match_names
from absa_demo.text.tokens import fingerprint
from absa_demo.training.dataset import SoftLabels, label_names
from absa_demo.training.vectors import vectors_of
from recipes.bundling import (
    RESTAURANT_EXAMPLES,
    TERMS,
    publish,
    recipe_parser,
    train_once,
)
from recipes.hard_sentences import hard_sentences
from recipes.joint import restaurants
from recipes.restaurant_data import (
    Restaurants,
    emoji_sentences,
    joined_sentences,
    load_restaurants,
    off_topic_sentences,
)
from recipes.teaching import TEACHER, label, unlabelled_sentences
from recipes.terse import learn_terse_verdicts
from recipes.toughening import star_labels, with_anchor
from recipes.unknown_word import SENTENCES, learn_the_unknown_word
from recipes.variations import variations

# The "encoder" head has an anchor: in training it must also answer from the attended words alone.
# Without that, a student's attention drifts to words such as "was".
_ANCHORED = Architecture("encoder", 64, 0.15, "gru")
_LEARNING = Preset(
    _ANCHORED,
    Schedule(
        epochs=7,
        batch_size=64,
        learning_rate=4e-3,
        pretrained_learning_rate=1e-3,
        weight_decay=0.05,
        word_dropout=0.05,
    ),
    0.5,
)
_FINISHING = replace(
    _LEARNING,
    schedule=replace(
        _LEARNING.schedule, epochs=3, learning_rate=5e-4, pretrained_learning_rate=2e-4
    ),
)
_TOUGHENING = replace(
    _FINISHING,
    schedule=replace(
        _FINISHING.schedule, epochs=3, learning_rate=1.2e-3, pretrained_learning_rate=8e-4
    ),
)
_REHEARSED, _HARD_EACH = 12_000, 30
_REVIEW_SENTENCES, _VARIATIONS, _EMOJI, _KEPT_SOFT_LABELS = 40_000, 40_000, 400, 3000


def without_anchor(student: Analyzer, aspects: tuple[str, ...]) -> Analyzer:
    """Return the model as plain AS-Capsules, with the aspects in the given order."""
    old, vocabulary = student.config, student.checkpoint.vocabulary
    architecture = replace(old.architecture, head="as-capsules")
    config = replace(old, architecture=architecture, aspects=aspects)
    network = build_network(config, vocabulary)
    matches = match_names(old.aspects, aspects), match_names(old.polarities, old.polarities)
    carry_over(student.checkpoint.network, network, architecture, *matches)
    network.encoder.load_state_dict(student.checkpoint.network.encoder.state_dict())
    return Analyzer(replace(student.checkpoint, config=config, network=network), student.name)


def first_student(run: Namespace) -> Analyzer:
    """Learn from the teacher, and finish on SemEval-2014."""
    if (folder := run.runs / f"{run.name}-taught").exists():
        return Analyzer.from_pretrained(folder)
    sets, materials = load_restaurants(run.data), restaurants(run.data, run.spacy)
    taken = sets.held_out | {fingerprint(example.text) for example in materials.training}
    teacher = Analyzer.from_pretrained(TEACHER)

    def taught(texts: Sequence[str]) -> list[SoftLabels]:
        return label(teacher, list(texts), run.runs, run.bfloat16)

    # The teacher labels the other sets afresh, since their labellers drew "general" differently.
    extra = dict.fromkeys(example.text for example in sets.extra)
    originals = [example.text for example in sets.training * 2 + sets.extra]
    soft_labels = [
        *taught(unlabelled_sentences(run.data, taken, _REVIEW_SENTENCES)),
        *taught(variations(originals, materials.vectors, taken, _VARIATIONS)),
        *taught(list(extra)),
    ]
    off_topic = [e for e in off_topic_sentences(run.data) if fingerprint(e.text) not in taken]
    made = emoji_sentences(_EMOJI) + off_topic
    learned = train_once(
        run.runs / f"{run.name}-learned",
        [example for example in materials.training if example.text not in extra] + made,
        materials.validation,
        _LEARNING,
        materials.vectors,
        language="en",
        seed=0,
        soft_labels=soft_labels,
    )
    finished = train_once(
        run.runs / f"{run.name}-finished",
        sets.training,
        materials.validation,
        _FINISHING,
        vectors_of(learned.checkpoint),
        language="en",
        seed=0,
        soft_labels=random.Random(0).sample(soft_labels, _KEPT_SOFT_LABELS),
        start=learned.checkpoint,
    )
    without_anchor(finished, label_names(materials.training)[0]).save_pretrained(folder)
    return Analyzer.from_pretrained(folder)


def toughened(run: Namespace, sets: Restaurants, first: Analyzer) -> Analyzer:
    """Train on rated reviews and hard sentences, and rehearse the first student's answers."""
    taken = sets.held_out | {fingerprint(e.text) for e in sets.training + sets.extra}
    teacher = Analyzer.from_pretrained(TEACHER)
    originals = [example.text for example in sets.training * 2 + sets.extra]
    varied = variations(originals, vectors_of(first.checkpoint), taken, _REHEARSED)
    soft_labels = star_labels(run, teacher, taken) + label(first, varied, run.runs, False)
    made = hard_sentences(_HARD_EACH) + emoji_sentences(_EMOJI)
    made = [example for example in made if fingerprint(example.text) not in taken]
    tough = train_once(
        run.runs / f"{run.name}-toughened",
        sets.training * 2 + sets.extra + joined_sentences(sets.training, 1000) + made,
        sets.validation,
        _TOUGHENING,
        vectors_of(first.checkpoint),
        language="en",
        seed=0,
        soft_labels=soft_labels,
        start=with_anchor(first, _TOUGHENING).checkpoint,
        respells=True,
    )
    return without_anchor(tough, first.aspects)


def bundle(run: Namespace) -> None:
    sets = load_restaurants(run.data)
    if run.start:
        tough = Analyzer.from_pretrained(run.start)
    else:
        tough = toughened(run, sets, first_student(run))
    publish(
        learn_the_unknown_word(run, sets, learn_terse_verdicts(run, sets, tough)),
        sets.validation,
        sets.tests,
        run.output / run.name,
        summary=(
            "The default model: AS-Capsules, narrowed from the paper's 256 to 64 for speed, and "
            f"taught by {TEACHER} on model-labelled text."
        ),
        data=(
            f"{sets.described}; pairs of these joined by a program; laptop sentences of "
            "SemEval-2016 without an opinion; and a few thousand that a program made from "
            "model-written phrases, with emoji, scores, wishes and plain complaints. Taught on "
            f"text that is model-labelled by {TEACHER}: {_REVIEW_SENTENCES:,} sentences of public "
            "reviews (Yelp, Zomato, Tripadvisor, Google Maps, and MAMS by Jiang et al.), "
            f"{_VARIATIONS:,} variations made by a program, and 28,000 sentences, nearly half of "
            "low-rated reviews, whose stars corrected the teacher. Then its polarity layers "
            "learned 4,000 terse verdicts and scores that a program made from the terms that those "
            "sets label. The settings are that stage's. Last, its vector for unknown words "
            f"learned from {SENTENCES:,} of these sentences, each with a word hidden. {TERMS}"
        ),
        examples=RESTAURANT_EXAMPLES,
        teacher=TEACHER,
    )


if __name__ == "__main__":
    parser = recipe_parser(__doc__, [DEFAULT_MODEL])
    parser.add_argument("--spacy", type=Path, help="the folder with meta.json, for the first stage")
    parser.add_argument("--start", type=Path, help="a toughened model, to run the last two stages")
    bundle(parser.parse_args())
