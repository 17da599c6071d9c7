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


@pytest.fixture
def reading_head(head):
    """The same head, with the layers that read complaints."""
    architecture = Architecture("any-aspect", 4, 0.0, meaning_width=5)
    larger = NamedCapsules(architecture, Sizes(2, 3, 6)).double()
    for weights in larger.parameters():
        torch.nn.init.normal_(weights, std=0.4)
    larger.load_state_dict(head.state_dict(), strict=False)
    return larger


def test_a_sentence_that_gives_no_reason_is_less_about_any_aspect(head, reading_head, encoded):
    shift = reading_head(encoded).detection - head(encoded).detection
    expected = reading_head(encoded).meaning.acts[:, 2:].sigmoid().log()
    torch.testing.assert_close(shift, expected.expand_as(shift))
    assert head(encoded).meaning is None


def test_the_meaning_follows_its_equations_whatever_the_padding(reading_head, encoded):
    layers, found = reading_head.meaning, reading_head(encoded).meaning
    for text, length in enumerate(LENGTHS):
        words = encoded.states[text, :length]
        features = gelu(layers.features(words))
        verdict, reason = ((features @ weights).softmax(0) for weights in layers.salience.weight)
        summary = torch.cat([verdict @ features, features.max(0).values])
        vector = layers.project(reason @ words)
        expected = layers.acts(summary), layers.harm(summary), vector / vector.norm()
        torch.testing.assert_close(tuple(each[text] for each in found), expected)
