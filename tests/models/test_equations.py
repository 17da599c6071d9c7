"""Both papers' models against their equations, written out a text and an aspect at a time."""

import pytest
import torch
from torch import cat, log, relu, sigmoid, softmax, stack, tanh

from absa_demo.models.batch import ABSENT, UNJUDGED
from absa_demo.models.network import Architecture
from tests.support.networks import batch_of, small_network

ROWS = [[1, 2, 3, 4, 5], [6, 2], [7, 7, 1]]
TARGETS = torch.tensor([[0, ABSENT, 2], [ABSENT, ABSENT, ABSENT], [1, UNJUDGED, ABSENT]])
ASPECTS = range(3)


def build(head, **options):
    torch.manual_seed(0)
    network = small_network(Architecture(head, 4, 0.5, **options), labels=3, vector_width=6)
    for weights in network.parameters():
        torch.nn.init.normal_(weights, std=0.5)
    return network.double().eval()


def recur(rnn, inputs):
    state = memory = torch.zeros(rnn.hidden_size).double()
    for x in inputs:
        from_input = rnn.weight_ih_l0 @ x + rnn.bias_ih_l0
        from_state = rnn.weight_hh_l0 @ state + rnn.bias_hh_l0
        if rnn.mode == "LSTM":
            write, keep, new, show = (from_input + from_state).chunk(4)
            memory = sigmoid(keep) * memory + sigmoid(write) * tanh(new)
            state = sigmoid(show) * tanh(memory)
        else:
            reset, keep, _ = sigmoid(from_input + from_state).chunk(3)
            new = tanh(from_input.chunk(3)[2] + reset * from_state.chunk(3)[2])
            state = keep * state + (1 - keep) * new
        yield state


def both_ways(rnn, inputs):
    leftward = list(recur(rnn.leftward, inputs[::-1]))[::-1]
    return [cat(pair) for pair in zip(recur(rnn.rightward, inputs), leftward, strict=True)]


def pool(weights, values):
    return sum(weight * value for weight, value in zip(weights, values, strict=True))


def linear(layer, aspect, x):
    if isinstance(layer, torch.nn.Linear):
        return layer.weight @ x + layer.bias
    return layer.weight[aspect] @ x + (0 if layer.bias is None else layer.bias[aspect])


def capsule(network, ids, j):
    head, embedding = network.head, network.head.capsules[j]
    low = both_ways(network.encoder.rnn, [network.encoder.vectors[i] for i in ids])  # eq. 2
    high = both_ways(head.shared_rnn, [cat([h, embedding]) for h in low])  # eq. 3

    def attend(layer):  # eq. 5-6
        own = linear(layer.from_capsules, j, embedding)
        hidden = [tanh(linear(layer.from_states, j, h) + own) for h in high]
        return softmax(cat([linear(layer.score, j, m) for m in hidden]), 0)

    weights = {name: attend(layer) for name, layer in head.attend.items()}
    topic, feeling = (
        cat([pool(weights[name], high), pool(weights[name], low), pool(weights["shared"], high)])
        for name in ("aspect", "sentiment")
    )
    probability = sigmoid(linear(head.detect, j, topic))[0]  # eq. 11
    return probability, softmax(linear(head.classify, j, feeling), 0), weights  # eq. 14


def joint(network, ids, j):
    head, words = network.head, [network.encoder.vectors[i] for i in ids]
    states = both_ways(network.encoder.rnn, words)

    def f(layer, values):
        scores = [linear(layer.score, j, tanh(linear(layer.project, j, v))) for v in values]
        return softmax(cat(scores), 0)

    def g(values, query):
        return softmax(stack([query @ v for v in values]), 0)

    def two_layers(layers, x):
        return linear(layers[2], j, relu(linear(layers[0], j, x)))

    on_words, on_states = f(head.attend_vectors, words), f(head.attend_states, states)
    v_x, v_h = pool(on_words, words), pool(on_states, states)
    g_x, g_h = g(words, v_x), g(states, v_h)
    return (
        sigmoid(two_layers(head.detect, cat([v_x, v_h])))[0],
        softmax(two_layers(head.classify, cat([pool(g_x, words), pool(g_h, states)])), 0),
        {
            "aspect": on_words,
            "aspect_states": on_states,
            "sentiment_vectors": g_x,
            "sentiment": g_h,
        },
    )


