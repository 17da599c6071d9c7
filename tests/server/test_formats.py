"""What a visitor stored with a release opens, whole, in every later one."""

import shutil

import pytest

from absa_demo.server.models.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.training.jobs import TrainingLimits, TrainingQueue
from tests.support.examples import NAMED, ROOT, TINY

FORMAT_1 = ROOT / "tests/fixtures/workspace-1"
FULL = (
    ROOT / "tests/fixtures/workspace-1-full"
)  # made at commit fdb2cab, with all that one can hold


def test_a_workspace_of_format_1_opens_whole(start_server, enter):
    folder = start_server().use(f"{0:064x}").folder
    shutil.copytree(FORMAT_1, folder)
    visitor = enter(start_server())
    assert visitor.state.notice == ""
    assert visitor.models.selected == visitor.models.own == ["mine"]
    assert visitor.state.aspects == ("parking: car park", "soup")
    assert visitor.workspace.recall("reviews") == ["parking", "Quay"]

    assert visitor.analyses.ensure(["mine"]) is None  # nothing needs to run again
    table = visitor.analyses.current().table()
    assert table["review"].tolist() == ["Parking was easy.", "Parking was awful."]
    assert table["parking_polarity"].tolist() == ["positive", "negative"]
    assert visitor.analyses.current().summary("period")["period"].tolist() == [
        "2024-03-02",
        "2024-03-04",
    ]
    [prediction] = visitor.models.prepared("mine").predict("Parking was easy.")
    assert [(found.aspect, found.polarity) for found in prediction.detected] == [
        ("parking", "positive")
    ]

    assert len(visitor.training_data.labels().training.examples) == 40
    assert visitor.training.latest().report.evaluation.headline["polarity_accuracy"] == 1
    assert visitor.scoring.latest().evaluation.headline["polarity_accuracy"] == 1


def test_a_full_workspace_of_format_1_opens_whole(start_server, hub, offer_base):
    offer_base()
    shutil.copytree(FULL, start_server().use("0" * 64).folder)
    store = ModelStore([str(TINY), str(NAMED)], "cpu")
    workspace = start_server().use("0" * 64)
    visitor = Visitor(workspace, store, TrainingQueue(TrainingLimits()), is_host=False)
    assert visitor.state.notice == ""
    assert workspace.recall("analyze") == ["Parking was easy."]

    updated = f"my-{NAMED.name}"
    assert (visitor.models.own, visitor.models.selected) == (["trained", updated], [updated])
    assert visitor.checking.origin == visitor.checking.previous == NAMED.name
    for name, expected in {"trained": [0.9939], updated: [0.9923, 0.1515]}.items():
        [prediction] = visitor.models.prepared(name).predict("Parking was easy.")
        assert [a.probability for a in prediction.aspects] == pytest.approx(expected, abs=5e-3)
    assert visitor.state.aspects == ("parking: car park", "soup")
    assert visitor.state.earlier_aspects == ("parking", "food")

    table = visitor.analyses.current().table()
    assert table["review"].tolist()[3:5] == ["Parking was awful.", "The soup was tasty."]
    assert (len(table), table["soup_polarity"][0]) == (6, "negative")
    assert table["checked_by_user"].dropna().to_dict() == {0: "parking; soup", 3: "parking; soup"}
    assert [(c.text, dict(c.labels), c.is_held_out) for c in visitor.checking.checks] == [
        ("The soup was bland.", {"soup": "negative"}, False),
        ("Parking was easy.", {"parking": "positive", "soup": "absent"}, False),
        ("Parking was awful.", {"parking": "negative", "soup": "absent"}, True),
    ]
    filtered = visitor.filters.current()
    assert filtered.table().index.tolist() == [0, 1, 3]
    assert set(filtered.summary("period")["period"]) == {"2024-05-01"}
    edits = visitor.issues.edits
    assert dict(edits.renamed) == {"Long waits": "Queues", "Cold food": "Bland food"}
    assert (edits.dismissed, edits.added) == (("Rude staff",), ("Lost coats: cloakroom, jacket",))
    assert edits.denied == (("Long waits", "We waited an hour for the pizza."),)

    labels = visitor.training_data.labels()
    assert (len(labels.training.examples), len(labels.test.examples)) == (40, 4)
    assert visitor.training.vectors().read_text().startswith("parking 0.1")
    assert visitor.training.latest().earlier_model == TINY.name
    assert visitor.scoring.latest().evaluation.headline["polarity_accuracy"] == 1
