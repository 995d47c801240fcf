"""The worked examples of papers and textbooks, each as a corpus and a run."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from workbench.core.names import free_name
from workbench.core.paths import resource
from workbench.core.progress import current_progress
from workbench.corpus.readers.detection import Reading
from workbench.corpus.sources import Source
from workbench.project.project import Project


@dataclass(frozen=True)
class WorkedExample:
    name: str
    title: str
    about: str
    inspect: str
    settings: dict[str, Any]
    corpus: str = ""
    text: str = ""
    pieces: str = ""  # instead of a corpus


@cache
def worked_examples() -> list[WorkedExample]:
    document = tomllib.loads(resource("examples.toml").read_text(encoding="utf-8"))
    texts = document["corpora"] | {"": ""}
    return [
        WorkedExample(**fields, text=texts[fields.get("corpus", "")])
        for fields in document["example"]
    ]


def add_example(project: Project, example: WorkedExample) -> None:
    """Add what the project lacks of it."""
    # The menus list the examples at launch, which must not wait for numba.
    from workbench.training.resolution import resolve
    from workbench.training.typed import typed_tokenizer

    if example.name in {each.name for each in project.tokenizers}:
        return
    if example.pieces:
        project.tokenizers.keep(
            example.name, typed_tokenizer(example.pieces, "pieces", example.settings)
        )
    else:
        settings = resolve({"preset": "plain", **example.settings})
        project.train_with(example.name, settings, {_corpus_of(project, example): 1})


def _corpus_of(project: Project, example: WorkedExample) -> str:
    """Found by its text, since a corpus of the user's may have the same name; or else added."""
    corpora, lines = list(project.corpora), example.text.split("\n")
    for corpus in corpora:
        alike = corpus.sizes.characters == sum(map(len, lines)) and not corpus.counts_table
        if alike and [line for block in corpus.lines() for line in block] == lines:
            return corpus.name
    name = free_name(example.corpus, {corpus.name for corpus in corpora})
    source = Source.pasted(example.text, "Worked example")
    project.corpora.add([source], name, Reading("text"), False, current_progress())
    return name
