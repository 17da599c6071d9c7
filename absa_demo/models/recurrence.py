"""Bidirectional RNNs over right-padded rows."""

from typing import Literal

import torch
from torch import Tensor, nn

from absa_demo.models.layers import tanh_

Cell = Literal["lstm", "gru"]


def _mirror(mask: Tensor) -> Tensor:
    """Each position's partner (B, T) when a row is reversed within its length."""
    positions = torch.arange(mask.size(1), device=mask.device)
    return torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)


class BiRNN(nn.Module):
    """An LSTM or GRU in each direction.

    Reversing each row within its length keeps padding out of both directions without packed
    sequences, which shut out the CPU's fused kernels.

    Those kernels project every input anew. To predict on a CPU it is faster to project what
    repeats only once, and to take the steps ourselves.
    """

    def __init__(self, cell: Cell, inputs: int, width: int) -> None:
        super().__init__()
        rnn = {"lstm": nn.LSTM, "gru": nn.GRU}[cell]
        self.rightward = rnn(inputs, width, batch_first=True)
        self.leftward = rnn(inputs, width, batch_first=True)

    def is_cpu_inference(self, inputs: Tensor) -> bool:
        return inputs.is_cpu and not self.training and not torch.is_grad_enabled()

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        """inputs (B, T, I), mask (B, T) -> (B, T, 2 * width)."""
        rows, steps = mask.shape
        index = (_mirror(mask) + steps * torch.arange(rows, device=mask.device)[:, None]).flatten()

        def reverse(sequence: Tensor) -> Tensor:
            return sequence.flatten(0, 1).index_select(0, index).view(rows, steps, -1)

        leftward = reverse(self.leftward(reverse(inputs))[0])
        return torch.cat([self.rightward(inputs)[0], leftward], -1)

    def over_words(self, vectors: Tensor, ids: Tensor, mask: Tensor) -> Tensor:
        """The same as `forward(vectors[ids], mask)`, projecting each distinct word once."""
        words, places = torch.unique(ids, return_inverse=True)
        return self._step(vectors[words], places, vectors.new_empty(1, 0), mask)[0]

    def per_aspect(self, inputs: Tensor, embeddings: Tensor, mask: Tensor) -> Tensor:
        """Read each text joined to each embedding: (B, T, I), (A, E) -> (B, T, A, 2 * width)."""
        aspects, (texts, steps) = len(embeddings), mask.shape
        # The CPU has no fused kernel for a GRU, so it also learns faster by our steps.
        if self.is_cpu_inference(inputs) or (inputs.is_cpu and self.rightward.mode == "GRU"):
            places = torch.arange(texts * steps).view(texts, steps)
            states = self._step(inputs.flatten(0, 1), places, embeddings, mask)
        else:
            repeated = embeddings[:, None, None].expand(-1, texts, steps, -1)
            joined = torch.cat([inputs.expand(aspects, -1, -1, -1), repeated], -1)
            states = self(joined.flatten(0, 1), mask.repeat(aspects, 1))
        return states.view(aspects, texts, steps, -1).permute(1, 2, 0, 3)

    def _step(self, inputs: Tensor, places: Tensor, embeddings: Tensor, mask: Tensor) -> Tensor:
        """Read `inputs[places]` joined to each embedding, which only changes the gates' bias.

        inputs (N, I), places (B, T), embeddings (A, E) -> (A, B, T, 2 * width).
        """
        aspects, (texts, steps), width = len(embeddings), mask.shape, self.rightward.hidden_size
        mirror, size = _mirror(mask), inputs.size(1)
        projected, biases, recurrent = [], [], []
        for rnn, order in ((self.rightward, places), (self.leftward, places.gather(1, mirror))):
            weight, from_state, bias, state_bias = rnn.all_weights[0]
            projected.append(nn.functional.embedding(order.T, inputs @ weight[:, :size].T))
            biases.append((bias + embeddings @ weight[:, size:].T, state_bias))
            recurrent.append(from_state.T)
        operands = (
            torch.stack(projected, 1)[:, :, None],
            torch.stack([bias for bias, _ in biases])[:, :, None],
            torch.stack([bias for _, bias in biases])[:, None, None],
            torch.stack(recurrent),
        )
        if self.is_cpu_inference(inputs):
            states = inputs.new_empty(steps + 1, 2, aspects, texts, width)
            states[0] = 0
            (_gru if self.rightward.mode == "GRU" else _lstm)(*operands, states)
        else:
            states = _differentiable_gru(*operands)
        # One lookup puts the texts first, turns the leftward states back, and joins the two.
        times = 1 + torch.stack([torch.arange(steps).expand(texts, -1), mirror], -1)  # (B, T, 2)
        lanes = torch.arange(aspects * texts).view(aspects, texts, 1, 1)
        rows = (2 * times + torch.arange(2)) * (aspects * texts) + lanes
        return nn.functional.embedding(rows, states.view(-1, width)).flatten(-2)


