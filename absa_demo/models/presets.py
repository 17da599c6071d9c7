"""The named models, each with the settings that train it well."""

from collections.abc import Callable
from dataclasses import dataclass

from absa_demo.models.as_capsules import ASCapsules
from absa_demo.models.base import Architecture, Head, Network, RecurrentEncoder, Sizes
from absa_demo.models.joint import Joint, UnsharedJoint
from absa_demo.schema import InputError

HEADS: dict[str, Callable[[Architecture, Sizes], Head]] = {
    "as-capsules": ASCapsules,
    "joint": Joint,
    "joint-unshared": UnsharedJoint,
}
TITLES = {
    "as-capsules": "AS-Capsules (Wang et al., 2019)",
    "joint": "Joint model with a shared sentiment layer (Li et al., 2020)",
    "joint-unshared": "Joint model with a sentiment layer per aspect (Li et al., 2020)",
}

# AS-Capsules runs an RNN per aspect, so its cost grows with their number.
MANY_ASPECTS = 20


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    rate: float
    vector_rate: float = 0.0  # 0 keeps the word vectors frozen
    weight_decay: float = 0.01
    word_dropout: float = 0.05  # also teaches the model what an unknown word is


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    schedule: Schedule
    threshold: float | None = None  # None: chosen on the validation texts


PRESETS = {
    "as-capsules": Preset(Architecture("as-capsules", 256, 0.5), Schedule(12, 16, 1e-3, 1e-4), 0.5),
    "joint": Preset(Architecture("joint", 100, 0.5), Schedule(20, 32, 3e-3, 1e-4)),
    "joint-unshared": Preset(
        Architecture("joint-unshared", 100, 0.5), Schedule(20, 32, 3e-3, 1e-4)
    ),
    "small-capsules": Preset(Architecture("as-capsules", 48, 0.3), Schedule(6, 32, 5e-3)),
    "small-joint": Preset(Architecture("joint", 64, 0.3), Schedule(12, 32, 4e-3)),
}
PRESET_NAMES = ("small", *PRESETS)


def find_preset(name: str, aspects: int) -> Preset:
    if name == "small":
        name = "small-joint" if aspects > MANY_ASPECTS else "small-capsules"
    if name not in PRESETS:
        raise InputError(f"There is no preset '{name}'. Choose from: {', '.join(PRESET_NAMES)}.")
    return PRESETS[name]


def build_network(architecture: Architecture, sizes: Sizes) -> Network:
    head = HEADS[architecture.head](architecture, sizes)
    return Network(RecurrentEncoder(architecture, sizes), head)
