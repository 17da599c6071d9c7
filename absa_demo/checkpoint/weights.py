"""A config's network, and its weights as they are stored."""

from functools import partial

import torch

from absa_demo.checkpoint.bases import load_base
from absa_demo.checkpoint.config import CONFIG, VOCABULARY, WEIGHTS, Config
from absa_demo.models.encoders.naming import NamingEncoder
from absa_demo.models.encoders.transformer import TransformerEncoder
from absa_demo.models.encoders.words import WordEncoder
from absa_demo.models.heads import build_head
from absa_demo.models.network import Network, Weights, exclusive, require_shapes
from absa_demo.schema import InputError
from absa_demo.text.vocabulary import Vocabulary


def build_network(config: Config, vocabulary: Vocabulary) -> Network:
    """Return a network with fresh weights. This is the one place that chooses an encoder."""
    architecture, sizes = config.architecture, config.sizes
    head = build_head(architecture, sizes)
    if base := config.base:
        load = partial(load_base, base)
        kind = NamingEncoder if config.takes_names else TransformerEncoder
        return Network(kind(architecture, sizes, base.repo_id, load), head)
    if config.takes_names:
        raise ValueError("only a base can read the names of aspects.")
    return Network(WordEncoder(architecture, sizes, vocabulary, head.reads_states), head)


def compress(network: Network) -> Weights:
    """Return the weights to store, in 16 bits unless the encoder has made them smaller."""
    with exclusive(network.device):
        weights = network.encoder.pack() | network.head.state_dict(prefix="head.")
        # Copies, since safetensors refuses the one buffer that cuDNN gives an RNN's weights.
        return {
            name: tensor.detach().to("cpu", torch.float16, copy=True)
            if tensor.is_floating_point()
            else tensor
            for name, tensor in weights.items()
        }


def stored_bytes(network: Network) -> int:
    return sum(tensor.nbytes for tensor in compress(network).values())


def restore(config: Config, vocabulary: Vocabulary, stored: Weights) -> Network:
    """Undo `compress`. Every tensor must be there, in the shape that the config implies."""
    try:
        with torch.device("meta"):  # allocates nothing, whatever sizes the config claims
            network = build_network(config, vocabulary)
    except (ValueError, RuntimeError, ArithmeticError, TypeError) as error:
        raise InputError(f"{CONFIG} describes a network that cannot be built: {error}") from error
    weights = {name: tensor.float() for name, tensor in stored.items()}
    if broken := [name for name, tensor in weights.items() if not tensor.sum().isfinite()]:
        raise InputError(f"{WEIGHTS} holds values that are not numbers, in {broken[0]}.")
    try:
        weights = network.encoder.unpack(weights)
        require_shapes(network.state_dict(), weights)
    except ValueError as error:
        raise InputError(f"{WEIGHTS} does not match {CONFIG} and {VOCABULARY}: {error}") from error
    network.load_state_dict(weights, assign=True)
    return network.eval().requires_grad_(False)
