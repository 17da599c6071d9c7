"""The layers of a BERT-like transformer as an ONNX graph, with matrix products in 8-bit integers.

Each token is scaled by its own largest value, so no number depends on the rest of a batch, as it
would under ONNX Runtime's own quantizer. A few channels are far larger than the others, so part of
their size is first moved into the weights (SmoothQuant: Xiao et al., 2023). Before the
attention and after a GELU, the very largest stay in float32 (LLM.int8: Dettmers et al., 2022).
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from torch import nn

Floats = NDArray[np.float32]
_MICROSOFT = "com.microsoft"  # the domain of ONNX Runtime's fused operators
_EXACT_SHARE = 1 / 24  # of the channels that enter the attention
_EXACT_GELU_SHARE = 1 / 128  # more would cost time, and hardly lessen the error
_LEAST_GELU, _LEAST_DIVISOR = -0.17, 0.7


class _Rounded(NamedTuple):
    """A tensor in bytes. Its values are `(bytes - zero) * step * sizes * divisors + centre`."""

    bytes: str
    zero: int
    step: float
    sizes: str  # of each token
    divisors: Floats  # of each channel
    centre: Floats
    is_rounded: NDArray[np.bool_]  # of each channel; the others are left out of the bytes


def has_position_bias(transformer: Any) -> bool:
    return hasattr(transformer.encoder, "relative_attention_bias")  # MPNet


def build_graph(transformer: Any, typical: Mapping[nn.Module, Floats]) -> bytes:
    """Return a model from `states` to the last layer's. `typical` has inputs of each Linear."""
    graph, states = _Graph(typical), "states"
    bias = ["", "", "bias"] if has_position_bias(transformer) else []
    heads = transformer.config.num_attention_heads
    for layer in transformer.encoder.layer:
        # The families name these parts differently, but hold them in the same order.
        *projections, mix, expand, contract = (m for m in layer.modules() if type(m) is nn.Linear)
        first_norm, second_norm = (m for m in layer.modules() if type(m) is nn.LayerNorm)
        inputs = *graph.project(states, *projections, exact_share=_EXACT_SHARE), *bias
        attended = graph.add("MultiHeadAttention", *inputs, domain=_MICROSOFT, num_heads=heads)
        states = graph.add_and_norm(*graph.project(attended, mix), states, norm=first_norm)
        wide = graph.add("Gelu", *graph.project(states, expand), domain=_MICROSOFT)
        states = graph.add_and_norm(*graph.project_gelu(wide, contract), states, norm=second_norm)
    return graph.serialize(["states", *filter(None, bias)], states)


@cache
def _pairs_overflow() -> bool:
    """Tell whether two neighbouring products are summed in 16 bits, as they are without VNNI."""
    graph, ones = _Graph({}), np.ones((64, 64))
    in_bytes = graph.add("Cast", "x", to=onnx.TensorProto.UINT8)
    product = graph.add("MatMulInteger", in_bytes, (127 * ones).astype(np.int8))
    probe = graph.serialize(["x"], graph.add("Cast", product, to=onnx.TensorProto.FLOAT))
    session = onnxruntime.InferenceSession(probe, providers=["CPUExecutionProvider"])
    [sums] = session.run(None, {"x": (255 * ones).astype(np.float32)})
    return bool((sums != 64 * 255 * 127).any())


def _reach(weights: Floats) -> Floats:
    """Return the largest value of each row that has to fit in a signed byte."""
    if _pairs_overflow():
        weights = np.hstack([weights, weights[:, ::2] + weights[:, 1::2]])
    return np.asarray(np.abs(weights).max(1))


def _extremes(typical: Floats, layers: Sequence[nn.Linear]) -> tuple[Floats, Floats]:
    """Return how large each channel may get, and its largest weight."""
    weights = np.max([np.abs(layer.weight.numpy()).max(0) for layer in layers], 0)
    return np.abs(typical).max(0) + 3 * typical.std(0), weights


def _divisors(reach: Floats, weights: Floats) -> Floats:
    """Return what to divide each channel by, so that it is no harder to round than its weights."""
    divisors = np.sqrt((reach + 0.5) / (weights + 1e-6))
    return np.asarray(divisors / np.median(divisors), np.float32)


def _smallest(sizes: Floats, left_out: float) -> NDArray[np.bool_]:
    """Return for each channel whether it is outside that share of the largest."""
    return np.asarray((-sizes).argsort().argsort() >= int(left_out * len(sizes)))


