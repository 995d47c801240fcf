"""A project's corpora, their languages, and the sets of translations among them."""

from collections.abc import Mapping, Sequence

from sqlite_utils import Database

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.names import find_named, free_name
from workbench.core.progress import Progress, current_progress
from workbench.corpus.cleaning import Cleaning
from workbench.corpus.corpus import Corpus, check_parallel
from workbench.corpus.files import listed_files, survey
from workbench.corpus.grouping import Plan, Planned, plan_corpora
from workbench.corpus.languages import language_tag
from workbench.corpus.readers.detection import Reading
from workbench.corpus.sources import Given, default_name
from workbench.project.adding import Added, add_planned
from workbench.project.collection import NamedItems, Undoable
from workbench.project.storage.corpora import list_corpora, list_parallel, set_parallel
from workbench.project.storage.file import name_of
from workbench.training.saved import Weighted


class Corpora(NamedItems[Corpus]):
    table = "corpora"

    def listed(self, db: Database) -> list[Corpus]:
        return list_corpora(self._file, db)

    def add(
        self,
        paths: Sequence[Given],
        name: str | None,
        reading: Reading,
        evaluation: bool,
        progress: Progress,
        each: bool = False,
        parallel: bool = False,
        rename: bool = False,
    ) -> Added:
        """One corpus for each language, or for `each` file; under a `name`, one for all files.

        With `rename`, a default name that is taken gets a number instead of being refused.
        """
        with listed_files(paths, reading, progress) as listing:
            portions = survey(listing, reading, progress)
            with self._file.write() as db:
                taken = {corpus.name for corpus in self.listed(db)}
                plan = plan_corpora(portions, name, default_name(paths), taken, each, parallel)
                if rename and name is None and len(plan.corpora) == 1:
                    plan.corpora[0].name = free_name(plan.corpora[0].name, taken)
                apart = evaluation or parallel
                return add_planned(
                    self._file, db, plan, reading, apart, progress, listing.passed_over
                )

    def add_cleaned(self, cleaning: Cleaning, name: str, progress: Progress) -> Added:
        """The copy takes the original's place in training, which would otherwise count both."""
        original, plan = cleaning.corpus, Plan([Planned([cleaning.portion(progress)], name)])
        if not original.evaluation:
            plan.notes.append(
                f"“{original.name}” is now for evaluation only, so training takes the copy."
            )
        with self._file.write() as db:
            name_of(db, self.table, original.id)  # says so if it was removed meanwhile
            db.table(self.table).update(original.id, {"evaluation": True})
            return add_planned(self._file, db, plan, Reading(), original.evaluation, progress)

    def set_language(self, name: str, language: str | None) -> None:
        """By its tag or its English name."""
        tag = language_tag(language) if language else None
        with self._file.write() as db:
            corpus = find_named("corpus", name, self.listed(db))
            db.table(self.table).update(corpus.id, {"language": tag})

    def mark(self, name: str, evaluation: bool) -> None:
        with self._file.write() as db:
            corpus = find_named("corpus", name, self.listed(db))
            db.table(self.table).update(corpus.id, {"evaluation": evaluation})

    def mark_parallel(self, names: Sequence[str], replaced: str | None = None) -> None:
        """The first is the reference. They replace the set `replaced`, and any set that holds one.

        With neither, no corpus is parallel any more.
        """
        if len(names) != len(set(names)) or len(names) == 1:
            raise WorkbenchError(
                "Name two or more different corpora, the reference language first."
            )
        with self._file.write() as db:
            listed, sets = self.listed(db), list_parallel(db)
            chosen = [find_named("corpus", name, listed) for name in names]
            check_parallel(chosen)
            ids = [corpus.id for corpus in chosen]
            gone = [each.name for each in sets if each.name == replaced or set(ids) & set(each.ids)]
            if not names and replaced is None:
                db.execute("delete from parallel_corpora")
            for name in gone:
                set_parallel(db, name, [])
            fresh = free_name("Translations", {each.name for each in sets})
            set_parallel(db, gone[0] if gone else fresh, ids)

    def remove_all_for_now(self, ids: Sequence[int], name: str) -> Undoable:
        """A set of translations, with one undo for all. If it is stopped, they come back."""
        changes: list[Undoable] = []

        def restore() -> Undoable:
            while changes:
                changes[-1].reverse()
                changes.pop()
            return Undoable(f"“{name}” is back.", lambda: self.remove_all_for_now(ids, name))

        def discard() -> None:
            for change in changes:
                change.discard()

        try:
            for corpus_id in ids:
                current_progress().update("Removing", len(changes) / len(ids))
                changes.append(self.remove_for_now(corpus_id))
        except (Cancelled, WorkbenchError):
            current_progress().resume()
            restore()
            raise
        return Undoable(f"Removed the {len(ids):,} corpora of “{name}”.", restore, discard)

    def weighted(self, weights: Mapping[str, float]) -> Weighted:
        """Those to train on, by name. Without any, every training corpus."""
        listed = list(self)
        chosen = [(find_named("corpus", name, listed), weight) for name, weight in weights.items()]
        for corpus, weight in chosen:
            if not 0.001 <= weight <= 1e6:
                raise WorkbenchError(
                    f"The weight of “{corpus.name}” must be from 0.001 to 1,000,000."
                )
        chosen = chosen or [(corpus, 1.0) for corpus in listed if not corpus.evaluation]
        if not chosen:
            remedy = (
                "Add one, or name an evaluation corpus (--corpus)." if listed else "Add one first."
            )
            raise WorkbenchError(f"The project has no training corpus. {remedy}")
        return chosen
