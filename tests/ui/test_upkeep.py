import os
from types import SimpleNamespace

from absa_demo.ui.upkeep import delete_copies


def test_old_copies_go_with_their_folders_and_new_ones_stay(tmp_path):
    old, new, gone = (tmp_path / name / "reviews.csv" for name in ("old", "new", "gone"))
    for path in (old, new):
        path.parent.mkdir()
        path.write_text("Private.")
    os.utime(old, (0, 0))
    held = set(map(str, (old, new, gone)))
    delete_copies(SimpleNamespace(temp_file_sets=[held]), seconds=300)
    assert (held, list(tmp_path.iterdir())) == ({str(new)}, [new.parent])