class _Graph:
    """Collects the nodes of an ONNX graph. A tensor goes by its name."""

    def __init__(self, typical: Mapping[nn.Module, Floats]) -> None:
        self._typical, self._names = typical, map("t{}".format, count())
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        named = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._nodes.append(helper.make_node(operator, named, [next(self._names)], **attributes))
        return str(self._nodes[-1].output[0])

    def _constant(self, values: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(values), next(self._names)))
        return str(self._constants[-1].name)

    def project(self, values: str, *layers: nn.Linear, exact_share: float = 0) -> list[str]:
        """Apply each of the layers to the same values."""
        typical = self._typical[layers[0]]
        centre = typical.mean(0)
        reach, weights = _extremes(typical - centre, layers)
        divisors, is_rounded = _divisors(reach, weights), _smallest(reach * weights, exact_share)
        evened = self.add("Mul", self.add("Sub", values, centre), is_rounded / divisors)
        sizes = self.add("ReduceMax", self.add("Abs", evened), axes=[-1])
        rounded = self._round(evened, sizes, 128, divisors, centre, is_rounded)
        return self._apply(values, rounded, layers)

    def project_gelu(self, values: str, layer: nn.Linear) -> list[str]:
        """The same for the output of a GELU, which needs few of its bytes for negative values."""
        reach, weights = _extremes(self._typical[layer], [layer])
        divisors = _divisors(reach, weights).clip(_LEAST_DIVISOR)
        is_rounded = _smallest(reach * weights, _EXACT_GELU_SHARE)
        evened, zero = self.add("Mul", values, is_rounded / divisors), 32
        least_size = np.float32(-_LEAST_GELU / _LEAST_DIVISOR * (255 - zero) / zero)
        sizes = self.add("Max", self.add("ReduceMax", evened, axes=[-1]), least_size)
        rounded = self._round(evened, sizes, zero, divisors, np.zeros_like(divisors), is_rounded)
        return self._apply(values, rounded, [layer])

    def _apply(self, values: str, rounded: _Rounded, layers: Sequence[nn.Linear]) -> list[str]:
        """Add up each layer's products with the rounded channels, and with the others."""
        products = [self._multiply(rounded, layer) for layer in layers]
        if not len(largest := np.flatnonzero(~rounded.is_rounded)):
            return products
        exact = self.add("Gather", values, largest, axis=-1)
        return [
            self.add("Add", product, self.add("MatMul", exact, layer.weight.numpy().T[largest]))
            for product, layer in zip(products, layers, strict=True)
        ]

    def _round(self, evened: str, sizes: str, zero: int, *channels: NDArray[Any]) -> _Rounded:
        step = 1 / (255 - zero)
        scaled = self.add("Mul", evened, self.add("Reciprocal", sizes))
        in_bytes = self.add("QuantizeLinear", scaled, np.float32(step), np.uint8(zero))
        return _Rounded(in_bytes, zero, step, sizes, *channels)

    def _multiply(self, values: _Rounded, layer: nn.Linear) -> str:
        own = layer.weight.numpy() * values.is_rounded  # (outputs, inputs)
        exact = own * values.divisors
        steps = (_reach(exact) + 1e-9) / 127
        weights = np.rint(exact / steps[:, None])
        # The bias makes up for the centre, and for what rounding does to a typical input.
        mean = self._typical[layer].mean(0)
        shortfall = own @ mean - steps * (weights @ ((mean - values.centre) / values.divisors))
        product = self.add(
            "MatMulIntegerToFloat",
            *(values.bytes, weights.astype(np.int8).T),
            *(np.float32(values.step), steps, np.uint8(values.zero), np.int8(0)),
            domain=_MICROSOFT,
        )
        scaled = self.add("Mul", product, values.sizes)
        return self.add("Add", scaled, layer.bias.numpy() + shortfall)

    def add_and_norm(self, *summands: str, norm: nn.LayerNorm) -> str:
        """Written out, since ONNX Runtime's own operator for this takes several times as long."""
        summed = self.add("Add", *summands)
        centred = self.add("Sub", summed, self.add("ReduceMean", summed, axes=[-1]))
        variance = self.add("ReduceMean", self.add("Mul", centred, centred), axes=[-1])
        spread = self.add("Sqrt", self.add("Add", variance, np.float32(norm.eps)))
        normed = self.add("Mul", centred, self.add("Reciprocal", spread))
        return self.add("Add", self.add("Mul", normed, norm.weight.numpy()), norm.bias.numpy())

    def serialize(self, inputs: list[str], output: str) -> bytes:
        floats = onnx.TensorProto.FLOAT
        *starts, end = (helper.make_tensor_value_info(n, floats, None) for n in (*inputs, output))
        graph = helper.make_graph(self._nodes, "layers", starts, [end], self._constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=8)
        return bytes(model.SerializeToString())
