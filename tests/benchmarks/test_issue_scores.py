"""The measure of issues, on a case small enough to count by eye."""

import pytest

from benchmarks.issues.scores import issue_scores


def test_an_issue_claims_its_commonest_reason_for_all_its_rows():
    reasons = [{"wait"}, {"wait", "cold"}, {"cold"}, set(), set(), {"rude"}]
    # Four claims, of which three are right, against five labelled reasons.
    assert issue_scores(reasons, [[0, 1, 3], [2]]) == pytest.approx((200 * 3 / 9, 75, 50))
    assert issue_scores(reasons, [[4]] * 15 + [[0]])[0] == 0
