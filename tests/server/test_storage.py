"""How workspaces are kept, capped, expired and deleted."""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from absa_demo import InputError
from absa_demo.server.storage import registry
from absa_demo.server.storage.disk import Scratch
from absa_demo.server.storage.state import OwnModel

SECRET = "ab" * 32


def keep_file(workspace, path):
    with workspace.receive([path]) as [upload]:
        workspace.change(vectors=upload)
    return workspace.path(upload)


@pytest.mark.parametrize("secret", [None, "", "short", "../" * 21 + "a", "AB" * 32])
def test_only_a_whole_secret_opens_a_workspace(start_server, secret):
    with pytest.raises(InputError, match="only from the page"):
        start_server().use(secret)


def test_a_look_writes_nothing_and_the_secret_is_never_stored(start_server, write):
    server = start_server()
    workspace = server.use(SECRET)
    assert list(server.disk.root.iterdir()) == []
    keep_file(workspace, write("a.txt", "a"))
    stored = [str(p) + (p.read_text() if p.is_file() else "") for p in server.disk.root.rglob("*")]
    assert not any(SECRET[:16] in text for text in stored)


def test_a_failed_write_leaves_the_state_as_it_was(start_server, write, monkeypatch):
    workspace = start_server().use(SECRET)
    kept = keep_file(workspace, write("a.txt", "a"))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: os.close(-1))
        with pytest.raises(InputError, match=r"could not be saved.*Bad file descriptor"):
            keep_file(workspace, write("b.txt", "b"))
    reopened = start_server().use(SECRET)
    assert reopened.state == workspace.state
    assert list(reopened.folder.glob("items/*/*")) == [kept]


def test_a_late_change_cannot_name_a_file_that_is_gone(start_server, write):
    workspace = start_server().use(SECRET)
    keep_file(workspace, write("a.txt", "a"))
    replaced = workspace.state.vectors
    kept = keep_file(workspace, write("b.txt", "b"))
    with pytest.raises(InputError, match="taken this one's place"):
        workspace.change(vectors=replaced)
    assert kept.exists()


def test_changes_from_two_tabs_all_count(start_server):
    server = start_server()

    def add(number):
        model = OwnModel(f"me/{number}")
        server.use(SECRET).update(lambda state: replace(state, models=(*state.models, model)))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(40)))
    assert len(start_server().use(SECRET).state.models) == 40


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda state, _: state.write_text(""), "damaged"),
        (lambda state, _: state.write_text("[]"), "damaged"),
        (lambda state, _: state.unlink(), "damaged"),
        (lambda _, file: file.parent.rename(file.parent.with_name("lost")), "damaged"),
        (lambda state, _: state.write_text(state.read_text().replace("a.txt", "../a")), "damaged"),
        (
            lambda state, _: state.write_text(
                json.dumps(json.loads(state.read_text()) | {"format_version": 99})
            ),
            "newer release",
        ),
    ],
)
def test_what_cannot_be_opened_is_set_aside_whole(start_server, write, damage, cause):
    workspace = start_server().use(SECRET)
    file = keep_file(workspace, write("a.txt", "precious"))
    damage(workspace.folder / "workspace.json", file)
    server = start_server()
    reopened = server.use(SECRET)
    assert cause in reopened.state.notice
    assert [path.read_text() for path in server.disk.root.rglob("a.txt")] == ["precious"]
    server.delete(reopened)
    assert list(server.disk.root.iterdir()) == []


def test_the_caps_refuse_and_lose_nothing(start_server, write):
    server, large = start_server(each=2, in_all=3), write("large.txt", "x" * 1_600_000)
    first = server.use(SECRET)
    keep_file(first, large)
    kept = keep_file(first, large)  # it takes the place of the same size
    with pytest.raises(InputError, match="you may keep 2 MB"):
        keep_file(first, write("larger.txt", "x" * 2_100_000))
    assert list(first.folder.glob("items/*/*")) == [kept]
    with pytest.raises(InputError, match="storage is full"):
        keep_file(server.use("cd" * 32), large)
    server.delete(first)
    assert keep_file(server.use("cd" * 32), large).exists()


