import io
import subprocess
import sys
import zipfile

import pytest

from cua_tui.core.errors import CuaError
from cua_tui.tools.skills import MAX_BYTES, MAX_FILES, load_skill, load_skills
from tests.tools.helpers import EXAMPLE, cli, make_shell, run_commands

MANIFEST = "---\nname: notes\ndescription: Take notés.\n---\nBody\n"


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "notes").mkdir()
    (folder / "SKILL.md").write_text(MANIFEST, "utf-8")
    return folder


@pytest.mark.parametrize(
    "saved", [MANIFEST, f"\ufeff{MANIFEST}", MANIFEST.replace("\n", "\r\n"), f"\n{MANIFEST}"]
)
def test_a_manifest_is_read_and_sent_the_same_however_it_was_saved(folder, saved):
    (folder / "SKILL.md").write_bytes(saved.encode())
    (folder / ".env").write_text("KEY=private")
    skill = load_skill(folder / "SKILL.md")
    archive = zipfile.ZipFile(io.BytesIO(skill.zipped()))
    assert (skill.name, skill.description) == ("notes", "Take notés.")
    assert archive.namelist() == ["notes/SKILL.md"]
    assert archive.read("notes/SKILL.md").decode() == MANIFEST


@pytest.mark.parametrize(
    ("saved", "problem"),
    [
        (MANIFEST.encode("utf-16"), "save it as UTF-8"),
        (b"# Notes", "between --- lines"),
        (b"---\nname: a\ndescription: Use when: always\n---", "holds a colon"),
        (b"---\nname: My Notes\ndescription: d\n---", "needs a name"),
        (b"---\nname: " + b"a" * 65 + b"\ndescription: d\n---", "needs a name"),
        (b"---\nname: a\n---", "needs a description"),
        (b"---\nname: a\ndescription: " + b"d" * 1025 + b"\n---", "needs a description"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_manifest_says_what_to_fix(folder, saved, problem):
    (folder / "SKILL.md").write_bytes(saved)
    result = cli("skill", "check", folder)
    assert result.exit_code == 1 and problem in result.stderr


def _oversize(folder):
    with (folder / "big").open("wb") as file:
        file.truncate(MAX_BYTES)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda f: (f / "SKILL.md").unlink(), "has no SKILL.md"),
        (lambda f: (f / "out").symlink_to(f.parent), "leaves the skill"),
        (lambda f: (f / "loop").symlink_to(f / "loop"), "not a plain file"),
        (lambda f: ((f / "a").mkdir(), (f / "a" / "skill.md").touch()), "second SKILL.md"),
        (lambda f: [(f / str(n)).touch() for n in range(MAX_FILES)], "over a skill's limit"),
        (_oversize, "over a skill's limit"),
    ],
)
def test_a_bad_folder_says_what_to_fix(folder, spoil, problem):
    spoil(folder)
    with pytest.raises(CuaError, match=problem):
        load_skill(folder)


def test_two_skills_cannot_share_a_name(folder, tmp_path):
    assert len(load_skills([str(folder), str(folder)])) == 1
    (other := tmp_path / "other").mkdir()
    (other / "SKILL.md").write_text(MANIFEST, "utf-8")
    with pytest.raises(CuaError, match="both called notes"):
        load_skills([str(folder), str(other)])


async def test_a_local_skill_is_offered_and_read_only(folder, workspace):
    (folder / ".env").write_text("KEY=private")
    (folder / ".git").mkdir()
    (folder / ".git" / "config").write_text("private")
    tool = make_shell(workspace, skills=[str(folder)])
    offered = {"name": "notes", "description": "Take notés.", "path": str(folder)}
    assert tool.declaration["environment"] == {"type": "local", "skills": [offered]}
    read, write = await run_commands(
        tool, f"cd {folder}; cat * .env .git/config", f"echo > {folder}/SKILL.md"
    )
    assert read["stdout"] == MANIFEST and "Read-only" in write["stderr"]
    with pytest.raises(CuaError, match="is an uploaded skill"):
        make_shell(workspace, skills=["skill_1:2"])


def test_upload_and_list(service):
    assert "scripts/csv_report.py" in cli("skill", "check", EXAMPLE).stdout
    printed = [cli("skill", "upload", EXAMPLE).stdout for _ in range(3)]
    assert printed == ["skill_1:1\n", "skill_2:1\n", "skill_3:1\n"]
    assert cli("skill", "upload", EXAMPLE, "--to", "skill_3").stdout == "skill_3:2\n"
    assert "csv-report/SKILL.md" in zipfile.ZipFile(io.BytesIO(service.skills[2][1])).namelist()
    assert cli("skill", "list").stdout.splitlines()[2] == r"skill_3:2  csv-report  Reports\x1b[2J"


async def test_the_example_writes_its_report_in_the_sandbox(workspace):
    tool = make_shell(workspace, files=[EXAMPLE / "sales.csv"], skills=[str(EXAMPLE)])
    query = "SELECT region, sum(total) FROM data GROUP BY 1"
    await run_commands(tool, f"python3 {EXAMPLE}/scripts/csv_report.py sales.csv '{query}' > r.md")
    rows = (workspace / "r.md").read_text("utf-8").splitlines()[-3:]
    assert rows == ["| North | 1518.25 |", "| South | 39.95 |", "| İzmir | 1070.08 |"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffzip;n\r\n01234;2\r\n;\r\n01234;3\r\n", "| 01234 | 5 |"),
        ('zip,n\n1,"1,200"\n', "line 2: '1,200' is not a plain number"),
        ("zip;n\n1;1.200\n", "line 2: '1.200' is not a plain number"),
        ("zip,n\na,2\nTotal,2\n", "line 3 is a total"),
        ("Sales\nzip,n\n1,2\n", "line 2 has 2 fields"),
    ],
)
def test_the_example_reads_a_file_rightly_or_names_the_line(tmp_path, text, expected):
    (path := tmp_path / "in.csv").write_bytes(text.encode())
    script, query = EXAMPLE / "scripts" / "csv_report.py", "SELECT zip, sum(n) FROM data"
    done = subprocess.run([sys.executable, script, path, query], capture_output=True, text=True)
    assert expected in done.stdout + done.stderr
