"""Making a tokenizer from a published file."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.progress import Progress
from workbench.core.unicode import properties
from workbench.core.validation import Invalid
from workbench.core.wording import printable
from workbench.corpus.corpus import Corpus
from workbench.formats.common.reading import hashing
from workbench.formats.detection import find_in_folder, recognise
from workbench.formats.hub_cache import list_cached, published_as
from workbench.formats.interface import Choices, FileFormat, ReadRequest
from workbench.formats.registry import FORMATS
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.tokenizer.validation import validate_tokenizer
from workbench.training.history import TrainingHistory, listed_steps
from workbench.training.origin import Imported
from workbench.training.resolution import with_own_defaults
from workbench.training.saved import SavedTokenizer
from workbench.training.settings import Settings
from workbench.training.typed import LIST_KINDS, read_list, typed_tokenizer

_CHOICE_NAMES = {"split": "split", "lowercase": "casing", "specials": "special tokens"}

_MOST_SHOWN = 20


@dataclass(frozen=True, eq=False)
class Opened:
    run: SavedTokenizer
    kind: FileFormat
    chosen: Choices  # a value for each setting that the format leaves open
    maker: str = ""  # as in `Imported`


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
    standard = path.stem in (
        "tokenizer",
        "tokenizer_config",
        "vocab",
        "merges",
        "spiece",
        "codes",
        "tekken",
    )
    name = path.name if path.is_dir() else path.parent.name if standard else path.stem
    return printable(name) or "imported"


def open_tokenizer(
    path: Path,
    kind_name: str | None,
    choices: Choices,
    corpora: Sequence[Corpus],
    progress: Progress,
) -> Opened:
    """Nothing is saved yet. Without a format's name, it is recognised."""
    progress.update("Reading the tokenizer")
    if kind_name is None:
        kind_name, path = recognise(path)
    elif path.is_dir() and not FORMATS[kind_name].is_folder:
        path = find_in_folder(path, kind_name)
    if choices.specials and not all(choices.specials):
        raise WorkbenchError("A special token cannot be empty.")
    kind = FORMATS[kind_name]
    request = ReadRequest(path, choices, progress, lambda: _characters(corpora))
    with hashing() as hashes:
        imported = kind.read(request)
    for name, meaning in _CHOICE_NAMES.items():
        if getattr(choices, name) is not None and getattr(imported.chosen, name) is None:
            raise WorkbenchError(f"{kind.label} fixes its own {meaning}, so leave that out.")
    tokenizer = imported.tokenizer
    try:
        validate_tokenizer(tokenizer)
    except Invalid as error:
        raise WorkbenchError(f"{path} cannot be used: {error}.") from None
    repository, revision = published_as(path.absolute())
    run = SavedTokenizer(
        with_own_defaults(_nearest_settings(tokenizer)),
        tokenizer,
        TrainingHistory(
            0,
            len(tokenizer.vocabulary),
            0,
            listed_steps(tokenizer.model.merges, tokenizer.model.tiers),
        ),
        counts=None,
        notes=imported.notes,
        unicode_version=properties.VERSION,
        origin=Imported(
            printable(str(path.absolute())),
            kind.name,
            printable(repository),
            printable(revision),
            files=dict(sorted(hashes.items())),
            entries=len(tokenizer.vocabulary) - tokenizer.vocabulary.gaps,
        ),
    )
    return Opened(run, kind, imported.chosen, imported.maker)


def read_any(
    path: Path,
    kind: str | None,
    given: dict[str, Any],
    corpora: Sequence[Corpus],
    progress: Progress,
) -> tuple[SavedTokenizer, dict[str, Any], list[str]]:
    """A published tokenizer or a typed list; with the open settings that were used, and notes."""
    if kind in LIST_KINDS:
        if "lowercase" in given:
            raise WorkbenchError("--lowercase is for a BERT vocab.txt. Use --normalize lowercase.")
        text = read_list(path)
        try:
            run = typed_tokenizer(text, kind, given)
        except WorkbenchError as error:
            raise WorkbenchError(f"{path}: {error}") from None
        return run, {}, list(run.notes)
    if kind is not None and kind not in FORMATS:
        raise unknown_name("format", kind, [*FORMATS, *LIST_KINDS])
    if other := sorted(given.keys() - _CHOICE_NAMES.keys()):
        raise WorkbenchError(
            f"The setting “{other[0].replace('_', '-')}” is only for a list typed by hand "
            "(--format pieces or merges). A published tokenizer takes only --split, --special "
            "and --lowercase, where its format leaves them open."
        )
    opened = open_tokenizer(locate(path), kind, Choices(**given), corpora, progress)
    chosen = {name: value for name, value in asdict(opened.chosen).items() if value is not None}
    taken = [_taken(*item) for item in chosen.items() if item[0] not in given and not opened.maker]
    return opened.run, chosen, [*opened.run.notes, *taken]


def _taken(name: str, value: Any) -> str:
    if name == "lowercase":
        casing, flag = ("uncased", "--no-lowercase") if value else ("cased", "--lowercase")
        return f"It was taken to be {casing}. If it is not, give {flag}."
    if name == "split":
        return f"Its split was taken to be {value}. Give --split for another."
    listed = " ".join(value[:_MOST_SHOWN]) + (" …" if len(value) > _MOST_SHOWN else "")
    return f"Its special tokens were taken to be: {listed or 'none'}. Give --special for others."


def _characters(corpora: Sequence[Corpus]) -> set[str]:
    found = set[str]()
    for chunks in (corpus.chunks().strings for corpus in corpora):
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
