"""The shared parts that need no browser."""

from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from absa_demo.ui.analyze.review import Review
from absa_demo.ui.shared.charts import Axis
from absa_demo.ui.train.run import Settings
from absa_demo.ui.words.choices import WordFilters


@given(st.lists(st.integers(-(10**7), 10**7).map(lambda number: number / 1000), min_size=1))
def test_an_axis_holds_its_values_with_a_few_distinct_ticks(values):
    axis = Axis.over("loss", values, "{:.4f}")
    assert all(-1e-6 <= axis.share(value) <= 1 + 1e-6 for value in values)
    assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 9


def test_what_the_second_release_remembered_is_still_chosen():
    stored = {
        "analyze": ["Cheap wine.", 0, "price", "", "joint-restaurants"],  # 0 is no threshold
        "words": ["food", "sentiment", "", "zorb", "2", "", True, False, False],
        "settings": ["mine", "small-joint", "", 12, 0, "none", False],
    }
    visitor = SimpleNamespace(workspace=SimpleNamespace(recall=lambda name: stored.get(name, [])))
    review = Review(text="Cheap wine.", aspect="price", threshold_model="joint-restaurants")
    filters = {"attention": "sentiment", "search": "zorb", "min_count": 2, "unseen_only": True}
    assert Review.of(visitor) == review
    assert WordFilters.of(visitor) == WordFilters(aspect="food", **filters)
    assert Settings.of(visitor) == Settings(
        name="mine", small="small-joint", epochs=12, vectors="none"
    )
