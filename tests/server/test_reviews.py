"""A visitor's files and edits. The Hub is empty here, so aspects stand in for issues."""

import pytest

from absa_demo.analysis.auto import Pick
from absa_demo.corpus.corrections import Correction
from absa_demo.corpus.filters import ReviewFilter
from absa_demo.inference.analyzer import Analyzer
from absa_demo.schema import InputError
from absa_demo.server.storage.state import Picked
from tests.support.visitors import send, settle

MAY = "review,date,branch\nThe waiter was rude.,2024-05-20,Quay\nBland soup.,2024-05-21,Mill\n"
JUNE = "Branch,Review,Date\nQuay,The waiter was rude.,20 May 2024\nQuay,Slow service.,2 June 2024\n"


def issues(visitor):
    return dict(settle(visitor).issues()[["name", "rows"]].to_numpy().tolist())


def stored(visitor, word):
    """Return the names of the workspace's files that hold this word."""
    paths = [path for path in visitor.workspace.folder.glob("items/*/*") if path.is_file()]
    return {path.name for path in paths if word.encode() in path.read_bytes()}


@pytest.fixture
def visitor(start_server, enter, write):
    visitor = enter(start_server())
    visitor.models.select(["as-capsules-restaurants"])
    send(visitor, visitor.files.upload, write("may.csv", MAY))
    settle(visitor)
    return visitor


@pytest.fixture
def read(monkeypatch):
    """The texts that any model has been given."""
    texts, predict = [], Analyzer.predict

    def noted(self, given, **options):
        texts.extend(given)
        return predict(self, given, **options)

    monkeypatch.setattr(Analyzer, "predict", noted)
    return texts


def test_a_later_export_keeps_the_settings_and_only_its_new_rows_are_run(
    visitor, start_server, enter, write, read
):
    visitor.edits.edit_issue("rename", "Service", "Staff")
    visitor.analyses.set_filter(ReviewFilter(groups=("Quay",)))
    assert send(visitor, visitor.files.add, write("june.csv", JUNE)) == ""
    assert issues(enter(start_server())) == {"Staff": [1, 3]}  # after a restart
    assert read == ["Slow service."]


def test_a_removed_export_leaves_nothing(visitor, write):
    send(visitor, visitor.files.add, write("june.csv", JUNE))
    assert issues(visitor)["Service"] == [1, 3]
    assert stored(visitor, "Slow service") > {"june.csv"}
    visitor.files.remove_addition(visitor.state.file.additions[0].item)
    assert issues(visitor)["Service"] == [1]
    assert stored(visitor, "Slow service") == set()


@pytest.mark.parametrize(
    ("content", "message"),
    [(MAY, "in the analysis already"), ("text\nNice.\n", "columns are not the first file's")],
)
def test_an_export_that_cannot_be_added_changes_nothing(visitor, write, content, message):
    before = visitor.state
    assert message in send(visitor, visitor.files.add, write("later.csv", content))
    assert visitor.state == before
    assert settle(visitor).findings.reviews == 2


def test_another_column_is_counted_by_without_reading_again(visitor, read):
    visitor.files.correct(group="")
    assert settle(visitor).findings.groups.table.empty
    assert read == []


def test_an_edit_of_an_issue_holds_only_for_its_kind_of_review(visitor):
    def pick(ready_list):
        visitor.workspace.change(picked=Picked(visitor.state.picked.model, ready_list, "", ""))

    pick("restaurants")
    step = visitor.edits.edit_issue("rename", "Service", "Staff")
    pick("apps")
    assert ("Service" in issues(visitor), visitor.edits.visible_steps) == (True, [])
    pick("restaurants")
    assert ("Staff" in issues(visitor), visitor.edits.visible_steps) == (True, [step])


def test_edits_are_undone_and_outlast_another_file(visitor, write):
    step = visitor.edits.edit_issue("dismiss", "Food")
    with pytest.raises(InputError, match="There is no issue 'Food'"):
        visitor.edits.edit_issue("dismiss", "Food")
    assert list(issues(visitor)) == ["Service"]
    visitor.edits.undo(step.id)
    visitor.edits.edit_issue("rename", "Service", "Food")
    assert issues(visitor) == {"Food": [1, 2]}
    visitor.analyses.set_filter(ReviewFilter(groups=("Mill",)))
    send(visitor, visitor.files.upload, write("june.csv", JUNE))
    assert issues(visitor) == {"Food": [1, 2]}


def test_a_quote_can_be_taken_out_of_its_issue(visitor):
    for _ in range(2):
        step = visitor.edits.correct([Correction("Bland soup.", {"Food": "absent"}, kind="issue")])
    assert list(issues(visitor)) == ["Service"]
    assert [each.describe() for each in visitor.edits.visible_steps] == [step.describe()]
    visitor.edits.undo(step.id)
    assert set(issues(visitor)) == {"Food", "Service"}


def test_a_file_dropped_by_mistake_is_cancelled_and_a_finished_one_can_be_left(
    visitor, write, read
):
    visitor.analyses.set_filter(ReviewFilter(groups=("Mill",)))
    before = visitor.state
    send(visitor, visitor.files.upload, write("june.csv", JUNE))
    visitor.files.cancel()
    assert (visitor.state, stored(visitor, "Slow service")) == (before, set())
    visitor.files.cancel()  # pressed twice
    assert visitor.state == before

    send(visitor, visitor.files.upload, write("june.csv", JUNE))
    assert issues(visitor) == {"Service": [1, 2]}
    read.clear()
    visitor.files.go_back()
    assert (issues(visitor), read) == ({"Food": [2]}, [])


def test_aspects_follow_the_kind_of_reviews_and_the_visitors_own_are_not_lost(
    visitor, write, monkeypatch
):
    def upload(kind):
        picked = Pick("as-capsules-restaurants", kind, f"reviews of {kind}")
        monkeypatch.setattr("absa_demo.server.files.pick", lambda *_: picked)
        send(visitor, visitor.files.upload, write("next.csv", MAY))
        return [aspect.name for aspect in visitor.aspects.current()]

    assert "bathroom" in upload("hotels")
    assert "crashes and bugs" in upload("apps")
    visitor.aspects.set(["dark mode", "widgets"])
    assert upload("apps") == ["dark mode", "widgets"]
    assert "bathroom" in upload("hotels")
    visitor.aspects.undo()
    assert visitor.state.aspects == ("dark mode", "widgets")
    assert visitor.models.selected == ["as-capsules-restaurants"]  # a named model is obeyed


def test_a_damaged_upload_is_told_and_another_can_take_its_place(
    visitor, start_server, enter, write
):
    visitor.workspace.path(visitor.state.file.upload).write_text(MAY[:40])
    later = enter(start_server())
    with pytest.raises(InputError, match=r"may\.csv is damaged"):
        later.analyses.shown()
    assert send(later, later.files.upload, write("may.csv", MAY)) == ""
    assert set(issues(later)) == {"Food", "Service"}
