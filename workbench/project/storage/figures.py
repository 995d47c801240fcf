"""The audit's kept figures. They are a by-product, so no trouble in saving them is a failure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.analysis.audit.kept import Slot
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress
from workbench.project.storage.file import ProjectFile

_READ = """select data from figures
    where run_id = ? and corpus_id = ? and held_only = ? and kind = ? and basis = ?
    and typeof(data) = 'blob'"""
# The tokenizer or the corpus may have been removed meanwhile.
_WRITE = """replace into figures select runs.id, corpora.id, ?3, ?4, ?5, ?6
    from runs, corpora where runs.id = ?1 and corpora.id = ?2"""


@dataclass(frozen=True)
class StoredFigures:
    file: ProjectFile

    def read(self, slots: Sequence[Slot]) -> dict[Slot, bytes]:
        with self.file.read() as db:
            return {slot: data for slot in slots for (data,) in db.conn.execute(_READ, slot)}

    def write(self, figures: Mapping[Slot, bytes]) -> bool:
        try:
            # Under a progress of its own, since the work may have been stopped.
            with Progress().running(), self.file.write(by_product=True) as db:
                db.conn.executemany(_WRITE, ((*slot, data) for slot, data in figures.items()))
        except WorkbenchError:
            return False
        return True