def losses(reference, network, ids, targets):
    """The detection losses of the judged aspects, and the polarity losses of the mentioned."""
    detection, polarity = [], []
    for j, target in enumerate(targets):
        probability, sentiment, _ = reference(network, ids, j)
        if target >= 0:
            detection.append(-log(probability))
            polarity.append(-log(sentiment[target]))
        elif target == ABSENT:
            detection.append(-log(1 - probability))
    return detection, polarity


@pytest.mark.parametrize(
    ("head", "cell", "reference"),
    [
        ("as-capsules", "lstm", capsule),
        ("as-capsules", "gru", capsule),
        ("joint", "lstm", joint),
        ("joint-unshared", "lstm", joint),
    ],
)
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.inference_mode])
def test_a_padded_batch_matches_the_equations(head, cell, reference, mode):
    network = build(head, cell=cell)
    with mode():  # training and prediction run the RNNs differently
        scores = network(batch_of(ROWS))
    for row, ids in enumerate(ROWS):
        for j in ASPECTS:
            probability, sentiment, attentions = reference(network, ids, j)
            torch.testing.assert_close(scores.detection[row, j].sigmoid(), probability)
            torch.testing.assert_close(scores.polarity[row, j].softmax(0), sentiment)
            ours = {name: w[row, j, : len(ids)] for name, w in scores.attentions.items()}
            torch.testing.assert_close(ours, attentions)


def test_the_capsules_loss_is_masked():
    network, expected = build("as-capsules"), 0
    for ids, targets in zip(ROWS, TARGETS, strict=True):
        detection, polarity = losses(capsule, network, ids, targets)
        expected += sum(detection) / len(ASPECTS) + sum(polarity) / max(len(polarity), 1)
    found = network.head.loss(network(batch_of(ROWS)), TARGETS)
    torch.testing.assert_close(found, expected / len(ROWS))


def test_the_joint_loss_weighs_polarity_and_spares_the_lstm():
    network, expected = build("joint", polarity_weight=0.6, l2=0.01), 0
    for ids, targets in zip(ROWS, TARGETS, strict=True):
        detection, polarity = losses(joint, network, ids, targets)
        expected += sum(detection) + 0.6 * sum(polarity)
    penalty = sum((w**2).sum() for name, w in network.named_parameters() if "encoder" not in name)
    found = network.head.loss(network(batch_of(ROWS)), TARGETS)
    torch.testing.assert_close(found, expected / len(ROWS) + 0.01 * penalty)


@pytest.mark.parametrize(("head", "shared"), [("joint", True), ("joint-unshared", False)])
def test_only_sharing_lets_one_aspect_teach_another(head, shared):
    network, batch = build(head), batch_of(ROWS)
    before = network(batch).polarity[:, 1]
    network.head.loss(network(batch), torch.tensor([[0, ABSENT, ABSENT]] * 3)).backward()
    torch.optim.SGD(network.head.classify.parameters(), lr=0.1).step()
    assert torch.equal(network(batch).polarity[:, 1], before) != shared


def test_end_to_end_is_one_softmax_over_absent_and_the_polarities():
    network, batch = build("end-to-end-lstm"), batch_of(ROWS[:1])
    head = network.head
    pooled = network.encoder(batch).states[0].amax(0)
    logits = [
        cat([linear(head.detect, j, pooled), linear(head.classify, j, pooled)]) for j in ASPECTS
    ]
    expected = torch.nn.functional.cross_entropy(stack(logits), TARGETS[0] + 1, reduction="sum")
    torch.testing.assert_close(head.loss(network(batch), TARGETS[:1]), expected)
