"""Marking corpora as parallel. None of it needs a kernel."""

from collections.abc import Sequence

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted
from workbench.project import corpora, parallel
from workbench.project.corpora import Corpus
from workbench.project.file import Project


def check_parallel(chosen: Sequence[Corpus]) -> None:
    for corpus in chosen:
        if corpus.counts_table:
            raise WorkbenchError(f"“{corpus.name}” is a table of counts, so it cannot be parallel.")
        if corpus.sizes.lines != chosen[0].sizes.lines:
            raise WorkbenchError(
                f"“{chosen[0].name}” has {counted(chosen[0].sizes.lines, 'line')} and "
                f"“{corpus.name}” has {corpus.sizes.lines:,}, so they are not parallel. "
                "Line n must be the same sentence in each."
            )


def mark_parallel(project: Project, names: Sequence[str]) -> None:
    """The first is the reference. They take the place of those marked before; none clears them."""
    if len(names) != len(set(names)) or len(names) == 1:
        raise WorkbenchError("Name two or more different corpora, the reference language first.")
    with project.write() as db:
        chosen = [corpora.find_corpus(db, name) for name in names]
        check_parallel(chosen)
        parallel.set_parallel(db, [corpus.id for corpus in chosen])
