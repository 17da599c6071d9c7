import pytest
from absa_demo.analysis.filters import ReviewFilter

from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.server.reviews.files import UPLOADING

MAY = "review,date,branch\nThe waiter was rude.,2024-05-20,Quay\nBland soup.,2024-05-21,Mill\n"
JUNE = "Branch,Review,Date\nQuay,The waiter was rude.,20 May 2024\nQuay,Slow service.,2 June 2024\n"


def settle(visitor):
    """Do what an open Reviews tab does, and return the analysis that it shows."""
    for start in (lambda: visitor.analyses.ensure(visitor.models.selected), visitor.issues.ensure):
        if task := start():
            assert task.finished.wait(60)
    return visitor.issues.required()


def send(visitor, receive, path):
    receive(path)
    task = visitor.tasks.get(UPLOADING)
    assert task.finished.wait(60)
    return task.error


@pytest.fixture
def visitor(start_server, enter, write):
    visitor = enter(start_server())
    visitor.models.select(["as-capsules-restaurants"])
    send(visitor, visitor.reviews.upload, write("may.csv", MAY))
    visitor.reviews.confirm()
    settle(visitor)
    return visitor


def test_a_later_export_keeps_the_settings_and_only_its_new_rows_are_run(
    visitor, start_server, enter, write, monkeypatch
):
    visitor.issues.rename("Service", "Staff")
    visitor.filters.set(ReviewFilter(groups=("Quay",)))
    assert send(visitor, visitor.reviews.add, write("june.csv", JUNE)) == ""
    read, predict = [], Analyzer.predict
    monkeypatch.setattr(
        Analyzer,
        "predict",
        lambda self, texts, **options: read.extend(texts) or predict(self, texts, **options),
    )
    issues = settle(enter(start_server())).issues()  # after a restart
    assert read == ["Slow service."]
    assert issues[["name", "rows"]].to_numpy().tolist() == [["Staff", [1, 3]]]


@pytest.mark.parametrize(
    ("content", "message"),
    [(MAY, "in the analysis already"), ("text\nNice.\n", "columns are not the first file's")],
)
def test_an_export_that_cannot_be_added_changes_nothing(visitor, write, content, message):
    before = visitor.state
    assert message in send(visitor, visitor.reviews.add, write("later.csv", content))
    assert visitor.state == before
    assert settle(visitor).findings.reviews == 2


def test_edits_are_undone_and_another_file_starts_afresh(visitor, write):
    visitor.issues.dismiss("Food")
    with pytest.raises(InputError, match="There is no issue 'Food'"):
        visitor.issues.dismiss("Food")
    assert settle(visitor).issues()["name"].tolist() == ["Service"]
    visitor.issues.undo()
    visitor.issues.merge("Service", "Food")
    assert settle(visitor).issues()[["name", "rows"]].to_numpy().tolist() == [["Food", [1, 2]]]
    visitor.filters.set(ReviewFilter(groups=("Mill",)))
    send(visitor, visitor.reviews.upload, write("june.csv", JUNE))
    visitor.reviews.confirm()
    assert settle(visitor).issues()[["name", "rows"]].to_numpy().tolist() == [["Service", [1, 2]]]


def test_a_quote_can_be_taken_out_of_its_issue(visitor):
    for _ in range(2):
        visitor.issues.deny("Food", "Bland soup.")
    assert settle(visitor).issues()["name"].tolist() == ["Service"]
    visitor.issues.undo()
    assert set(settle(visitor).issues()["name"]) == {"Food", "Service"}
