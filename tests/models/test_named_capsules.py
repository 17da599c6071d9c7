"""The head for named aspects, against its equations written out for one text and one aspect."""

import pytest
import torch
from torch.nn.functional import cosine_similarity, gelu

from absa_demo.models.heads.named_capsules import NamedCapsules
from absa_demo.models.network import Architecture, Encoded, Sizes

LENGTHS = (20, 3, 1)  # the longest reaches past the last distance that has its own weight


@pytest.fixture
def head():
    torch.manual_seed(0)
    head = NamedCapsules(Architecture("any-aspect", 4, 0.0), Sizes(2, 3, 6)).double()
    for weights in (*head.parameters(), head.capsules, head.biases):
        torch.nn.init.normal_(weights, std=0.4)
    head.capsules = torch.nn.functional.normalize(head.capsules, dim=-1)
    return head


@pytest.fixture
def encoded():
    states = torch.randn(3, 20, 6, dtype=torch.double, generator=torch.Generator().manual_seed(1))
    mask = torch.arange(20) < torch.tensor(LENGTHS)[:, None]
    return Encoded(states, states, mask, mask)


def reference(head, words, capsule, bias):
    def cosine(vector):
        return cosine_similarity(vector, capsule, dim=0)

    def pool(weights, vectors):
        return sum(weight * vector for weight, vector in zip(weights, vectors, strict=True))

    features = [gelu(head.features(word)) for word in words]
    is_topic, is_opinion = head.salience.weight
    aspect = torch.stack(
        [20 * cosine(word) + is_topic @ f for word, f in zip(words, features, strict=True)]
    ).softmax(0)
    topic = pool(aspect, features)
    a, b, c, d = head.match
    match = a * cosine(pool(aspect, words)) + b * cosine(words.mean(0))
    match = match + c * pool(aspect, map(cosine, words)) + d
    detection = 12 * match + head.evidence(torch.cat([topic, sum(features) / len(words)])) + bias
    sentiment = torch.stack(
        [
            is_opinion @ f
            + head.query(topic) @ f / 2
            + 10 * sum(w * head.nearness[min(abs(s - t), 15)] for s, w in enumerate(aspect))
            for t, f in enumerate(features)
        ]
    ).softmax(0)
    polarity = head.classify(torch.cat([pool(sentiment, features), topic]))
    return detection[0], polarity, aspect, sentiment


def test_it_follows_its_equations_whatever_the_padding_and_the_other_aspects(head, encoded):
    scores = head(encoded)
    for text, length in enumerate(LENGTHS):
        for aspect in range(2):
            words = encoded.states[text, :length]
            found = (
                scores.detection[text, aspect],
                scores.polarity[text, aspect],
                *(scores.attentions[name][text, aspect, :length] for name in head.attentions),
            )
            expected = reference(head, words, head.capsules[aspect], head.biases[aspect])
            torch.testing.assert_close(found, expected)


def test_every_weight_gets_a_gradient(head, encoded):
    scores = head(encoded)
    (scores.detection.sum() + scores.polarity.square().sum()).backward()
    assert [name for name, weights in head.named_parameters() if not weights.grad.any()] == []


def test_other_capsules_leave_the_original_alone(head, encoded):
    before = head(encoded).detection
    other = head.with_capsules(head.capsules[1:])
    torch.testing.assert_close(other(encoded).detection, before[:, 1:] - head.biases[1])
    torch.testing.assert_close(head(encoded).detection, before)
