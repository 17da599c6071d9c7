import pytest

from absa_demo.evaluation.reproduction import FIRST_SET, Runs
from absa_demo.evaluation.reproduction.claims import Gain, claims, gains_by_band
from absa_demo.evaluation.reproduction.tables import first_paper
from absa_demo.text.names import plain_names
from benchmarks.papers.manual import MANUAL, redrawn


def run(data, system, seed=0, **scores):
    return {"data": data, "system": system, "seed": seed, "scores": {"test": scores}}


def test_the_manual_shows_the_recorded_runs():
    manual = MANUAL.read_text("utf-8")
    assert redrawn(manual, Runs.recorded()) == manual, "run python -m benchmarks.papers.manual"
    assert redrawn(manual, Runs([])) != manual


def test_a_cell_is_the_mean_and_spread_beside_the_published_figure():
    scores = enumerate([0.88, 0.89, 0.90])
    runs = Runs([run(FIRST_SET, "as-capsules", seed, detection_f1=f1) for seed, f1 in scores])
    [cell] = first_paper(runs)[0].rows["as-capsules"]
    assert (str(cell.ours), cell.published, cell.gap) == ("89.0 ± 1.0", 89.6, -0.6)


@pytest.mark.parametrize(
    ("shared", "verdict"),
    [(0.83, "Reproduced"), (0.74, "A smaller gain"), (0.69, "Not reproduced")],
)
def test_a_claim_is_judged_by_the_runs(shared, verdict):
    accuracies = {"joint": shared, "joint-unshared": 0.7}
    runs = Runs([run("cameras-2016-zh", s, polarity_accuracy=a) for s, a in accuracies.items()])
    assert [claim.verdict for claim in claims(runs)] == [verdict]


def test_a_gap_smaller_than_that_between_seeds_settles_nothing():
    accuracies = [("joint", 0.80), ("joint", 0.83), ("joint-unshared", 0.82)]
    runs = Runs([run("restaurants-2016-reviews", s, polarity_accuracy=a) for s, a in accuracies])
    assert [claim.verdict for claim in claims(runs)] == ["Within noise"]


def test_gains_are_weighed_by_test_labels():
    gains = [Gain("set", "a", 1, 1, 100), Gain("set", "b", 2, 3, 0), Gain("set", "c", 300, 9, -2)]
    assert gains_by_band(gains) == [((1, 2), 4, 25), ((101, 1000), 9, -2)]


def test_aspects_show_in_plain_words():
    names = plain_names(["BATTERY#OPERATION_PERFORMANCE", "anecdotes/miscellaneous"])
    assert list(names.values()) == ["Battery: performance", "General"]
