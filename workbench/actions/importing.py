"""Making a tokenizer from a published file, or from a list that was typed by hand."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from workbench.actions import keeping
from workbench.base.arrays import Records
from workbench.base.errors import WorkbenchError
from workbench.base.progress import Progress
from workbench.base.wording import printable
from workbench.formats import typed
from workbench.formats.hub_cache import list_cached
from workbench.formats.interface import Choices, Request
from workbench.formats.kinds import KINDS, Kind
from workbench.formats.model_folder import ModelFolder
from workbench.formats.reading import MAX_FILE_BYTES
from workbench.formats.recognise import find_in_folder, recognise
from workbench.project.corpora import list_corpora, read_chunks
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.text import unicode
from workbench.text.decoding import TextStream, open_file
from workbench.tokenizer.assemble import assemble, pipeline_notes
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.choose import make_model
from workbench.tokenizer.resolve import resolve
from workbench.tokenizer.settings import Settings
from workbench.tokenizer.soundness import check_tokenizer
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.run import STEP, History, Origin, Run

_CHOICE_NAMES = {"split": "split", "lowercase": "casing", "specials": "special tokens"}


@dataclass(frozen=True, eq=False)
class Opened:
    run: Run
    kind: Kind
    chosen: Choices  # a value for each setting that the format leaves open
    maker: str = ""  # as in `Imported`


def read_list(path: Path) -> str:
    blocks, size = [], 0
    with open_file(path) as file:
        for block in TextStream(file, str(path)):
            blocks.append(block)
            if (size := size + len(block)) > MAX_FILE_BYTES:
                raise WorkbenchError(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB.")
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
        origin=Origin("typed"),
    )


def locate(path: Path) -> Path:
    """A name such as `openai-community/gpt2` stands for that model in the local cache."""
    cached = [] if path.exists() else list_cached()
    return next((each.path for each in cached if each.name == path.as_posix()), path)


def suggested_name(path: Path) -> str:
    """The model's name where the file has only a standard one."""
    path = path.absolute()
    for parent in path.parents:
        if parent.name == "snapshots" and parent.parent.name.startswith("models--"):
            return printable(parent.parent.name.rpartition("--")[2])
    standard = path.stem in ("tokenizer", "tokenizer_config", "vocab", "merges", "spiece", "codes")
    name = path.name if path.is_dir() else path.parent.name if standard else path.stem
    return printable(name) or "imported"


def open_tokenizer(
    project: Project | None, path: Path, kind_name: str | None, choices: Choices, progress: Progress
) -> Opened:
    """Nothing is saved yet. Without a format's name, it is recognised."""
    progress.update("Reading the tokenizer")
    if kind_name is None:
        kind_name, path = recognise(path)
    elif path.is_dir() and not KINDS[kind_name].is_folder:
        path = find_in_folder(path, kind_name)
    if choices.specials and not all(choices.specials):
        raise WorkbenchError("A special token cannot be empty.")
    kind, request = KINDS[kind_name], Request(path, choices, progress, lambda: _characters(project))
    imported = kind.format.read(request)
    if kind.name == "tokenizer-json":
        imported = ModelFolder(path).applied_if_fitting(imported)
    for name, meaning in _CHOICE_NAMES.items():
        if getattr(choices, name) is not None and getattr(imported.chosen, name) is None:
            raise WorkbenchError(f"{kind.label} fixes its own {meaning}, so leave that out.")
    tokenizer = imported.tokenizer
    try:
        check_tokenizer(tokenizer)
    except ValueError as error:
        raise WorkbenchError(f"{path} cannot be used: {error}.") from None
    run = Run(
        _nearest_settings(tokenizer),
        tokenizer,
        History(0, len(tokenizer.vocabulary), 0, _steps(tokenizer)),
        counts=None,
        notes=imported.notes,
        unicode_version=unicode.VERSION,
        origin=Origin("imported", printable(str(path.absolute())), kind.name),
    )
    return Opened(run, kind, imported.chosen, imported.maker)


def _characters(project: Project | None) -> set[str]:
    found = set[str]()
    if project:
        with project.read() as db:
            for corpus in list_corpora(db):
                chunks = read_chunks(db, corpus).chunks.strings
                for rows in chunks.batches():
                    found.update(*chunks.take(rows))
    return found


def _nearest_settings(tokenizer: Tokenizer) -> Settings:
    """Only what the model shows. The stages before it are in the pipeline, not in settings."""
    vocabulary, pipeline = tokenizer.vocabulary, tokenizer.pipeline
    marked = tokenizer.decoder.marked_spaces and vocabulary.boundary == "none"
    return Settings(
        preset="",
        algorithm=tokenizer.model.algorithm,
        size=len(vocabulary),
        base="bytes" if pipeline.respell == "bytes" else "chars",
        boundary="prefix" if marked else vocabulary.boundary,
        split="",
        normalize=(),
        byte_fallback=vocabulary.byte_fallback,
        unknown=vocabulary.unknown,
        specials=tuple(token.text for token in pipeline.added if token.special),
        protected=tuple(token.text for token in pipeline.added if not token.special),
    )


def _steps(tokenizer: Tokenizer) -> Records:
    model = tokenizer.model
    if not isinstance(model, Bpe):
        return np.zeros(0, STEP)
    steps = np.zeros(len(model.merges), STEP)
    steps["left"], steps["right"], steps["result"] = model.merges.T
    steps["score"] = 0 if model.tiers is None else model.tiers
    return steps


def save(project: Project, name: str, run: Run) -> RunSummary:
    return keeping.keep_run(project, name, run)