# Both take projected inputs (T, 2, 1, B, G), their bias (2, A, 1, G), the state's bias (2, 1, 1, G)
# and weights (2, H, G), for G gate units. They fill states (1 + T, 2, A, B, H) from the first on.


def _lstm(
    inputs: Tensor, bias: Tensor, state_bias: Tensor, weights: Tensor, states: Tensor
) -> None:
    bias, memory = bias + state_bias, torch.zeros_like(states[0])
    gates = states.new_empty(*memory.shape[:-1], weights.size(-1))
    write, keep, new, show = gates.chunk(4, -1)
    flat_gates, flat_states = gates.flatten(1, 2), states.flatten(2, 3)
    for step, (projected, state) in enumerate(zip(inputs, states[1:], strict=True)):
        torch.add(projected, bias, out=gates)
        if step:
            flat_gates.baddbmm_(flat_states[step], weights)
        # tanh(x) = 2 sigmoid(2x) - 1, so that one call serves all four gates.
        new.mul_(2)
        gates.sigmoid_()
        memory.mul_(keep).addcmul_(write, new, value=2).sub_(write)
        tanh_(state.copy_(memory)).mul_(show)


def _gru(inputs: Tensor, bias: Tensor, state_bias: Tensor, weights: Tensor, states: Tensor) -> None:
    width = states.size(-1)
    # The new state's input stays out of the sum, since the reset gate does not scale it.
    for_gates, for_new = torch.split(inputs, 2 * width, -1)
    gate_bias, new_bias = torch.split(bias, 2 * width, -1)
    gate_weights, new_weights = (part.contiguous() for part in torch.split(weights, 2 * width, -1))
    gate_bias, state_bias = gate_bias + state_bias[..., :-width], state_bias[:, 0, :, -width:]
    gates, new = states.new_empty(*states.shape[1:-1], 2 * width), torch.empty_like(states[0])
    reset, keep = gates.chunk(2, -1)
    flat_gates, flat_new = gates.flatten(1, 2), new.flatten(1, 2)
    for to_gates, to_new, flat, before, after in zip(
        for_gates, for_new, states.flatten(2, 3), states, states[1:], strict=False
    ):
        torch.add(to_gates, gate_bias, out=gates)
        flat_gates.baddbmm_(flat, gate_weights).sigmoid_()
        torch.baddbmm(state_bias, flat, new_weights, out=flat_new)
        tanh_(torch.addcmul(to_new, reset, new, out=new).add_(new_bias))
        torch.lerp(new, before, keep, out=after)


def _differentiable_gru(
    inputs: Tensor, bias: Tensor, state_bias: Tensor, weights: Tensor
) -> Tensor:
    """The states of `_gru`, with nothing overwritten."""
    lanes, width = (bias.size(1), inputs.size(-2)), weights.size(1)
    states = [inputs.new_zeros(2, lanes[0] * lanes[1], width)]
    for projected in inputs:
        reset, keep, new = (projected + bias).flatten(1, 2).chunk(3, -1)
        recalled = torch.baddbmm(state_bias[:, 0], states[-1], weights).chunk(3, -1)
        new = torch.addcmul(new, (reset + recalled[0]).sigmoid(), recalled[2]).tanh()
        states.append(torch.addcmul(new, (keep + recalled[1]).sigmoid(), states[-1] - new))
    return torch.unflatten(torch.stack(states), 2, lanes)
