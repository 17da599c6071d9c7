"""The heads, a file per paper, and the names under which a checkpoint knows them."""

from collections.abc import Callable
from typing import NamedTuple

from absa_demo.models.heads import baselines
from absa_demo.models.heads.anchored import AnchoredCapsules
from absa_demo.models.heads.as_capsules import ASCapsules
from absa_demo.models.heads.joint import Joint, UnsharedJoint
from absa_demo.models.heads.named_capsules import NamedCapsules
from absa_demo.models.network import Architecture, Head, Sizes

ANY_ASPECT = "any-aspect"  # the one system without a preset: a recipe trains it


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
    ANY_ASPECT: System(NamedCapsules, "Capsules from names", "after both papers"),
}


def build_head(architecture: Architecture, sizes: Sizes) -> Head:
    return SYSTEMS[architecture.head].head(architecture, sizes)
