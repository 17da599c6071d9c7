"""How much an any-aspect model gains from a few labels. A public set's stand in for the user's."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean

from absa_demo import Analyzer, Example, SentenceCache
from absa_demo.analysis.checking import distinct, most_teaching
from absa_demo.checkpoint.card import percent
from absa_demo.evaluation.evaluate import examine
from absa_demo.evaluation.metrics import MAIN_METRICS
from absa_demo.text.tokens import fingerprint
from absa_demo.training.update import update
from recipes.any_aspect.scoring import named_set
from recipes.any_aspect.sets import HOTELS, VALIDATION

DOMAINS = {"oats-hotels": HOTELS} | {
    n: VALIDATION[n] for n in ("memd-books", "disapere-peer-reviews")
}
TRIALS = ((10, "random"), (30, "random"), (100, "random"), (100, "chosen"), (300, "chosen"))
_POOL, _SEEDS, _ROUND = 1500, 3, 100


def _adapted(model: Analyzer, labelled: list[Example]) -> Analyzer:
    return Analyzer(update(model, labelled, lambda _: False), "updated", cache=model.cache)


def _choose(model: Analyzer, pool: list[Example], count: int) -> list[Example]:
    """Pick sentences to label as the page does, updating the model after every hundred."""
    lengths = [len(each.sentences) for each in model.predict(example.text for example in pool)]
    pool = [example for example, length in zip(pool, lengths, strict=True) if length == 1]
    texts = [example.text for example in pool]
    chosen: list[Example] = []
    for _ in range(count // _ROUND):
        latest = _adapted(model, chosen) if chosen else model
        order = most_teaching(
            [p.sentences[0] for p in latest.predict(texts)], model.config.threshold
        )
        fresh = distinct(order, texts, [example.text for example in chosen])
        chosen += [pool[index] for index in islice(fresh, _ROUND)]
    return chosen


def curve(
    model: Analyzer,
    pool: list[Example],
    test: list[Example],
    trials: Sequence[tuple[int, str]] = TRIALS,
    seeds: int = _SEEDS,
) -> Iterator[tuple[str, ...]]:
    """Yield the mean scores with no labels, and then after the update of each trial."""
    scores = examine(model, test).scores
    yield "0", *(percent(scores[metric]) for metric in MAIN_METRICS)
    for count, how in trials:
        found = []
        for seed in range(seeds):
            drawn = random.Random(seed).sample(pool, min(len(pool), _POOL))
            labelled = drawn[:count] if how == "random" else _choose(model, drawn, count)
            found.append(examine(_adapted(model, labelled), test).scores)
        yield f"{count}, {how}", *(percent(fmean(each[m] for each in found)) for m in MAIN_METRICS)


def measure(model: Analyzer, data: Path) -> Iterator[tuple[str, ...]]:
    """Yield each domain's table rows: updated on its training part, scored on its other parts."""
    for name, categories in DOMAINS.items():
        names, test = named_set(data, name, categories, "dev", "test")
        taken = {fingerprint(example.text) for example in test}
        pool = named_set(data, name, categories, "train").examples
        pool = [example for example in pool if fingerprint(example.text) not in taken]
        named = model.with_aspects(names, cache=SentenceCache(1000))
        yield from ((name, *cells) for cells in curve(named, pool, test))
