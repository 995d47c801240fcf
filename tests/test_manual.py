"""The README and the manual say what the product has, and their links and examples work."""

import re
import shlex
import sqlite3
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import click
import pytest

import workbench as api
from tests.support.cli import invoke
from tests.support.texts import CHOICES
from workbench.cli.main import workbench
from workbench.project.project import Project
from workbench.training.settings import Settings

ROOT = Path(__file__).resolve().parents[1]
README, MANUAL = ROOT / "README.md", ROOT / "resources" / "manual"
PAGES = sorted(MANUAL.glob("*.md"))
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)


def read(page):
    return (MANUAL / page).read_text(encoding="utf-8")


def reference():
    """The commands' page, and the sections of other pages that it sends the reader to."""
    pages = [read(page) for page in links(MANUAL / "command-line.md")]
    return read("command-line.md") + "".join(text.partition("\n## Commands\n")[2] for text in pages)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def flags_of(command):
    options = [p for p in command.params if isinstance(p, click.Option)]
    return flags_in(" ".join(flag for o in options for flag in (*o.opts, *o.secondary_opts)))


def all_flags():
    return {"--help"}.union(*map(flags_of, [workbench, *workbench.commands.values()]))


def prose(page):
    return re.sub(r"``.+?``|`[^`]*`", "", FENCED.sub("", read(page)))


def links(page):
    targets = re.findall(r"\]\(([^)#]+)[^)]*\)", prose(page))
    return {(page.parent / target).resolve() for target in targets if "://" not in target}


def test_every_command_is_described():
    listed = re.findall(r"^\| `([a-z]+)(?: \[?P\b|` \|)", read("command-line.md"), re.MULTILINE)
    described = listed + re.findall(r"^### `([a-z]+) [\[(]?(?:P\b|--)", reference(), re.MULTILINE)
    assert set(described) == set(workbench.commands)


def test_every_flag_is_described():
    assert all_flags() - flags_in(reference()) == set()


@each_page
def test_every_flag_that_is_named_exists(page):
    # The benchmarks are scripts with flags of their own.
    lines = [line for line in read(page).splitlines() if "benchmarks" not in line]
    assert flags_in("\n".join(lines)) - all_flags() == set()


def test_every_setting_and_choice_is_described():
    text = read("training.md")
    assert flags_of(workbench.commands["train"]) - flags_in(text) == {"--json"}
    assert [c for choices in CHOICES.values() for c in choices if f"`{c}`" not in text] == []


def test_the_keys_of_the_settings_and_the_python_names_are_described():
    named = set(re.findall(r"`(\w+)[`(]", read("command-line.md")))
    assert {*api.__all__, *(field.name for field in fields(Settings))} - named == set()


def test_every_table_is_described(tmp_path):
    project = Project.create(tmp_path / "empty.workbench")
    with closing(sqlite3.connect(project.path)) as db:
        names = [
            name for (name,) in db.execute("select name from sqlite_master where type='table'")
        ]
    described = re.findall(r"^\| `(\w+)` \|", read("project-file.md"), re.MULTILINE)
    assert set(described) == {name for name in names if not name.startswith("sqlite_")}


@each_page
def test_links_and_images_resolve(page):
    assert sorted(str(target) for target in links(page) if not target.is_file()) == []


@pytest.mark.parametrize("contents", [README, MANUAL / "index.md"], ids=lambda page: page.name)
def test_the_contents_list_every_page(contents):
    assert set(PAGES) - {contents} - links(contents) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages_hold_no_html(page):
    # Outside backticks, Qt takes </w> or <s> for a tag and drops it.
    assert re.findall(r"<[/\w][^>]*>", prose(page)) == []


@pytest.mark.parametrize("page", [README, MANUAL / "tour.md"], ids=lambda page: page.name)
def test_the_commands_that_are_shown_run(page, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    blocks = "\n".join(FENCED.findall(read(page)))
    commands = re.findall(r"^workbench (.+)", blocks, re.MULTILINE)
    assert commands
    for command in commands:
        result = invoke(*shlex.split(command, comments=True))
        assert result.exit_code == 0, f"{command}\n{result.stderr}"
    assert (tmp_path / "tokenizer.json").is_file()
