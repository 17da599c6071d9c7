"""The rare ranking, merged spellings, nearest words, and the groups that use a word."""

import json
from statistics import median

import pandas as pd
import pytest
from wordfreq import zipf_frequency

from absa_demo import analyze
from absa_demo.analysis.lexicon import COMMON, RARE, _look_up, base_forms, zipf_frequencies
from absa_demo.analysis.words import WordFilter
from absa_demo.explain.neighbours import Neighbours

REVIEWS = pd.DataFrame(
    [
        ("The burrito was delicious.", "Quay"),
        ("Our burrito was tasty. What a delicious burrito!", "Quay"),
        ("The burritos were delicious.", "Mill"),
        ("The burritto was delicious.", "Quay"),
        ("The food was delicious, all 12 dishes.", "Mill"),
        ("The muffuletta was delicious.", "Dock"),
    ],
    columns=["review", "branch"],
)
MERGED = WordFilter("food", merge=True)


@pytest.fixture(scope="module")
def analysis(analyzer):
    return analyze(analyzer, REVIEWS, group_column="branch")


def test_rare_is_mean_weight_times_rarity_in_the_language(analysis):
    found = analysis.words("food", rank="rare", top=None).set_index("word")
    assert found["score"].is_monotonic_decreasing
    for word in ("burrito", "muffuletta"):
        rarity = 5 - min(max(zipf_frequency(word, "en"), 2), 5)
        assert found["score"][word] == pytest.approx(found["weight"][word] * rarity, abs=1e-6)
    assert zipf_frequencies(["12"], [1]) == COMMON


def test_a_rare_find_has_drawn_attention_and_is_no_form_of_the_aspects_name(analyzer):
    texts = ["The prices were exorbitant.", "Pricing is steep, said Ermintrude. What a price!"]
    found = analyze(analyzer, pd.DataFrame({"review": texts}))
    mean, rare = (set(found.words("price", rank=by, top=None)["word"]) for by in ("mean", "rare"))
    assert mean - rare >= {"price", "prices", "pricing", "ermintrude"}


@pytest.mark.parametrize(
    "common", ["la comida estaba muy buena pero el camarero nunca vino", "手机 屏幕 非常 喜欢 但是"]
)
def test_everyday_words_of_another_language_are_not_rare(common):
    words = [*common.split(), "muffuletta", "!"]
    *everyday, rare, mark = zipf_frequencies(words, [20] * (len(words) - 2) + [1, 1])
    assert (min(everyday) > 3, rare, mark) == (True, RARE, COMMON)


@pytest.mark.parametrize(
    ("word", "language"), [("храна", "sr"), ("hrana", "hr"), ("pagkain", "tl"), ("şi", "ro")]
)
def test_codes_and_spellings_are_those_of_wordfreq(word, language):
    assert _look_up([word], language)[0] == zipf_frequency(word, language) > 3


def test_plurals_and_slips_are_merged_and_other_words_are_not():
    merged = {"tacos": "taco", "dishes": "dish", "pastries": "pastry", "sloooow": "slow"}
    merged |= {"mojoto": "mojito", "resturant": "restaurant", "sandwhiches": "sandwich"}
    apart = "arepa area shucked shocked desert dessert fries fry glass bus sandwiches".split()
    words = [*merged, *merged.values(), *apart]
    frequencies = dict(zip(words, zipf_frequencies(words, [0] * len(words)), strict=True))
    assert base_forms(frequencies) == merged | {"sandwiches": "sandwich"}


def test_a_merged_word_has_the_counts_sentences_and_groups_of_all_its_forms(analysis):
    forms = ["burrito", "burritos", "burritto"]
    apart = analysis.words("food", top=None).set_index("word").loc[forms]
    merged = analysis.words("food", top=None, merge=True).set_index("word")
    assert not {"burritos", "burritto"} & set(merged.index)
    assert merged.loc["burrito", ["count", "merged"]].tolist() == [5, "burritos burritto"]
    assert merged["weight"]["burrito"] == pytest.approx(apart["weight"] @ apart["count"] / 5)

    index = analysis.word_index
    passages, total = index.passages("burrito", MERGED, limit=10)
    assert (total, {p.text[slice(*p.marked[0])] for p in passages}) == (5, set(forms))
    assert index.groups("burrito", MERGED).to_numpy().tolist() == [["Quay", 3, 1], ["Mill", 1, 0.5]]
    assert index.groups("burrito", WordFilter("food"))["reviews"].tolist() == [2]


def test_the_command_ranks_and_merges_as_python_does(analysis, command, write):
    path = write("reviews.csv", REVIEWS.to_csv(index=False))
    options = ("words", "--file", path, "--aspect", "food", "--rank", "rare", "--merge")
    expected = analysis.words("food", rank="rare", merge=True)
    found = pd.DataFrame(json.loads(command(*options, "--json")[1]))
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=1e-4)
    assert "burritos burritto" in command(*options)[1]


def test_the_nearest_known_words(analyzer):
    neighbours = Neighbours(analyzer)
    assert {"waitress", "waiters"} & set(neighbours.in_meaning("waiter"))
    assert "waiter" not in neighbours.in_meaning("waiter")
    assert "burrito" in neighbours.in_spelling("burrrito")
    assert neighbours.in_meaning("qzxqzx") == neighbours.in_spelling("qzxqzx") == []


def _require_rare(words, ordinary):
    """Any fair weights pass this, and a list of everyday words does not."""
    frequencies = [zipf_frequency(word, "en") for word in words]
    assert len(words) == 20
    assert median(frequencies) < 3
    assert not set(ordinary.split()) & set(words)


def test_the_rare_words_of_yelp_reviews_are_rare_and_about_their_aspect(data, analyzer):
    analysis = analyze(analyzer, data / "exports/yelp-restaurants.json")
    food = analysis.words("food", rank="rare", top=60)["word"].tolist()
    _require_rare(food[:20], "food ingredient cooks pizza delicious")
    _require_rare(analysis.words("service", rank="rare")["word"].tolist(), "service servers staff")
    # Rarity alone would list names and slips of the finger.
    dishes = """flan queso dosa shandy ceviche hoagies muffuletta choucroute etouffee manicotti
        lasagne meatloaf macaroons swordfish sangria goulash jambalaya bruschetta gnocchi beignets
        tiramisu empanadas pierogies cannoli edamame calamari biryani paneer risotto sashimi"""
    assert len(set(dishes.split()) & set(food)) >= 5


def test_named_aspects_have_rare_words_and_nearest_words(data, bundled):
    hotel = bundled("any-aspect").with_aspects(["breakfast", "staff", "bathroom"])
    texts = ["Stale croissants and kedgeree for breakfast.", "The concierge and staff were rude."]
    analysis = analyze(hotel, pd.DataFrame({"review": texts}))
    ranked = analysis.words("breakfast", rank="rare")["word"].tolist()
    assert analysis.words("breakfast", rank="mean")["word"][0] == "breakfast"
    assert not {"breakfast", "stale"} & set(ranked)
    assert Neighbours(hotel, ["shower", "pastry", "staff"]).in_meaning("croissants")[0] == "pastry"
