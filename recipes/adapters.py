"""Train a bundled transformer model. A rerun skips finished stages. See recipes/README.md.

python -m recipes.adapters accurate-restaurants --data DATA
"""

import re
from argparse import Namespace
from dataclasses import replace
from functools import cache

from absa_demo import Analyzer, Example
from absa_demo.checkpoint.bases import ENGLISH_BASE, MULTILINGUAL_BASE
from absa_demo.evaluation.evaluate import examine
from absa_demo.models.presets import PRESETS, Preset
from absa_demo.text.language import language_name
from absa_demo.text.tokens import fingerprint
from benchmarks.papers.protocols import as_published
from recipes.bundling import (
    RESTAURANT_EXAMPLES,
    TERMS,
    joined,
    print_scores,
    publish,
    recipe_parser,
    train_once,
    validation_score,
)
from recipes.restaurant_data import (
    Restaurants,
    emoji_sentences,
    joined_sentences,
    load_language,
    load_mams,
    load_restaurants,
)
from recipes.teaching import average, label, unlabelled_sentences

ENGLISH_BASES = (
    ENGLISH_BASE,
    "sentence-transformers/all-mpnet-base-v2@e8c3b32edf5434bc2275fc9bab85f82640a19130",
)
_SHORT = 25  # words. The longer half of MAMS would take as long as all the rest.
_TAUGHT = 8000
_OTHER_LANGUAGES, _LEFT_OUT = ("es", "nl", "ru", "tr"), "nl"
_MULTILINGUAL_EXAMPLES = (
    "La paella estaba deliciosa, pero el camarero fue muy antipático.",
    "Gezellige sfeer, maar de soep was koud.",
    "Очень вкусный борщ, но слишком дорого.",
    "Yemekler harikaydı ama servis çok yavaştı.",
    RESTAURANT_EXAMPLES[0],
)


def _preset(run: Namespace, epochs: int, batch_size: int, pace: float, rank: int = 8) -> Preset:
    """The `encoder` preset, with its learning rates times `pace`."""
    preset = PRESETS["encoder"]
    schedule = replace(
        preset.schedule,
        epochs=epochs,
        batch_size=batch_size,
        learning_rate=preset.schedule.learning_rate * pace,
        pretrained_learning_rate=preset.schedule.pretrained_learning_rate * pace,
        bfloat16=run.bfloat16,
    )
    return Preset(replace(preset.architecture, rank=rank), schedule, 0.5)


def english(run: Namespace, base: str, sets: Restaurants, mams: list[Example]) -> Analyzer:
    """Train on all the sets, then on SemEval-2014 alone, to learn its meaning of "general"."""
    name = f"{run.name}-{re.split('[/@]', base)[1]}"
    validation = {"2014": sets.validation["SemEval-2014 validation"]}
    real = sets.training + sets.extra
    broad = train_once(
        run.runs / f"{name}-broad",
        real + mams + joined_sentences(real, 600) + emoji_sentences(200),
        validation,
        _preset(run, 1, 24, 1.2),
        base,
        language="en",
        seed=0,
    )
    return train_once(
        run.runs / name,
        sets.training + joined_sentences(sets.training, 200) + emoji_sentences(100),
        validation,
        _preset(run, 4, 24, 0.8),
        base,
        language="en",
        seed=0,
        start=broad.checkpoint,
    )


def refine(run: Namespace, sets: Restaurants, start: Analyzer, both: list[Analyzer]) -> Analyzer:
    """Train `start` on the mean answers of both models, which are better than either's own."""
    taken = sets.held_out | {fingerprint(e.text) for e in sets.training + sets.extra}
    texts = unlabelled_sentences(run.data, taken, _TAUGHT)
    # Copies, since labelling may round their weights.
    teachers = [Analyzer.from_pretrained(model.name) for model in both]
    answers = [label(teacher, texts, run.runs, run.bfloat16) for teacher in teachers]
    assert start.config.base
    return train_once(
        run.runs / f"{run.name}-refined",
        sets.training,
        {"2014": sets.validation["SemEval-2014 validation"]},
        _preset(run, 1, 32, 0.5),
        start.config.base.hub_id,
        language="en",
        seed=0,
        start=start.checkpoint,
        soft_labels=[average(each) for each in zip(*answers, strict=True)],
    )


def accurate(run: Namespace) -> None:
    sets = load_restaurants(run.data)
    mams = [e for e in load_mams(run.data, sets) if len(e.text.split()) <= _SHORT]
    trained = [english(run, base, sets, mams) for base in ENGLISH_BASES]
    score = cache(lambda analyzer: validation_score(analyzer, sets.validation))
    best = max(trained, key=score)
    publish(
        max(best, refine(run, sets, best, trained), key=score),
        sets.validation,
        sets.tests,
        run.output / run.name,
        summary="The most accurate model, and the slowest. Its base was chosen on validation data.",
        data=(
            f"{sets.described}, {len(mams):,} of MAMS (Jiang et al.), and about 1,000 that a "
            "program joined or made with emoji; then on the 2014 sentences again, at last "
            f"with {_TAUGHT:,} sentences of public reviews, model-labelled by two such models. "
            f"{TERMS}"
        ),
        examples=RESTAURANT_EXAMPLES,
    )


def multilingual(run: Namespace) -> None:
    """Train without one language, to measure a language that is not trained on, then with all."""
    sets = load_restaurants(run.data)
    training = {"en": sets.training + joined_sentences(sets.training, 400) + emoji_sentences(150)}
    validation = {"en": sets.validation["SemEval-2014 validation"]}
    tests = dict(sets.tests)
    for code in _OTHER_LANGUAGES:
        training[code], validation[code], test = load_language(run.data, code)
        tests[f"SemEval-2016 test, {language_name(code)}"] = test

    def stage(name: str, codes: list[str], pace: float, start: Analyzer | None) -> Analyzer:
        return train_once(
            run.runs / f"{run.name}-{name}",
            joined({code: training[code] for code in codes}),
            {code: validation[code] for code in codes},
            _preset(run, 2, 32, pace, rank=16),
            MULTILINGUAL_BASE,
            language="mul",
            seed=0,
            start=start and start.checkpoint,
        )

    without = stage("without", [code for code in training if code != _LEFT_OUT], 1.6, None)
    final = stage("all", list(training), 1.2, without)
    config = replace(final.config, languages=tuple(training))
    publish(
        Analyzer(replace(final.checkpoint, config=config), run.name),
        validation,
        tests,
        run.output / run.name,
        summary="One model for five languages. It reads others that its base knows less well.",
        data=(
            f"Trained on {len(joined(training)):,} restaurant sentences: SemEval-2014 Task 4 in "
            "English, 550 made by a program, and SemEval-2016 Task 5 in Spanish, Dutch, Russian "
            "and Turkish (Pontiki et al. and the team for each language), mapped to the same five "
            f"aspects. {TERMS}"
        ),
        examples=_MULTILINGUAL_EXAMPLES,
    )
    title = f"SemEval-2016 test, {language_name(_LEFT_OUT)}"
    print_scores(f"{title}, left out of training", examine(without, as_published(tests[title])))


RECIPES = {"accurate-restaurants": accurate, "multilingual-restaurants": multilingual}

if __name__ == "__main__":
    arguments = recipe_parser(__doc__, list(RECIPES)).parse_args()
    RECIPES[arguments.name](arguments)
