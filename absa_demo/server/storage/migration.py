"""Turns the stored state of an earlier format into the present one."""

from collections.abc import Iterator
from typing import Any

from absa_demo.data.labels.codes import ABSENT

Stored = dict[str, Any]


def from_format_1(old: Stored) -> Stored:
    """Format 1 had a file that awaited confirmation, and kept checks and edits of issues apart.

    Its results are kept as unfinished, since their reviews have yet to be read for complaints.
    """
    offered, analyzed = old.get("offered"), old.get("analyzed")
    has_two_files = offered and analyzed and offered != analyzed
    history = old.get("issue_edits", [])
    edits = [*old.get("checks", []), *(_issue_edits(history[-1]) if history else ())]
    return old | {
        "file": analyzed or offered,
        "replaced": {"file": offered, "aspects": old.get("aspects", [])} if has_two_files else None,
        "results": [
            result | {"file": analyzed, "is_complete": False} for result in old.get("results", [])
        ],
        "steps": [{"edits": [edit], "id": str(number)} for number, edit in enumerate(edits)],
    }


def _issue_edits(old: Stored) -> Iterator[Stored]:
    """Yield the edits in an order in which each still finds its issue under the old name."""
    for entry in old["added"]:
        name, _, hints = entry.partition(":")
        yield {"action": "add", "name": name.strip(), "value": hints.strip()}
    for name, sentence in old.get("denied", []):
        yield {"action": "add", "name": name}  # or there may be no such issue to take it out of
        yield {"text": sentence, "labels": {name: ABSENT}, "kind": "issue"}
    for name in old["dismissed"]:
        yield {"action": "dismiss", "name": name}
    for name, shown in old["renamed"]:
        if name != shown and name not in old["dismissed"]:
            yield {"action": "rename", "name": name, "value": shown}
