"""A project: its collections, and what can be done with them. This is also the Python API.

Long work reports to `current_progress()`. What the user should know goes to the log as warnings.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from workbench.core.csv_writer import write_csv
from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.names import find_named
from workbench.core.paths import staging
from workbench.core.progress import current_progress
from workbench.corpus.corpus import Corpus
from workbench.corpus.gold.boundaries import Guide
from workbench.corpus.readers.detection import Reading
from workbench.formats.own_files import claim
from workbench.formats.registry import FORMATS
from workbench.project.contents import Contents
from workbench.project.corpora import Corpora
from workbench.project.gold_sets import GoldSets, gold_from
from workbench.project.guides import GuideLike, as_request, guide_from
from workbench.project.overwriting import sparing
from workbench.project.storage.file import ProjectFile
from workbench.project.tokenizers import Kept, Tokenizers
from workbench.tokenizer.draws import Sampler
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.saved import SavedTokenizer, TokenizerSummary
from workbench.training.settings import PRESETS, Settings

if TYPE_CHECKING:
    from workbench.analysis.audit.results import Audit
    from workbench.analysis.audit.scope import AuditScope
    from workbench.analysis.fairness.study import Fairness
    from workbench.analysis.sizes.study import SizeRequest, SizeStudy
    from workbench.editing.request import EditRequest
    from workbench.editing.results import EditPreview
    from workbench.formats.exporting import Export
    from workbench.training.train import Observer

PathLike = str | os.PathLike[str]
_log = logging.getLogger(__name__)


class Project(ProjectFile):
    def __init__(self, path: Path) -> None:
        from workbench.project.verdicts import Verdicts

        super().__init__(path)
        self.corpora, self.tokenizers = Corpora(self), Tokenizers(self)
        self.gold_sets, self.verdicts = GoldSets(self), Verdicts(self)

    def contents(self) -> Contents:
        return Contents.of(self)

    def tokenizer(self, name: str) -> Tokenizer:
        return self.tokenizers.load(name).tokenizer

    def add(
        self,
        *paths: PathLike,
        name: str | None = None,
        evaluation: bool = False,
        each: bool = False,
        parallel: bool = False,
        **reading: Any,
    ) -> Corpus:
        """A corpus for each language; returns the first. Other keywords are those of `Reading`."""
        if not paths:
            raise WorkbenchError("Name a file to add.")
        given, how = list(map(Path, paths)), Reading(**reading)
        added = self.corpora.add(given, name, how, evaluation, current_progress(), each, parallel)
        _tell(added.notes)
        return added.corpus

    def train(
        self,
        name: str,
        corpora: Mapping[str, float] | Iterable[str] = (),
        *,
        like: str | None = None,
        guide: GuideLike | Literal[False] | None = None,
        **given: Any,
    ) -> Kept:
        """`corpora` may have weights. `guide=False` leaves out the guide of `like`."""
        from workbench.training.resolution import resolve, resolve_like

        weights = corpora if isinstance(corpora, Mapping) else dict.fromkeys(_names(corpora), 1.0)
        given = {
            key: tuple(value) if isinstance(value, list) else value for key, value in given.items()
        }
        rows = None
        if like is None:
            settings = resolve(given)
        else:
            model = self.tokenizers[like]
            if not model.origin.made_here:
                raise WorkbenchError(f"“{like}” was imported, so its training is not known.")
            settings = resolve_like(model.settings, given)
            weights = weights or {c.name: w for c, w in model.weighted_corpora(list(self.corpora))}
            if model.guide and guide is not False:
                rows = self.tokenizers.load(like).guide
        usual = PRESETS[settings.preset].algorithm
        if "preset" in given and "algorithm" not in given and settings.algorithm != usual:
            _tell([f"The algorithm is {settings.algorithm}, to fit the settings given."])
        if guide is not False:
            rows = guide_from(as_request(guide), self.gold_sets, rows)
        kept = self.train_with(name, settings, weights, rows)
        _tell(kept.run.notes)
        return kept

    def train_with(
        self,
        name: str,
        settings: Settings,
        weights: Mapping[str, float],
        guide: Guide | None = None,
        observe: Observer | None = None,
    ) -> Kept:
        """Stop keeps what has been learned."""
        from workbench.project.balancing import train_balanced
        from workbench.training.resolution import check_target

        progress = current_progress()
        check_target(settings)
        self.tokenizers.check_name(name)
        corpora = self.corpora.weighted(weights)
        run = train_balanced(self.contents(), settings, corpora, progress, observe, guide)
        if guide:
            from workbench.analysis.morphology.gain import with_gain

            run = with_gain(
                run,
                lambda part: train_balanced(self.contents(), settings, corpora, part, None, None),
                progress,
            )
        progress.resume()  # a Stop that comes this late must not lose the finished run
        progress.update("Saving")
        facts = {"merges": len(run.history.steps), "seconds": run.seconds}
        return replace(self.tokenizers.keep(name, run), facts=facts)

    def fairness(self, tokenizer: str) -> Fairness:
        """What each language of a run pays, and would pay without its balance."""
        from workbench.project.balancing import measure_fairness

        run = self.tokenizers.load(tokenizer)
        return measure_fairness(self.contents(), run, current_progress())

    def shrink(self, tokenizer: str, name: str, size: int) -> Kept:
        """Save a run as it stood at a smaller size. The run itself stays."""
        parent, run = self.tokenizers[tokenizer], self.tokenizers.load(tokenizer).prefix(size)
        self.tokenizers.check_name(name)
        return self.tokenizers.keep_child(name, run, parent)

    def import_tokenizer(
        self, path: PathLike, name: str, format: str | None = None, **given: Any
    ) -> Kept:
        """From a file, a folder, or a model's name in the local Hugging Face cache."""
        from workbench.project.importing import read_any

        self.tokenizers.check_name(name)
        run, chosen, notes = read_any(
            Path(path), format, given, list(self.corpora), current_progress()
        )
        kept = self.tokenizers.keep(name, run)
        _tell(notes)
        return replace(kept, facts={"chosen": chosen})

    def scope(
        self,
        tokenizers: Sequence[str],
        corpora: Sequence[str] = (),
        held_out: bool = False,
        parallel: bool = False,
    ) -> AuditScope:
        """Without names, all corpora: first the parallel ones, beginning with their reference."""
        from workbench.analysis.audit.scope import AuditScope
        from workbench.project.storage.figures import StoredFigures

        contents = self.contents()
        for kind, names in (("tokenizer", tokenizers), ("corpus", corpora)):
            if twice := next((name for name in names if names.count(name) > 1), None):
                raise WorkbenchError(f"The {kind} “{twice}” is named twice.")
        summaries = [find_named("tokenizer", name, contents.tokenizers) for name in tokenizers]
        chosen = [find_named("corpus", name, contents.corpora) for name in corpora]
        if not (chosen := chosen or contents.parallel_first()):
            raise WorkbenchError("The project has no corpus to measure on. Add one first.")
        return AuditScope(
            summaries,
            lambda summary: self.tokenizers.load(summary.name),
            chosen,
            contents.corpora,
            [each.ids for each in contents.parallel_sets],
            "held-out" if held_out else "all",
            parallel,
            StoredFigures(self),
        )

    def audit(
        self,
        *tokenizers: str,
        corpora: Iterable[str] = (),
        held_out: bool = False,
        parallel: bool = False,
    ) -> Audit:
        """Score tokenizers on corpora; by default all on all."""
        from workbench.analysis.audit.results import Audit
        from workbench.analysis.audit.scope import measure_scorecard

        names = tokenizers or [each.name for each in self.tokenizers]
        card = measure_scorecard(
            self.scope(names, _names(corpora), held_out, parallel), current_progress()
        )
        _tell(card.notes)
        return Audit(card)

    def extend(
        self,
        tokenizer: str,
        corpora: Iterable[str],
        add: int = 0,
        name: str | None = None,
        **options: Any,
    ) -> EditPreview:
        """Add the entries that serve some corpora best, by default until the gain slows.

        Without a name, nothing is saved.
        """
        from workbench.editing.request import EditRequest

        return self.edit(
            tokenizer, EditRequest(learn_from=_names(corpora), budget=add, **options), name
        )

    def edit(self, tokenizer: str, request: EditRequest, name: str | None = None) -> EditPreview:
        """Without a name, nothing is saved."""
        parent = self.tokenizers[tokenizer]
        if name is not None:
            self.tokenizers.check_name(name)
        preview = self.preview_edit(parent, self.tokenizers.load(tokenizer), request)
        if name is not None:
            preview = replace(
                preview, saved=self.tokenizers.keep_child(name, preview.run, parent).summary
            )
        _tell([*preview.notes, preview.verdict] if preview.harmed else preview.notes)
        return preview

    def preview_edit(
        self, parent: TokenizerSummary, run: SavedTokenizer, request: EditRequest
    ) -> EditPreview:
        """`run` is the parent, loaded."""
        from workbench.editing.materials import Materials
        from workbench.editing.preview import preview_edit
        from workbench.project.balancing import languages_in

        gold_sets = [self.gold_sets.load(each.name) for each in self.gold_sets]
        for source in request.gold_sources:
            if source not in {each.name for each in gold_sets}:
                gold, notes = gold_from(source, self.gold_sets)
                gold_sets.append(gold)
                _tell(notes)
        marked = self.verdicts.of(run.tokenizer) if request.remove_marked else []
        contents = self.contents()
        materials = Materials(contents.corpora, gold_sets, marked, partial(languages_in, contents))
        return preview_edit(parent, run, request, materials, current_progress())

    def study_sizes(
        self,
        run: SavedTokenizer,
        request: SizeRequest,
        observe: Callable[[SizeStudy], object] | None = None,
        swept: Sequence[SavedTokenizer] = (),
    ) -> SizeStudy:
        from workbench.analysis.sizes.study import study_sizes
        from workbench.project.balancing import languages_in

        gold = self.gold_sets.load(request.gold) if request.gold else None
        contents, progress = self.contents(), current_progress()
        pair = partial(languages_in, contents)
        return study_sizes(run, request, gold, contents.corpora, progress, observe, swept, pair)

    def keep_size(self, parent: TokenizerSummary, study: SizeStudy, size: int, name: str) -> Kept:
        """Save one of the sizes that were measured."""
        return self.tokenizers.keep_child(name, study.to_keep(size), parent)

    def export(
        self,
        tokenizer: str | Tokenizer,
        out: PathLike,
        format: str = "tokenizer-json",
        force: bool = False,
        model: PathLike | None = None,
    ) -> Export:
        """It is checked in the library that reads it. `force` writes it even if that differs.

        The format `model` takes a tokenizer's name, and `model` if its weights are elsewhere.
        """
        from workbench.formats.exporting import export_tokenizer
        from workbench.project.exporting import export_saved

        if isinstance(tokenizer, str):
            run, folder = self.tokenizers.load(tokenizer), Path(model) if model else None
            return export_saved(self, tokenizer, run, Path(out), format, force, folder)
        if format not in FORMATS:
            raise unknown_name("format", format, FORMATS)
        with sparing(self, Path(out)):
            return export_tokenizer(
                tokenizer, FORMATS[format], Path(out), list(self.corpora), current_progress(), force
            )

    def export_table(self, run: SavedTokenizer, merges: bool, out: Path) -> int:
        """Its entries or its merges as CSV. Returns the number of rows."""
        from workbench.analysis.inspection.entries import entry_table
        from workbench.analysis.inspection.listings import (
            csv_rows,
            entry_columns,
            merge_columns,
            why_no_merges,
        )

        if merges and why_no_merges(run):
            raise WorkbenchError(f"{why_no_merges(run)} Export its vocabulary instead.")
        with sparing(self, out), staging(out, folder=False) as staged:
            progress = current_progress()
            progress.update("Listing the entries")
            if merges:
                columns = merge_columns(run)
            else:
                columns = entry_columns(entry_table(run), self.verdicts.of(run.tokenizer))
            write_csv(staged, csv_rows(columns, run.tokenizer, progress))
            claim({out: staged}, out)
        return len(columns["token"])

    def segment(
        self, tokenizer: Tokenizer, corpus: Corpus, style: str, sampler: Sampler | None, out: Path
    ) -> int:
        """Write a corpus as a tokenizer cuts it. Returns the number of lines."""
        from workbench.formats.segmented import write_segmented

        with sparing(self, out):
            return write_segmented(tokenizer, corpus, style, sampler, out, current_progress())


def open_project(path: PathLike) -> Project:
    """Open a project, or create it if there is no such file."""
    with Project.opened_or_created(Path(path)) as project:
        return project


def load_tokenizer(project: PathLike, name: str) -> Tokenizer:
    return Project.open(Path(project)).tokenizer(name)


def _names(given: Iterable[str]) -> tuple[str, ...]:
    """One name may stand alone."""
    return (given,) if isinstance(given, str) else tuple(given)


def _tell(notes: Iterable[str]) -> None:
    for note in notes:
        _log.warning("%s", note)
