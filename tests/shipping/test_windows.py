"""What only Windows does. `packaging/wine.py` runs these on Linux."""

import os
import subprocess
import sys

import pytest

from tests.support.cli import invoke
from tests.support.projects import current_project, rename_tokenizer
from workbench.core.shares import is_share
from workbench.project.project import Project

pytestmark = pytest.mark.skipif(os.name != "nt", reason="It needs Windows, or Wine.")


def test_a_table_that_is_open_elsewhere_is_named_and_kept(cli):
    current_project(cli.project)
    export = ("--format", "vocab-csv", "--out", out := cli.folder / "table.csv")
    cli.run("export", "bpe", *export)
    with out.open("rb"):
        assert "open in another program" in cli.refused("export", "plain", *export)
    cli.run("export", "plain", *export)


@pytest.mark.parametrize("held", ["vocab.txt", "tokenizer_config.json"])
def test_one_open_file_keeps_the_whole_folder_as_it_was(cli, monkeypatch, held):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)
    cli.add("The red fox and the Red hen\n" * 9)
    cli.train("first", "--preset", "bert", "--merges", 2)
    cli.train("second", "--preset", "bert", "--merges", 4, "--normalize", "bert")
    export = ("--format", "bert", "--out", out := cli.folder / "folder")
    cli.run("export", "first", *export)
    with (out / held).open("rb"):
        assert f"{held}: it is open" in cli.refused("export", "second", *export)


@pytest.mark.parametrize("name", ["mine:2.csv", "what?.csv", "mine.", "NUL", "prn.csv"])
def test_a_name_that_windows_would_take_for_something_else(cli, name):
    current_project(cli.project)
    cli.write("mine", "not to be replaced")
    said = cli.refused("export", "bpe", "--format", "vocab-csv", "--out", f"{cli.folder}\\{name}")
    assert "Windows does not allow" in said


def test_an_idle_project_can_be_moved_and_a_busy_one_is_held(cli):
    project, moved = Project.open(current_project(cli.project)), cli.folder / "moved"
    with project.read():
        rename_tokenizer(project, "plain", "saved")
        with pytest.raises(PermissionError):
            cli.project.rename(moved)
    cli.project.rename(moved)
    assert list(cli.folder.iterdir()) == [moved]
    assert "saved" in invoke("list", moved).stdout


def test_a_project_with_the_read_only_attribute(cli):
    current_project(cli.project).chmod(0o444)
    assert "plain" in cli.run("list")
    assert "read-only" in cli.refused("rename", "tokenizer", "plain", "new")


def test_a_local_disk_is_no_share(tmp_path):
    assert not is_share(tmp_path)


def test_a_copied_command_survives_the_command_prompt(tmp_path):
    from workbench.project.command_lines import command_line

    words = ["<s>", "<|endoftext|>", "a&b", "^", "nfc,lowercase", "C:\\my files\\", "", "--size"]
    (tmp_path / "show.py").write_text("import sys; print(sys.argv[1:])")
    line = command_line(words).replace("workbench", f'"{sys.executable}" show.py', 1)
    shown = subprocess.check_output(line, shell=True, cwd=tmp_path, text=True)
    assert shown.strip() == str(words)
