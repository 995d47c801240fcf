"""Writing a tokenizer to a file that another library loads."""

from dataclasses import dataclass
from pathlib import Path

from workbench.base.errors import WorkbenchError
from workbench.base.paths import replacing
from workbench.base.progress import Progress
from workbench.formats import tokenizer_json
from workbench.project.corpora import list_corpora, read_lines
from workbench.project.file import SUFFIX, Project
from workbench.studies.export_check import Check, check_tokenizer_json
from workbench.tokenizer.tokenizer import Tokenizer

_CHECKED_LINES = 2000
_CHECKED_BYTES = 300_000
_CHECKED_CHARACTERS = 1000  # of a line; Hugging Face's WordPiece is very slow on long words


@dataclass(frozen=True)
class Export:
    files: list[Path]
    check: Check


def export(project: Project, tokenizer: Tokenizer, out: Path, progress: Progress) -> Export:
    if out.suffix == SUFFIX or (out.exists() and out.samefile(project.path)):
        raise WorkbenchError(f"{out} names a project. Export to a file such as tokenizer.json.")
    progress.update("Exporting")
    document = tokenizer_json.dumps(tokenizer)
    with replacing(out) as scratch:
        scratch.write_bytes(document.encode())
        check = check_tokenizer_json(document, tokenizer, _sample_lines(project), progress)
    return Export([out], check)


def _sample_lines(project: Project) -> list[str]:
    """The first lines of every corpus, in equal shares."""
    sample = []
    with project.read() as db:
        corpora = [corpus for corpus in list_corpora(db) if not corpus.counts_table]
        for corpus in corpora:
            lines = next(read_lines(db, corpus))
            share = next(lines.batches(_CHECKED_BYTES // len(corpora)))
            first = lines.take(share).take(slice(_CHECKED_LINES // len(corpora) + 1))
            sample += [line[:_CHECKED_CHARACTERS] for line in first]
    return sample
