"""The worked examples of papers and textbooks, each as a corpus and a run."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workbench.actions import importing, training
from workbench.actions.adding import Reading, add_corpus
from workbench.actions.catalog import free_name, list_contents
from workbench.base.paths import resource
from workbench.base.progress import Progress
from workbench.project.corpora import read_lines
from workbench.project.file import Project
from workbench.tokenizer.resolve import resolve


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    about: str
    inspect: str
    settings: dict[str, Any]
    corpus: str = ""
    text: str = ""
    pieces: str = ""  # instead of a corpus


@cache
def examples() -> list[Example]:
    document = tomllib.loads(resource("examples.toml").read_text(encoding="utf-8"))
    texts = document["corpora"] | {"": ""}
    return [
        Example(**fields, text=texts[fields.get("corpus", "")]) for fields in document["example"]
    ]


def add_example(project: Project, example: Example, progress: Progress) -> None:
    """Add what the project lacks of it."""
    if example.name in {run.name for run in list_contents(project).tokenizers}:
        return
    if example.pieces:
        run = importing.typed_run(example.pieces, "pieces", example.settings)
        importing.save(project, example.name, run)
        return
    settings = resolve({"preset": "plain", **example.settings})
    weights = {_corpus_of(project, example, progress): 1}
    training.train(project, example.name, settings, weights, progress)


def _corpus_of(project: Project, example: Example, progress: Progress) -> str:
    """Found by its text, since a corpus of the user's may have the same name; or else added."""
    corpora, lines = list_contents(project).corpora, example.text.split("\n")
    with project.read() as db:
        for corpus in corpora:
            alike = corpus.sizes.characters == sum(map(len, lines)) and not corpus.counts_table
            if alike and [line for block in read_lines(db, corpus) for line in block] == lines:
                return corpus.name
    name = free_name(example.corpus, {corpus.name for corpus in corpora})
    with TemporaryDirectory() as folder:
        path = Path(folder, f"{example.corpus}.txt")
        path.write_text(example.text, encoding="utf-8", newline="")
        add_corpus(project, [path], name, Reading(), False, progress)
    return name
