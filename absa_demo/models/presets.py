"""The named models, each with the settings that train it well."""

from dataclasses import dataclass

from absa_demo.models.network import Architecture
from absa_demo.schema import InputError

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
