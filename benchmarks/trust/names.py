"""Systems that know aspects by name alone, on products that none of them was trained on."""

import random
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from absa_demo import Analyzer, Example
from absa_demo.checkpoint.card import percent
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.checkpoint.weights import build_network
from absa_demo.evaluation.metrics import Answer, score
from benchmarks.trust.zero_shot import MODEL, zero_shot
from recipes.any_aspect import scoring

_TEXTS_PER_PRODUCT = 10
_UNTRAINED = "The untrained encoder"
Reader = Callable[[Sequence[Example]], list[Answer]]
System = Callable[[list[str]], Reader]  # from the names of the aspects


def _ours(model: Analyzer, names: list[str]) -> Reader:
    named = model.with_aspects(names)
    return lambda examples: list(map(Answer.of, named.predict(e.text for e in examples)))


def _pipeline(names: list[str]) -> Reader:
    return zero_shot({f"the {name}": name for name in names})


def untrained(data: Path) -> Analyzer:
    """Return the base's cosines alone, with a threshold that is chosen as the model's was."""
    checkpoint = Analyzer.from_pretrained(ANY_ASPECT_MODEL).checkpoint
    config = replace(checkpoint.config, temperatures=(1.0, 1.0))
    network = build_network(config, checkpoint.vocabulary)
    fresh = Analyzer(replace(checkpoint, config=config, network=network), _UNTRAINED)
    return scoring.calibrate(fresh, scoring.validation_sets(data))


def compare(models: Mapping[str, Analyzer], data: Path) -> Iterator[tuple[str, ...]]:
    """Yield each system's name, detection F1, pair F1 and sentences a second."""
    samples = [
        (
            names,
            random.Random(0).sample([e for e in examples if not e.unjudged], _TEXTS_PER_PRODUCT),
        )
        for names, examples in scoring.products(data).values()
    ]
    gold = [example.labels or {} for _, examples in samples for example in examples]
    systems: dict[str, System] = {name: partial(_ours, model) for name, model in models.items()}
    systems |= {_UNTRAINED: partial(_ours, untrained(data)), MODEL: _pipeline}
    for name, system in systems.items():
        readers = [(system(names), examples) for names, examples in samples]
        started = time.perf_counter()
        answers = [answer for read, examples in readers for answer in read(examples)]
        rate = len(answers) / (time.perf_counter() - started)
        scores = score(gold, answers)
        pair = None if name == _UNTRAINED else scores["pair_f1"]  # its polarities are random
        yield name, percent(scores["detection_f1"]), percent(pair), f"{rate:,.1f}"
