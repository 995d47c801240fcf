"""The README and the manual say what the product has, and their links and examples work."""

import re
import runpy
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import click
import pytest

import workbench as api
from tests.support.cli import invoke
from tests.support.texts import sample_lines
from workbench.cli.main import workbench
from workbench.project.project import Project

ROOT = Path(__file__).resolve().parents[1]
README, MANUAL = ROOT / "README.md", ROOT / "resources" / "manual"
PAGES = sorted(MANUAL.glob("*.md"))
FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)


def read(page):
    return (MANUAL / page).read_text(encoding="utf-8")


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def flags_of(command):
    options = [p for p in command.get_params(click.Context(command)) if isinstance(p, click.Option)]
    return flags_in(" ".join(flag for o in options for flag in (*o.opts, *o.secondary_opts)))


def all_flags():
    return {"--help"}.union(*map(flags_of, [workbench, *workbench.commands.values()]))


def prose(page):
    return re.sub(r"``.+?``|`[^`]*`", "", FENCED.sub("", read(page)))


def links(page):
    targets = re.findall(r"\]\(([^)#]+)[^)]*\)", prose(page))
    return {(page.parent / target).resolve() for target in targets if "://" not in target}


def test_the_page_of_commands_is_up_to_date():
    generated = runpy.run_path(str(ROOT / "packaging" / "command_reference.py"))["page"]()
    assert read("commands.md") == generated, "Run packaging/command_reference.py."


@pytest.mark.parametrize("command", workbench.commands.values(), ids=lambda command: command.name)
def test_every_flag_and_all_json_is_explained(command):
    options = [p for p in command.get_params(click.Context(command)) if isinstance(p, click.Option)]
    assert [option.name for option in options if not option.help] == []
    assert ("JSON: " in command.help) == ("--json" in flags_of(command))


def test_the_python_names_are_described_and_the_example_runs(tmp_path, monkeypatch, capsys):
    assert set(api.__all__) <= set(re.findall(r"`(\w+)[`(]", read("python.md")))
    monkeypatch.chdir(tmp_path)
    for language in ("en", "fa"):
        Path(f"{language}.txt").write_text("\n".join(sample_lines(language)), encoding="utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", read("python.md"), re.DOTALL)
    exec(example, names := {})
    assert "[serious] english" in capsys.readouterr().out
    project, line = names["project"], sample_lines("fa")[0]
    before, after = (project.tokenizer(name).encode(line).ids for name in ("english", "back"))
    assert len(after) < len(before) / 2


@each_page
def test_every_flag_that_is_named_exists(page):
    # The benchmarks are scripts with flags of their own.
    lines = [line for line in read(page).splitlines() if "benchmarks" not in line]
    assert flags_in("\n".join(lines)) - all_flags() == set()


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
