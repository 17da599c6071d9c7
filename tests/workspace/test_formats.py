"""What a visitor stored with a release opens, whole, in every later one."""

import shutil

from tests.support.examples import ROOT

FORMAT_1 = ROOT / "tests/fixtures/workspace-1"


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
