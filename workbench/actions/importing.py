"""Making a tokenizer from a list that was typed by hand."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from workbench.base.errors import WorkbenchError
from workbench.formats import typed
from workbench.project.file import Project
from workbench.project.runs import RunSummary, save_run
from workbench.text import unicode
from workbench.text.decoding import TextStream, open_file
from workbench.tokenizer.assemble import assemble, pipeline_notes
from workbench.tokenizer.models.choose import make_model
from workbench.tokenizer.resolve import resolve
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import STEP, History, Run

_MAX_FILE_BYTES = 256 << 20


def read_list(path: Path) -> str:
    blocks, size = [], 0
    with open_file(path) as file:
        for block in TextStream(file, str(path)):
            blocks.append(block)
            if (size := size + len(block)) > _MAX_FILE_BYTES:
                raise WorkbenchError(f"{path} is over the limit of {_MAX_FILE_BYTES >> 20} MB.")
    return b"".join(blocks).decode()


def typed_run(text: str, kind: str, given: Mapping[str, Any]) -> Run:
    """Unless given, the preset is `plain` and the boundary is what the list's marks show."""
    shown = {} if "preset" in given else {"boundary": typed.boundary_of(text)}
    settings = resolve({"preset": "plain", **shown, **given, "algorithm": typed.ALGORITHMS[kind]})
    pipeline, decoder = assemble(settings)
    read = (typed.read_pieces if kind == "pieces" else typed.read_merges)(text, settings, pipeline)
    steps = np.array([(*merge, False, False, 0, 0.0, 0) for merge in read.merges], STEP)
    return Run(
        settings,
        Tokenizer(pipeline, make_model(settings, read.vocabulary, steps), decoder),
        History(0, read.start_size, 0, steps),
        counts=None,
        notes=(*read.notes, *pipeline_notes(settings)),
        unicode_version=unicode.VERSION,
    )


def save_typed(project: Project, name: str, run: Run) -> RunSummary:
    with project.write() as db:
        return save_run(db, name, run)
