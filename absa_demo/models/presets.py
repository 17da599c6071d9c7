"""The named models, each with the settings that train it well."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from absa_demo.models.encoders.transformer import AnchoredCapsules, TransformerEncoder
from absa_demo.models.heads import baselines
from absa_demo.models.heads.as_capsules import ASCapsules
from absa_demo.models.heads.joint import Joint, UnsharedJoint
from absa_demo.models.network import Architecture, Head, Network, Sizes, WordEncoder
from absa_demo.schema import InputError


class System(NamedTuple):
    head: Callable[[Architecture, Sizes], Head]
    name: str
    source: str


SYSTEMS = {
    "as-capsules": System(ASCapsules, "AS-Capsules", "Wang et al., 2019"),
    "joint": System(Joint, "Joint model", "Li et al., 2020"),
    "joint-unshared": System(UnsharedJoint, "Joint model, unshared", "Li et al., 2020"),
    "bi-lstm": System(baselines.BiLSTM, "Bi-LSTM", "a baseline of Wang et al., 2019"),
    "ae-lstm": System(baselines.AELSTM, "AE-LSTM", "Wang et al., 2016"),
    "at-lstm": System(baselines.ATLSTM, "AT-LSTM", "Wang et al., 2016"),
    "atae-lstm": System(baselines.ATAELSTM, "ATAE-LSTM", "Wang et al., 2016"),
    "rnn-capsule": System(baselines.RNNCapsule, "RNN-Capsule", "Wang et al., 2018"),
    "end-to-end-lstm": System(baselines.EndToEndLSTM, "End-to-end LSTM", "Schmitt et al., 2018"),
    "end-to-end-cnn": System(baselines.EndToEndCNN, "End-to-end CNN", "Schmitt et al., 2018"),
    "encoder": System(AnchoredCapsules, "AS-Capsules on a transformer", "after Wang et al., 2019"),
}

# AS-Capsules runs an RNN per aspect, so its cost grows with their number.
MANY_ASPECTS = 20


@dataclass(frozen=True, kw_only=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    pretrained_learning_rate: float = 0.0  # of the word vectors or the adapter; 0 freezes them
    weight_decay: float = 0.01
    word_dropout: float = 0.05  # also teaches the model what an unknown word is
    bfloat16: bool = False  # twice as fast where the processor has it, and far slower elsewhere


@dataclass(frozen=True)
class Preset:
    architecture: Architecture
    schedule: Schedule
    threshold: float | None = None  # None: chosen on the validation texts


PRESETS = {
    "as-capsules": Preset(
        Architecture("as-capsules", 256, 0.5),
        Schedule(epochs=12, batch_size=16, learning_rate=1e-3, pretrained_learning_rate=1e-4),
        0.5,
    ),
    "joint": Preset(
        Architecture("joint", 100, 0.5),
        Schedule(epochs=20, batch_size=32, learning_rate=3e-3, pretrained_learning_rate=1e-4),
    ),
    "joint-unshared": Preset(
        Architecture("joint-unshared", 100, 0.5),
        Schedule(epochs=20, batch_size=32, learning_rate=3e-3, pretrained_learning_rate=1e-4),
    ),
    **{
        name: Preset(
            Architecture(name, 128, 0.5),
            Schedule(epochs=10, batch_size=32, learning_rate=2e-3, pretrained_learning_rate=1e-4),
            0.5,
        )
        for name in ("bi-lstm", "ae-lstm", "at-lstm", "atae-lstm", "rnn-capsule")
    },
    **{
        name: Preset(
            Architecture(name, 100, 0.5),
            Schedule(epochs=20, batch_size=32, learning_rate=2e-3, pretrained_learning_rate=1e-4),
        )
        for name in ("end-to-end-lstm", "end-to-end-cnn")
    },
    "encoder": Preset(
        Architecture("encoder", 64, 0.1, "gru", rank=8),
        Schedule(
            epochs=5,
            batch_size=16,
            learning_rate=1.5e-3,
            pretrained_learning_rate=6e-4,
            word_dropout=0.0,
        ),
    ),
    "small-capsules": Preset(
        Architecture("as-capsules", 48, 0.3), Schedule(epochs=6, batch_size=32, learning_rate=5e-3)
    ),
    "small-joint": Preset(
        Architecture("joint", 64, 0.3), Schedule(epochs=12, batch_size=32, learning_rate=4e-3)
    ),
}
PRESET_NAMES = ("small", *PRESETS)


def find_preset(name: str, aspects: int) -> Preset:
    if name == "small":
        name = "small-joint" if aspects > MANY_ASPECTS else "small-capsules"
    if name not in PRESETS:
        raise InputError(f"There is no preset '{name}'. Choose from: {', '.join(PRESET_NAMES)}.")
    return PRESETS[name]


def build_network(architecture: Architecture, sizes: Sizes) -> Network:
    head = SYSTEMS[architecture.head].head(architecture, sizes)
    if architecture.rank:
        return Network(TransformerEncoder(architecture, sizes), head)
    return Network(WordEncoder(architecture, sizes, head.reads_states), head)
