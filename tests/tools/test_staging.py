import sqlite3
from contextlib import closing

import pytest

from cua_tui.core.errors import CuaError
from cua_tui.tools import staging
from cua_tui.tools.staging import stage
from tests.tools.helpers import make_shell


@pytest.fixture
def folder(workspace):
    workspace.mkdir(parents=True)
    return workspace


@pytest.fixture
def database(tmp_path):
    with closing(sqlite3.connect(tmp_path / "my #1?.db")) as connection:
        connection.executescript(
            "PRAGMA journal_mode=wal; CREATE TABLE t(n); INSERT INTO t VALUES (7)"
        )
        yield connection


def test_namesakes_all_arrive_and_the_model_is_told(tmp_path, workspace):
    files = [tmp_path / name for name in ("a/q.csv", "b/Q.csv", "c/q-2.csv", "a/q.csv")]
    for path in files:
        path.parent.mkdir(exist_ok=True)
        path.write_text(path.parent.name)
    tool = make_shell(workspace, files=files)
    staged = {path.name: path.read_text() for path in workspace.iterdir()}
    assert staged == {"q.csv": "a", "Q-3.csv": "b", "q-2.csv": "c"}
    assert '["q.csv", "Q-3.csv", "q-2.csv"]' in tool.instructions


def test_a_resume_keeps_results_and_follows_no_link(tmp_path, folder):
    files = [tmp_path / "edited", tmp_path / "linked"]
    for path in files:
        path.write_text("input")
    stage(files, folder)
    (folder / "edited").write_text("result")
    (folder / "linked").unlink()
    (folder / "linked").symlink_to(tmp_path / "outside")
    files[0].unlink()
    assert stage(files, folder) == ["edited", "linked"]
    assert (folder / "edited").read_text() == "result"
    assert not (tmp_path / "outside").exists()


@pytest.mark.parametrize("in_use", [True, False])
def test_a_database_arrives_with_the_rows_in_its_log(tmp_path, folder, database, in_use):
    if not in_use:
        database.close()
    files = sorted(tmp_path.glob("my*"))
    assert len(files) == (3 if in_use else 1)
    assert stage(files, folder) == ["my #1?.db"]
    assert sorted(tmp_path.glob("my*")) == files
    with closing(sqlite3.connect(folder / "my #1?.db")) as copy:
        assert copy.execute("SELECT n FROM t").fetchall() == [(7,)]


def test_a_locked_database_is_refused(tmp_path, folder, database, monkeypatch):
    monkeypatch.setattr(staging, "_LOCK_SECONDS", 0)
    database.executescript("PRAGMA locking_mode=exclusive; INSERT INTO t VALUES (8)")
    with pytest.raises(CuaError, match=r"locked.*close the program"):
        stage([tmp_path / "my #1?.db"], folder)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize("name", ["missing", "session"])
def test_what_is_not_a_file_is_refused(tmp_path, folder, name):
    with pytest.raises(CuaError, match="is not a file"):
        stage([tmp_path / name], folder)
