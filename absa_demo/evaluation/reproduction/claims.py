"""What Li et al., 2020, claim, and what our runs say to it."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from absa_demo.evaluation.reproduction import SECOND_SETS, SECOND_SYSTEMS, Runs, system_name
from absa_demo.evaluation.reproduction.tables import CLOSE, SHARING_GAINS

CASE_ASPECT, _CASE_SET = "OS#MISCELLANEOUS", "laptops-2016-reviews"
_SHARED, _UNSHARED = "joint", "joint-unshared"
BANDS = ((1, 2), (3, 5), (6, 10), (11, 20), (21, 50), (51, 100), (101, 1000))


@dataclass(frozen=True)
class Claim:
    claimed: str
    found: str
    verdict: str


@dataclass(frozen=True)
class Gain:
    """What sharing adds to one aspect's polarity accuracy, in points, over the seeds."""

    data: str
    aspect: str
    training_labels: int
    test_labels: int
    points: float


def _verdict(holds: bool) -> str:
    return "Reproduced" if holds else "Not reproduced"


def _leads(runs: Runs, data: str) -> Claim | None:
    """Test the lead over the baselines. The unshared variant is the authors' own, so not one."""
    found = {s: runs.estimate(data, s, "pair_f1") for s in SECOND_SYSTEMS if s != _UNSHARED}
    means = {system: estimate.mean for system, estimate in found.items() if estimate}
    if len(means) < len(found):
        return None
    joint = means.pop(_SHARED)
    rival = max(means, key=means.__getitem__)
    return Claim(
        f"{SECOND_SETS[data]}: the joint model leads every baseline in pair F1",
        f"{joint:.1f}, against {means[rival]:.1f} for {system_name(rival)}",
        _verdict(joint > means[rival]),
    )


def _sharing(runs: Runs, data: str) -> Claim | None:
    shared, unshared = (runs.estimate(data, s, "polarity_accuracy") for s in (_SHARED, _UNSHARED))
    if not shared or not unshared:
        return None
    gain, stated = shared.mean - unshared.mean, SHARING_GAINS.get(data)
    found = f"{gain:+.1f} points: {shared} against {unshared}"
    if stated is None:
        claimed = f"{SECOND_SETS[data]}: sharing lowers polarity accuracy"
        is_noise = abs(gain) < max(shared.spread or 0, unshared.spread or 0)
        return Claim(claimed, found, "Within noise" if is_noise else _verdict(gain < 0))
    verdict = "A smaller gain" if 0 < gain < stated - CLOSE else _verdict(gain > 0)
    claimed = f"{SECOND_SETS[data]}: sharing adds {stated} points of polarity accuracy"
    return Claim(claimed, found, verdict)


def _case(runs: Runs) -> Claim | None:
    """Training has only a negative example of the aspect, and the test set a positive one."""
    shared, unshared = (
        [
            case["predicted"] == case["gold"]
            for run in runs.of(_CASE_SET, system)
            for case in run["case"]
            if case["gold"] == "positive"
        ]
        for system in (_SHARED, _UNSHARED)
    )
    if not shared or not unshared:
        return None
    return Claim(
        f"Laptops: only with sharing is the positive {CASE_ASPECT} review judged rightly",
        f"right in {sum(shared)} of {len(shared)} runs with sharing, "
        f"and in {sum(unshared)} of {len(unshared)} without",
        _verdict(fmean(shared) > 0.5 > fmean(unshared)),
    )


def claims(runs: Runs) -> list[Claim]:
    """Return the claims that the recorded runs can test."""
    tested = [test(runs, data) for test in (_leads, _sharing) for data in SECOND_SETS]
    return [claim for claim in [*tested, _case(runs)] if claim]


def sharing_gains(runs: Runs) -> list[Gain]:
    gains = []
    for data in SECOND_SETS:
        shared, unshared = runs.of(data, _SHARED), runs.of(data, _UNSHARED)
        aspects = shared[0]["aspects"] if shared and unshared else {}
        for aspect, (seen, tested, _) in aspects.items():
            with_it, without = (
                fmean(run["aspects"][aspect][2] for run in group) for group in (shared, unshared)
            )
            gains.append(Gain(data, aspect, seen, tested, 100 * (with_it - without)))
    return gains


def gains_by_band(gains: list[Gain]) -> list[tuple[tuple[int, int], int, float]]:
    """Return each range of training labels, with its number of test labels and mean gain."""
    bands = defaultdict(list)
    for gain in gains:
        band = next((b for b in BANDS if gain.training_labels <= b[1]), BANDS[-1])
        bands[band].append(gain)
    return [
        (
            band,
            sum(gain.test_labels for gain in inside),
            fmean([gain.points for gain in inside], [gain.test_labels for gain in inside]),
        )
        for band, inside in sorted(bands.items())
    ]
