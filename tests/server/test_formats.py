"""What a visitor stored with a release opens, whole, in every later one."""

import json
import shutil

import pytest

from absa_demo.corpus.corrections import Correction
from absa_demo.issues.edits import IssueEdit
from absa_demo.server.store import ModelStore
from absa_demo.server.visitor import Visitor
from absa_demo.training.jobs import TrainingLimits, TrainingQueue
from tests.support.examples import NAMED, ROOT, TINY
from tests.support.visitors import settle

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

    table = visitor.analyses.current().table()  # before anything has run again
    assert settle(visitor).table().equals(table)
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

    filtered = settle(visitor)
    table = filtered.whole.table()
    assert table["review"].tolist()[3:5] == ["Parking was awful.", "The soup was tasty."]
    assert (len(table), table["soup_polarity"][0]) == (6, "negative")
    checked = table["checked_by_user"].dropna().str.split("; ").map(set)
    assert checked.to_dict() == {0: {"parking", "soup"}, 3: {"parking", "soup"}}
    assert [(c.text, dict(c.labels), c.is_held_out) for c in visitor.checking.checks] == [
        ("The soup was bland.", {"soup": "negative"}, False),
        ("Parking was easy.", {"parking": "positive", "soup": "absent"}, False),
        ("Parking was awful.", {"parking": "negative", "soup": "absent"}, True),
    ]
    assert filtered.table().index.tolist() == [0, 1, 3]
    assert set(filtered.summary("period")["period"]) == {"2024-05-01"}
    assert [step.edits[0] for step in visitor.state.steps[5:]] == [
        IssueEdit("add", "Lost coats", "cloakroom, jacket"),
        IssueEdit("add", "Long waits"),
        Correction("We waited an hour for the pizza.", {"Long waits": "absent"}, kind="issue"),
        IssueEdit("dismiss", "Rude staff"),
        IssueEdit("rename", "Long waits", "Queues"),
        IssueEdit("rename", "Cold food", "Bland food"),
    ]

    labels = visitor.training_data.labels()
    assert (len(labels.training.examples), len(labels.test.examples)) == (40, 4)
    assert visitor.training.vectors().read_text().startswith("parking 0.1")
    assert visitor.training.latest().earlier_model == TINY.name
    assert visitor.scoring.latest().evaluation.headline["polarity_accuracy"] == 1
    assert start_server().use("0" * 64).state == visitor.state  # as it is saved now


def test_an_edit_of_an_issue_that_is_no_longer_listed_takes_effect(start_server, enter):
    folder = start_server().use("0" * 64).folder
    shutil.copytree(FORMAT_1, folder)
    stored = json.loads((folder / "workspace.json").read_text())
    edits = {"renamed": [["Awful parking", "Car park"]], "dismissed": [], "added": []}
    (folder / "workspace.json").write_text(json.dumps(stored | {"issue_edits": [edits]}))
    assert settle(enter(start_server())).issues().set_index("name")["rows"]["Car park"] == [2]


def test_a_file_that_awaited_confirmation_in_format_1_is_kept(start_server, enter):
    folder = start_server().use("0" * 64).folder
    shutil.copytree(FORMAT_1, folder)
    stored = json.loads((folder / "workspace.json").read_text())
    (folder / "items" / ("a" * 32)).mkdir()
    (folder / "items" / ("a" * 32) / "april.txt").write_text("Parking was easy in April.")
    stored["offered"] = {"upload": {"item": "a" * 32, "name": "april.txt"}}
    (folder / "workspace.json").write_text(json.dumps(stored))
    visitor = enter(start_server())
    visitor.files.cancel()  # its reviews are being read again, but it is no new upload
    assert visitor.files.current().name == "march.csv"
    visitor.files.go_back()
    assert settle(visitor).file.rows["text"].tolist() == ["Parking was easy in April."]


def test_a_workspace_of_format_2_opens_whole(start_server, enter):
    shutil.copytree(ROOT / "tests/fixtures/workspace-2", start_server().use("0" * 64).folder)
    visitor = enter(start_server())
    analysis = settle(visitor)
    assert (visitor.state.notice, analysis.file.name) == ("", "may.csv + june.csv")
    assert (analysis.findings.reviews, analysis.findings.scale) == (4, 10)
    assert analysis.issues()[["name", "rows"]].to_numpy().tolist() == [["Car park", [1]]]
    assert analysis.table()["food_polarity"][1] == "positive"
    visitor.edits.undo(visitor.state.steps[1].id)
    assert visitor.analyses.current().issues()["rows"].tolist() == [[1, 4, 5]]
    visitor.files.go_back()
    assert visitor.files.current().rows["text"].tolist() == ["Parking was easy in April."]
