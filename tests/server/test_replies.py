import pytest

from absa_demo import Analyzer, InputError
from absa_demo.server.answers import reply_for
from tests.support.examples import PIZZA


def test_a_full_batch_of_reviews_fits(analyzer):
    assert len(reply_for(analyzer.predict([f"{PIZZA} " * 3]) * 1000)) == 1000


def test_a_reply_past_the_bound_is_refused_with_what_fits():
    predictions = Analyzer.from_pretrained("joint-laptops").predict(["z" * 50_000]) * 20
    with pytest.raises(InputError, match=r"at most 30 MB.*The first 3 texts fit"):
        reply_for(predictions)