@pytest.mark.parametrize(("keep_seconds", "is_kept"), [(4 * 3600, False), (None, True)])
def test_only_a_shared_server_deletes_an_idle_workspace(start_server, write, keep_seconds, is_kept):
    server = start_server(keep_seconds)
    idle, used = (keep_file(server.use(s), write("a.txt", "a")) for s in (SECRET, "cd" * 32))
    server._recent.clear()  # they leave memory
    for folder in server.disk.root.iterdir():
        os.utime(folder, (time.time() - 4 * 3600 - 1,) * 2)
    server.peek(SECRET)  # as a forgotten tab does
    server.use("cd" * 32)
    server.sweep()
    assert (idle.exists(), used.exists()) == (is_kept, True)
    assert bool(server.use(SECRET).state.vectors) == is_kept


def test_workspaces_leave_memory_when_idle_or_many(start_server, monkeypatch):
    server = start_server()
    held = [weakref.ref(server.use(f"{number:064x}")) for number in range(100)]
    assert sum(bool(each()) for each in held) == registry.MAX_IN_MEMORY
    monkeypatch.setattr(registry, "SECONDS_IN_MEMORY", -1)
    server.sweep()
    assert not any(each() for each in held)


def test_work_that_ends_after_a_deletion_leaves_nothing(start_server):
    server = start_server()
    workspace = server.use(SECRET)
    with workspace.new_item() as item:
        server.delete(workspace)
        item.mkdir(parents=True)
        with pytest.raises(InputError, match="was deleted"):
            workspace.change(notice="late")
    assert list(server.disk.root.iterdir()) == []


def test_copies_are_deleted_after_their_workspace_has_left_memory(start_server, write):
    server, copy = start_server(), write("copy.txt", "private")
    server.use(SECRET).add_copy(copy)
    for number in range(registry.MAX_IN_MEMORY):
        server.use(f"{number:064x}")
    server.sweep()
    server.delete(server.peek(SECRET))
    assert not copy.exists()


def test_a_full_disk_is_told_and_the_page_can_still_be_used(start_server, write, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device", "/a/private/path")

    workspace = start_server().use(SECRET)
    kept = keep_file(workspace, write("a.txt", "a"))
    monkeypatch.setattr(shutil, "copyfile", full)
    with pytest.raises(InputError, match="No space left on device") as refusal:
        keep_file(workspace, write("b.txt", "b"))
    assert "private" not in str(refusal.value)
    assert list(workspace.folder.glob("items/*/*")) == [kept]
    monkeypatch.setattr("pathlib.Path.replace", full)
    workspace.remember("opened", ["parking"])
    assert workspace.recall("opened") == ["parking"]


def test_a_deletion_that_fails_says_so_and_can_be_tried_again(start_server, write, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    server = start_server()
    kept = keep_file(server.use(SECRET), write("a.txt", "a"))
    with monkeypatch.context() as patch:
        patch.setattr(os, "unlink", refuse)
        with pytest.raises(InputError, match="Not all of your data could be deleted"):
            server.delete(server.use(SECRET))
    assert server.use(SECRET).path(server.use(SECRET).state.vectors) == kept
    server.delete(server.use(SECRET))
    assert list(server.disk.root.iterdir()) == []


def test_two_servers_share_a_folder_but_never_a_workspace(start_server, write):
    first, second = start_server(), start_server(beside=True)
    early = second.use(SECRET)  # opened while there was nothing on disk
    kept = keep_file(first.use(SECRET), write("a.txt", "a"))
    assert keep_file(second.use("cd" * 32), write("b.txt", "b")).exists()
    for use in (lambda: early.change(notice="late"), lambda: start_server(beside=True).use(SECRET)):
        with pytest.raises(InputError, match="Another absa-demo server has this workspace open"):
            use()
    first.close()
    assert early.path(early.change(notice="late").vectors) == kept


def test_a_stored_upload_that_is_cut_short_is_noticed(start_server, write):
    keep_file(start_server().use(SECRET), write("a.txt", "one\ntwo\n")).write_text("one\n")
    reopened = start_server().use(SECRET)
    assert reopened.state.notice == ""
    with pytest.raises(InputError, match=r"stored copy of a\.txt is damaged"):
        reopened.path(reopened.state.vectors)


def test_a_start_clears_what_a_killed_server_left_and_spares_a_live_one(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    program = (
        "from absa_demo.server.storage.disk import Scratch; scratch = Scratch();"
        "(scratch.folder / 'upload.csv').touch(); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", program], env=environment, **pipes) as other:
        other.stdout.readline()
        Scratch().close()
        assert len(list(tmp_path.rglob("upload.csv"))) == 1
        other.kill()
    Scratch().close()
    assert list(tmp_path.glob("absa-demo-*")) == []
