"""Gives a model other aspects, from their names."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import torch
from torch import Tensor

from absa_demo.aspects.named import NamedAspect
from absa_demo.checkpoint.config import Checkpoint, Config
from absa_demo.checkpoint.locate import ANY_ASPECT_MODEL
from absa_demo.inference.cache import SentenceCache, remembered
from absa_demo.models.encoders.naming import NamingEncoder
from absa_demo.models.heads.named_capsules import NamedCapsules
from absa_demo.models.network import Network
from absa_demo.schema import InputError

_NEARLY_THE_SAME = 0.64  # the cosine of two capsules
_PAIRS_NAMED = 5
_TOPIC_WORDS, _TOPIC_BATCH = 40, 32


def require_naming(checkpoint: Checkpoint, model_name: str) -> None:
    if not checkpoint.config.takes_names:
        raise InputError(
            f"The model '{model_name}' has fixed aspects. To name your own, use the model "
            f"'{ANY_ASPECT_MODEL}' or, for other languages, '{ANY_ASPECT_MODEL}-multilingual'."
        )


def compute_capsules(checkpoint: Checkpoint, aspects: Sequence[NamedAspect]) -> Tensor:
    """Return a unit vector (A, D) for each aspect, from a model whose base is loaded."""
    encoder = checkpoint.network.encoder
    assert isinstance(encoder, NamingEncoder)
    # One at a time and rounded as it is stored, so that neither the rest of the list nor saving
    # changes a capsule.
    capsules = [encoder.read_names([checkpoint.config.word_keys(str(each))]) for each in aspects]
    return torch.cat(capsules).half().float()


def compute_topics(checkpoint: Checkpoint, texts: Sequence[str]) -> Tensor:
    """Return a unit vector (N, D) for what each text is about, read as a name is."""
    encoder = checkpoint.network.encoder
    assert isinstance(encoder, NamingEncoder)
    words = [checkpoint.config.word_keys(text)[:_TOPIC_WORDS] or ["."] for text in texts]
    order = sorted(range(len(words)), key=lambda at: len(words[at]))  # so that little is padding
    batches = (order[first : first + _TOPIC_BATCH] for first in range(0, len(order), _TOPIC_BATCH))
    vectors = torch.cat([encoder.read_names([words[at] for at in batch]) for batch in batches])
    return vectors[torch.tensor(order).argsort()].float()


def name_aspects(
    checkpoint: Checkpoint, aspects: Sequence[NamedAspect], cache: SentenceCache | None = None
) -> Checkpoint:
    """Return a checkpoint for these aspects, which shares the encoder."""
    head = checkpoint.network.head
    assert isinstance(head, NamedCapsules)
    old = checkpoint.config
    rows = {a.name: old.aspects.index(a.name) for a in aspects if _is_learned(a, old)}
    config = replace(
        old,
        aspects=tuple(aspect.name for aspect in aspects),
        hints={aspect.name: aspect.hints for aspect in aspects if aspect.hints},
        learned=tuple(rows),
    )

    def capsule(aspect: NamedAspect) -> Tensor:
        if aspect.name in rows:
            return head.capsules[rows[aspect.name], None]
        compute = partial(compute_capsules, checkpoint, [aspect])
        return remembered(cache, checkpoint.network.encoder, "capsule", str(aspect), compute)

    biases = [head.biases[rows[name]].item() if name in rows else 0.0 for name in config.aspects]
    named = head.with_capsules(torch.cat(list(map(capsule, aspects))))
    named.biases = head.biases.new_tensor(biases)
    return replace(checkpoint, config=config, network=Network(checkpoint.network.encoder, named))


def _is_learned(aspect: NamedAspect, config: Config) -> bool:
    """Tell whether the aspect's capsule was learned from labels, under the same hints."""
    is_known = aspect.name in config.learned and aspect.name in config.aspects
    return is_known and aspect.hints in ((), config.hints.get(aspect.name))


def overlap_notes(checkpoint: Checkpoint) -> list[str]:
    """Return a warning for each of the closest pairs of aspects that mean nearly the same."""
    head, names = checkpoint.network.head, checkpoint.config.aspects
    if not isinstance(head, NamedCapsules):
        return []
    cosines = (head.capsules @ head.capsules.T).triu(1).cpu()
    pairs = (cosines >= _NEARLY_THE_SAME).nonzero().tolist()
    pairs.sort(key=lambda pair: -cosines[pair[0], pair[1]])
    notes = [
        f"'{names[first]}' and '{names[second]}' mean nearly the same to the model, so many "
        "sentences will count under both. Remove one, or add hints that tell them apart."
        for first, second in pairs[:_PAIRS_NAMED]
    ]
    if len(pairs) > _PAIRS_NAMED:
        notes.append(f"In all, {len(pairs)} pairs of aspects overlap like this.")
    return notes
