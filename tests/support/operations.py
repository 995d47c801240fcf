"""Every kind of command that writes, and what it leaves in its folder."""

import shlex
import shutil
from contextlib import chdir
from unittest.mock import patch

from tests.support.cli import invoke
from tests.support.projects import current_project, rows_of, version_1_project
from tests.support.texts import sample_lines
from workbench.formats import own_files
from workbench.project.storage.file import SUFFIX

PROJECT = "test.workbench"
OPERATIONS = {
    "create": "add new.workbench text.txt",
    "add": f"add {PROJECT} text.txt gold.tsv --format text",
    "add each": f"add {PROJECT} text.txt pieces.txt --each",
    "clean": f"clean {PROJECT} stories --fix repeats --name new",
    "add set": f"add {PROJECT} pairs.tsv --parallel",
    "parallel": f"parallel {PROJECT} --clear",
    "mark": f"mark {PROJECT} stories evaluation",
    "rename": f"rename {PROJECT} corpus stories tales",
    "sample": "sample new.workbench",
    "examples": f"examples {PROJECT}",
    "report": f"report {PROJECT} bpe --section none --out report.html",
    "set language": f"set-language {PROJECT} stories tr",
    "train": f"train {PROJECT} --name new --merges 40",
    "guide": f"train {PROJECT} --name new --merges 20 --guide gold",
    "try": f"try {PROJECT} --size 400",
    "import": f"import {PROJECT} pieces.txt --format pieces --name new",
    "shrink": f"shrink {PROJECT} bpe --size 350 --name new",
    "remove corpus": f"remove {PROJECT} corpus stories",
    "remove tokenizer": f"remove {PROJECT} tokenizer plain",
    "gold": f"gold {PROJECT} gold.tsv --name new",
    "correct": f"correct {PROJECT} re read er",
    "verdicts": f"judge {PROJECT} bpe --search e --as junk --note why",
    "unjudge": f"unjudge {PROJECT} bpe --search o",
    "cut": f"edit {PROJECT} bpe --cut re|read|er --name new",
    "edit": f"edit {PROJECT} bpe --add ▁lowest --remove-id 368 --name new",
    "extend": f"extend {PROJECT} plain --corpus stories --add 5 --name new",
    "migrate": "list old.workbench",
    "copy": f"copy {PROJECT} copy.workbench",
    "export": f"export {PROJECT} bpe --out earlier.json",
    "export folder": f"export {PROJECT} wordpiece --format bert --out folder",
    "export gold": f"analyses {PROJECT} gold --out earlier.json",
    "segment": f"segment {PROJECT} bpe --corpus stories --out earlier.json",
}


def lay_out(folder):
    folder.mkdir(exist_ok=True)
    current_project(folder / PROJECT)
    version_1_project(folder / "old.workbench")
    for name, text in {
        "text.txt": "\n".join(sample_lines("en", "fa", "ko") * 3),
        "gold.tsv": "reader\tread @@er\nlowest\tlow @@est\nbooks\tbook @@s\n",
        "pairs.tsv": "en\ttr\nthe books\tkitaplar\nour houses\tevlerimiz\n",
        "pieces.txt": "un\n##kind\n##ness\n",
        "earlier.json": "an earlier export",
    }.items():
        (folder / name).write_text(text, encoding="utf-8")
    assert run(folder, f"gold {PROJECT} gold.tsv").exit_code == 0
    for command in (f"add {PROJECT} pairs.tsv", f"judge {PROJECT} bpe --search o --as word"):
        assert run(folder, command).exit_code == 0
    return _exported_earlier(folder)


def renew(folder, template):
    """Always in the same place, since a project notes the paths of its sources."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(template, folder)
    return _exported_earlier(folder)


def _exported_earlier(folder):
    """So that an export may replace that file."""
    path = folder / "earlier.json"
    staged = path.rename(folder / "staged")
    own_files.claim({path: staged}, path)
    staged.rename(path)
    return folder


def run(folder, command):
    # Loading the library that checks an export takes seconds, and writes nothing.
    with chdir(folder), patch("workbench.formats.verification.installed", lambda _: None):
        return invoke(*shlex.split(command))


def contents(folder):
    """Projects as their rows, other files as their bytes. Hidden folders are left out."""
    for project in folder.glob(f"*{SUFFIX}"):
        rows_of(project)  # folds in its log
    found = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if not name.startswith("."):
            is_project = path.suffix == SUFFIX
            found[name] = rows_of(path) if is_project else path.is_file() and path.read_bytes()
    return found
