"""No command writes over a project or over one of its sources."""

import json
import os
import zipfile

import pytest

from tests.support.projects import current_project
from workbench.tokenizer.spelling import BYTE_SYMBOLS

WRITERS = [
    "export bpe",
    "export bpe --format vocab-csv",
    "segment bpe --corpus stories",
    "analyses gold",
]


@pytest.fixture
def precious(cli):
    current_project(cli.project)
    cli.add("red fox", "text")
    with zipfile.ZipFile(cli.folder / "texts.zip", "w") as archive:
        archive.writestr("inner/a.txt", "red hen")
    cli.run("add", cli.folder / "texts.zip")
    cli.run("gold", cli.write("gold.tsv", "reader\tread @@er\n"))
    entries = [*BYTE_SYMBOLS.values(), "Ġb"]
    cli.write("pair/vocab.json", json.dumps({entry: n for n, entry in enumerate(entries)}))
    cli.write("pair/merges.txt", "#version: 0.2\nĠ b\n")
    cli.run("import", cli.folder / "pair" / "vocab.json", "--name", "pair", "--split", "gpt2")
    cli.run("copy", cli.folder / "backup.bak")
    (cli.folder / "hard").hardlink_to(cli.folder / "text.txt")
    sources = ["text.txt", "texts.zip", "gold.tsv", "pair/merges.txt", "hard"]
    if os.name != "nt":  # where a symbolic link needs a privilege
        (cli.folder / "soft").symlink_to("text.txt")
        sources.append("soft")
    return [*sources, "backup.bak", "backup.bak-wal", "test.workbench-journal"]


@pytest.mark.parametrize("command", WRITERS)
def test_projects_and_sources_are_never_replaced(cli, precious, command):
    for name in precious:
        assert "Name another file" in cli.refused(*command.split(), "--out", cli.folder / name)


def test_other_files_are_replaced(cli, precious):
    out = cli.write("pair/notes.txt", "earlier")
    cli.run("analyses", "gold", "--out", out)
    assert out.read_text() == "reader\tread @@er\n"


def test_reports_copies_and_the_files_of_a_folder_are_checked_too(cli, precious, monkeypatch):
    monkeypatch.setattr("workbench.formats.verification.installed", lambda _: None)
    cli.run("add", page := cli.write("page.html", "<p>red owl</p>"))
    assert "source" in cli.refused("report", "bpe", "--out", page)
    assert "log" in cli.refused("copy", cli.folder / "backup.bak-wal")
    (cli.folder / "backup.bak").replace(cli.write("folder/vocab.txt", ""))
    cli.refused("export", "wordpiece", "--format", "bert", "--out", cli.folder / "folder")
