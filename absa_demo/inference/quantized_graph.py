"""The layers of a transformer as an ONNX graph, with matrix products in 8-bit integers.

Each token is scaled by its own largest value, so no number depends on the rest of a batch, as it
would under ONNX Runtime's own quantizer. A few channels are far larger than the others, so part of
their size is first moved into the weights (SmoothQuant: Xiao et al., 2023). Before the
attention and after a GELU, the very largest stay in float32 (LLM.int8: Dettmers et al., 2022).
Rounding with error feedback (GPTQ) would take seconds, and lessen the error by a seventh at most.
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


class _Shifted(NamedTuple):
    """A tensor, and what each channel lacks of its true value. A later step makes up for that."""

    name: str
    shift: Floats


class _Rounded(NamedTuple):
    """A tensor in bytes. Its values are `(bytes - zero) * steps * divisors`."""

    bytes: str
    zero: int
    steps: str  # of each token
    divisors: Floats  # of each channel
    is_rounded: NDArray[np.bool_]  # of each channel; the others are left out of the bytes


def has_position_bias(transformer: Any) -> bool:
    return hasattr(transformer.encoder, "relative_attention_bias")  # MPNet


def build_graph(transformer: Any, typical: Mapping[nn.Module, Floats]) -> bytes:
    """Return a model from `states` (B, S, D) to the last layer's, without the marks at both ends.

    `typical` has inputs of each Linear.
    """
    graph, layers = _Layers(typical, transformer.config.hidden_size), transformer.encoder.layer
    # The families name these parts differently, but hold them in the same order.
    linears = [[m for m in layer.modules() if type(m) is nn.Linear] for layer in layers]
    norms = [[m for m in layer.modules() if type(m) is nn.LayerNorm] for layer in layers]
    # What is centred on its typical value rounds better.
    centres = [typical[own[0]].mean(0) for own in linears]
    centres.append(np.zeros_like(centres[0]))
    states = _Shifted(graph.add("Sub", graph.flat("states"), centres[0]), centres[0])
    heads, extra = transformer.config.num_attention_heads, ["bias"] * has_position_bias(transformer)
    for at, (*projections, mix, expand, contract) in enumerate(linears):
        attended = graph.attend(states, projections, heads, *extra)
        if at == len(layers) - 1:
            attended, states = graph.without_marks(attended), graph.without_marks(states)
        [mixed] = graph.project(attended, mix)
        states = graph.add_and_norm(mixed, states, norms[at][0], typical[expand].mean(0))
        # This approximation of the GELU errs far less than the rounding does.
        wide = graph.add("FastGelu", *graph.project(states, expand)[0], domain=_MICROSOFT)
        narrow = graph.project_gelu(wide, contract)
        states = graph.add_and_norm(narrow, states, norms[at][1], centres[at + 1])
    return graph.serialize(["states", *extra], states.name)


@cache
def _pairs_overflow() -> bool:
    """Tell whether two neighbouring products are summed in 16 bits, as they are without VNNI."""
    graph, ones = _Graph(), np.ones((64, 64))
    in_bytes = graph.add("Cast", "x", to=onnx.TensorProto.UINT8)
    product = graph.add("MatMulInteger", in_bytes, (127 * ones).astype(np.int8))
    probe = graph.serialize(["x"], graph.add("Cast", product, to=onnx.TensorProto.FLOAT))
    session = onnxruntime.InferenceSession(probe, providers=["CPUExecutionProvider"])
    [sums] = session.run(None, {"x": (255 * ones).astype(np.float32)})
    return bool((sums != 64 * 255 * 127).any())


def _reach(weights: Floats) -> Floats:
    """Return the largest value of each row that has to fit in a signed byte."""
    reach: Floats = np.abs(weights).max(1)
    if _pairs_overflow():
        reach = np.maximum(reach, np.abs(weights[:, ::2] + weights[:, 1::2]).max(1))
    return reach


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

    def __init__(self) -> None:
        self._names, self._graph = map("t{}".format, count()), onnx.GraphProto(name="layers")

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        named = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self._graph.node.append(
            helper.make_node(operator, named, [out := next(self._names)], **attributes)
        )
        return out

    def _constant(self, values: Any) -> str:
        self._graph.initializer.append(
            numpy_helper.from_array(np.asarray(values), name := next(self._names))
        )
        return name

    def serialize(self, inputs: list[str], output: str) -> bytes:
        floats = onnx.TensorProto.FLOAT
        self._graph.input.extend(helper.make_tensor_value_info(n, floats, None) for n in inputs)
        self._graph.output.append(helper.make_tensor_value_info(output, floats, None))
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_MICROSOFT, 1)]
        model = helper.make_model(self._graph, opset_imports=versions, ir_version=8)
        return bytes(model.SerializeToString())


class _Layers(_Graph):
    """The steps of a transformer. Outside the attention, a batch is (tokens, channels)."""

    def __init__(self, typical: Mapping[nn.Module, Floats], width: int) -> None:
        super().__init__()
        self._typical, self._width, self._shape = typical, width, self.add("Shape", "states")

    def flat(self, name: str) -> str:
        return self.add("Reshape", name, np.array([-1, self._width]))

    def without_marks(self, values: _Shifted) -> _Shifted:
        by_text = self.add("Reshape", values.name, self._shape)
        return values._replace(name=self.flat(self.add("Slice", by_text, [1], [-1], [1])))

    def attend(
        self, states: _Shifted, projections: list[nn.Linear], heads: int, bias: str = ""
    ) -> _Shifted:
        """`projections` make the queries, keys and values. `bias` is added to the scores."""
        queries, keys, values = self.project(states, *projections, exact_share=_EXACT_SHARE)
        # The softmax ignores a shift of the keys, and passes on one of the values.
        inputs = self.add("Add", *queries), keys.name, values.name
        attended = self.add(
            "MultiHeadAttention",
            *(self.add("Reshape", each, self._shape) for each in inputs),
            *("", "", bias),
            domain=_MICROSOFT,
            num_heads=heads,
        )
        return _Shifted(self.flat(attended), values.shift)

    def add_and_norm(
        self, product: _Shifted, states: _Shifted, norm: nn.LayerNorm, centre: Floats
    ) -> _Shifted:
        """In three steps, since ONNX Runtime's one operator for this takes twice as long."""
        summed = self.add("Add", product.name, states.name)
        summed = self.add("Add", summed, product.shift + states.shift)
        weights = norm.weight.numpy(), norm.bias.numpy() - centre
        return _Shifted(self.add("LayerNormalization", summed, *weights, epsilon=norm.eps), centre)

    def project(
        self, values: _Shifted, *layers: nn.Linear, exact_share: float = 0
    ) -> list[_Shifted]:
        """Apply each of the layers to the same values."""
        reach, weights = _extremes(self._typical[layers[0]] - values.shift, layers)
        divisors, is_rounded = _divisors(reach, weights), _smallest(reach * weights, exact_share)
        evened = self.add("Mul", values.name, is_rounded / divisors)
        sizes = self.add("ReduceMax", self.add("Abs", evened), axes=[1])
        rounded = _Rounded(*self._round(evened, sizes, 128), divisors, is_rounded)
        return self._apply(values, rounded, layers)

    def project_gelu(self, values: str, layer: nn.Linear) -> _Shifted:
        """The same for the output of a GELU, which needs few of its bytes for negative values."""
        reach, weights = _extremes(self._typical[layer], [layer])
        divisors = _divisors(reach, weights).clip(_LEAST_DIVISOR)
        is_rounded = _smallest(reach * weights, _EXACT_GELU_SHARE)
        evened, zero = self.add("Mul", values, is_rounded / divisors), 32
        least_size = np.float32(-_LEAST_GELU / _LEAST_DIVISOR * (255 - zero) / zero)
        sizes = self.add("Max", self.add("ReduceMax", evened, axes=[1]), least_size)
        rounded = _Rounded(*self._round(evened, sizes, zero), divisors, is_rounded)
        return self._apply(_Shifted(values, np.zeros_like(divisors)), rounded, [layer])[0]

    def _round(self, evened: str, sizes: str, zero: int) -> tuple[str, int, str]:
        steps = self.add("Mul", sizes, np.float32(1 / (255 - zero)))  # (tokens, 1)
        in_a_row = self.add("Reshape", steps, np.array([-1]))
        zeros = self.add("Expand", np.uint8(zero), self.add("Shape", in_a_row))
        return self.add("QuantizeLinear", evened, in_a_row, zeros, axis=0), zero, steps

    def _apply(
        self, values: _Shifted, rounded: _Rounded, layers: Sequence[nn.Linear]
    ) -> list[_Shifted]:
        """Add up each layer's products with the rounded channels, and with the others."""
        if not len(largest := np.flatnonzero(~rounded.is_rounded)):
            return [self._multiply(rounded, values.shift, layer) for layer in layers]
        exact, sums = self.add("Gather", values.name, largest, axis=1), []
        for layer in layers:
            name, shift = self._multiply(rounded, values.shift, layer)
            weights = layer.weight.numpy().T[largest]
            sums.append(_Shifted(self.add("Gemm", exact, weights, name), shift))
        return sums

    def _multiply(self, values: _Rounded, shift: Floats, layer: nn.Linear) -> _Shifted:
        own = layer.weight.numpy()  # (outputs, inputs)
        exact = own * (values.is_rounded * values.divisors)
        steps = (_reach(exact) + 1e-9) / 127
        weights = np.rint(exact / steps[:, None])
        # The bias makes up for the shift, and for what rounding does to a typical input.
        mean = (self._typical[layer].mean(0) - shift) * values.is_rounded
        shortfall = own @ (shift + mean) - steps * (weights @ (mean / values.divisors))
        product = self.add(
            "MatMulIntegerToFloat",
            *(values.bytes, weights.astype(np.int8).T),
            *(np.float32(1), steps, np.uint8(values.zero), np.int8(0)),
            domain=_MICROSOFT,
        )
        return _Shifted(self.add("Mul", product, values.steps), layer.bias.numpy() + shortfall)
