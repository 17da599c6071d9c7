"""Updates a model from a few labels, and keeps what it knows. See docs/checking.md."""

from collections.abc import Sequence
from dataclasses import replace

from absa_demo.aspects.syntax import NamedAspect
from absa_demo.checkpoint.config import Checkpoint
from absa_demo.evaluation.matching import match_aspects, respell
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import Example, InputError, Sides
from absa_demo.training.adapting import adapt
from absa_demo.training.correcting import correct
from absa_demo.training.dataset import label_names
from absa_demo.training.progress import Watcher

MIN_TEXTS = 10  # to adapt a model to a file's aspects; one correction is enough to keep its own


def update(analyzer: Analyzer, examples: Sequence[Example], watch: Watcher) -> Checkpoint:
    """Return the model updated on examples in its own names. Its old scores no longer hold."""
    checkpoint = (adapt if analyzer.takes_names else correct)(analyzer, examples, watch)
    old = analyzer.config.provenance
    provenance = replace(
        old,
        summary=f"Updated on {len(examples):,} labelled texts.",
        data=(
            f"Updated on {len(examples):,} texts, whose terms are for their owner to state. It "
            f"holds none of their words. The model before that: {old.data}"
        ),
        scores={},
        reliability={},
    )
    return replace(checkpoint, config=replace(checkpoint.config, provenance=provenance))


def with_aspects_of(analyzer: Analyzer, examples: Sequence[Example]) -> Analyzer:
    """Return a model that takes names, for the aspects that the examples name."""
    others = {name for example in examples for name in example.unjudged | example.absent}
    names = dict.fromkeys([*label_names(examples)[0], *sorted(others)])
    if with_colon := [name for name in names if ":" in name]:
        raise InputError(
            f"The aspect '{with_colon[0]}' has a colon, which starts hints. Rename it."
        )
    return analyzer.with_aspects([NamedAspect(n, analyzer.config.hints.get(n, ())) for n in names])


def as_corrections(analyzer: Analyzer, examples: Sequence[Example], sides: Sides) -> list[Example]:
    """Return the examples in the model's names, judged only on the aspects that each names."""
    named = {name for example in examples for name in (*(example.labels or ()), *example.absent)}
    known = match_aspects(named, analyzer.aspects)
    if unknown := sorted(named - known.keys()):
        raise InputError(
            f"The model has no aspect '{unknown[0]}'. It has: {', '.join(analyzer.aspects)}. To "
            "train on other aspects, leave out --keep-aspects."
        )
    return [
        replace(
            example,
            unjudged=frozenset(analyzer.aspects)
            - {*(example.labels or ()), *map(known.__getitem__, example.absent)},
        )
        for example in in_model_names(analyzer, examples, sides)
    ]


def in_model_names(analyzer: Analyzer, examples: Sequence[Example], sides: Sides) -> list[Example]:
    respelled, _ = respell(analyzer.info, examples, sides)
    if unknown := [name for name in label_names(respelled)[1] if name not in analyzer.polarities]:
        raise InputError(
            f"The model has no polarity '{unknown[0]}', and keeps its own: "
            f"{', '.join(analyzer.polarities)}. Say which it means with --sides or --codes."
        )
    return respelled
