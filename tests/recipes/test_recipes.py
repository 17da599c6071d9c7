"""No text that a bundled model is scored on is among those that it trains on."""

from collections import Counter

import pytest

from absa_demo.evaluation.reproduction import ALL_TEXTS, TEST
from absa_demo.text.tokens import fingerprint
from benchmarks.papers.protocols import load_protocol
from recipes.product_data import load_chinese, load_laptops
from recipes.restaurant_data import load_language, load_mams, load_restaurants


def keys(*sets):
    return {fingerprint(example.text) for examples in sets for example in examples}


def test_the_restaurant_recipes(data):
    sets = load_restaurants(data)
    held_out = keys(*sets.tests.values(), *sets.validation.values())
    assert not keys(sets.training, sets.extra, load_mams(data, sets)) & held_out


@pytest.mark.parametrize("language", ["es", "nl", "ru", "tr"])
def test_the_other_languages(data, language):
    training, validation, test = load_language(data, language)
    assert not keys(training, validation) & keys(test)


@pytest.mark.parametrize("name", ["laptops", "cameras-2016-zh", "phones-2016-zh"])
def test_the_product_recipes(data, name):
    sets = load_laptops(data) if name == "laptops" else load_chinese(data, name)
    assert not keys(sets.training) & keys(sets.validation, *sets.tests.values())


def test_the_papers_protocols_keep_what_the_official_splits_repeat(data):
    repeated = Counter()
    for name in (
        "restaurants-2014",
        "restaurants-2016-reviews",
        "laptops-2016-reviews",
        "cameras-2016-zh",
        "phones-2016-zh",
    ):
        protocol = load_protocol(data, name)
        assert not any(e.unjudged for test in protocol.tests.values() for e in test)
        for title, test in protocol.tests.items():
            repeated[title] += len(keys(protocol.training, protocol.validation) & keys(test))
    assert repeated == {TEST: 15, ALL_TEXTS: 19}  # as the manual says
