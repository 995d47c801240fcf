"""The open project, and what is selected, ticked and loaded in it."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any

from workbench.core import WorkbenchError, free_name
from workbench.corpus import Corpus, translation_of
from workbench.project import Contents, Kept, Project
from workbench.training import SavedTokenizer, TokenizerSummary

_MANY_TRANSLATIONS = 10


class Changed(Enum):
    PROJECT = auto()
    CONTENTS = auto()
    CORPUS = auto()
    TOKENIZER = auto()  # another is selected, or the selected one has been loaded
    VIEW = auto()  # `viewed`: with the tokenizer, or with the size slider
    COMPARED = auto()
    TICKS = auto()
    CORPUS_TICKS = auto()
    WANTED = auto()  # which tokenizers should be loaded; see `missing`


class Selection:
    def __init__(self, notify: Callable[[Changed], None]) -> None:
        self._notify = notify
        self._reset(None, {})

    def _reset(self, project: Project | None, preferences: dict[str, Any]) -> None:
        self._project, self.preferences = project, preferences
        self.read_only = project is not None and project.read_only
        self.contents = Contents()
        self.corpus: Corpus | None = None
        self.summary: TokenizerSummary | None = None
        self.viewed: SavedTokenizer | None = None  # the selected one, cut to the slider's size
        self._stepped: SavedTokenizer | None = None  # what the inspector shows instead, in Steps
        self.ticked: list[int] = list(preferences.get("ticked", []))
        self.corpus_ticks: dict[int, bool] = dict(preferences.get("corpus ticks", []))
        self.training: str | None = None  # the name of the run under way
        self._loaded: dict[int, SavedTokenizer] = {}

    @property
    def is_open(self) -> bool:
        return self._project is not None

    @property
    def project(self) -> Project:
        if self._project is None:
            raise WorkbenchError("Open or create a project first.")
        return self._project

    @property
    def run(self) -> SavedTokenizer | None:
        """The selected tokenizer, once it is loaded."""
        return self._loaded.get(self.summary.id) if self.summary else None

    def compared(self) -> list[tuple[TokenizerSummary, SavedTokenizer]]:
        """Those of `chosen` that are loaded, the selected one as it is being viewed."""
        cut = self._stepped or self.viewed
        runs = self._loaded | ({self.summary.id: cut} if self.summary and cut else {})
        return [(each, runs[each.id]) for each in self.chosen() if each.id in runs]

    def missing(self) -> TokenizerSummary | None:
        """The next to load."""
        missing = (each for each in self.chosen() if each.id not in self._loaded)
        return min(missing, key=lambda each: each != self.summary, default=None)

    def loader(self) -> Callable[[TokenizerSummary], SavedTokenizer]:
        """For another thread: gives any tokenizer, without reading those that are loaded."""
        tokenizers, loaded = self.project.tokenizers, dict(self._loaded)
        return lambda summary: loaded.get(summary.id) or tokenizers.load(summary.name)

    def free_run_name(self, stem: str, size: int) -> str:
        short = f"{size // 1000}k" if size % 1000 == 0 else str(size)
        taken = {each.name for each in self.contents.tokenizers}
        return free_name(f"{stem}-{short}" if size else stem, taken)

    def switch(
        self, project: Project | None, contents: Contents, preferences: dict[str, Any]
    ) -> None:
        self._reset(project, preferences)
        if "ticked" not in preferences:
            self.ticked = [each.id for each in contents.tokenizers]
        self._notify(Changed.PROJECT)
        self.show(contents, afresh=True)

    def show(self, contents: Contents, afresh: bool = False) -> None:
        """What is selected stays so if it is still there."""
        before, self.contents = (self.corpus, self.summary), contents
        corpora, runs = {c.id: c for c in contents.corpora}, {r.id: r for r in contents.tokenizers}
        self._loaded = {key: run for key, run in self._loaded.items() if key in runs}
        self.ticked = [key for key in self.ticked if key in runs]
        self.corpus = corpora.get(self.corpus.id if self.corpus else 0)
        self.corpus = self.corpus or next(iter(corpora.values()), None)
        self.summary = runs.get(self.summary.id if self.summary else 0)
        self.summary = self.summary or runs.get(max(runs, default=0))
        self._notify(Changed.CONTENTS)
        if afresh or self.corpus != before[0]:
            self._notify(Changed.CORPUS)
        if afresh or self.summary != before[1]:
            self._announce_run()
        else:
            self._notify(Changed.COMPARED)

    def select_corpus(self, corpus: Corpus | None) -> None:
        if corpus != self.corpus:
            self.corpus = corpus
            self._notify(Changed.CORPUS)

    def select_run(self, summary: TokenizerSummary | None) -> None:
        if summary != self.summary:
            self.summary = summary
            self._announce_run()

    def select_loaded(self, summary: TokenizerSummary, run: SavedTokenizer) -> None:
        self._loaded[summary.id], self.summary = run, summary
        self._announce_run()

    def take_loaded(self, summary: TokenizerSummary, run: SavedTokenizer) -> None:
        self._loaded[summary.id] = run
        if summary == self.summary:
            self._announce_run()
        else:
            self._review_loaded()

    def adopt(self, kept: Kept) -> None:
        """A new tokenizer is selected and ticked. The other ticks stay."""
        self.select_loaded(kept.summary, kept.run)
        self.tick(kept.summary.id, True)
        self._notify(Changed.CONTENTS)

    def tick(self, run_id: int, ticked: bool) -> None:
        self.ticked = [other for other in self.ticked if other != run_id]
        if ticked:
            self.ticked.append(run_id)
        self._notify(Changed.TICKS)
        self._review_loaded()

    def tick_corpora(self, corpora: Iterable[Corpus], ticked: bool) -> None:
        """The other ticks stay as they are shown."""
        shown = {each.id for each in self.measured_on()}
        self.corpus_ticks = {each.id: each.id in shown for each in self.contents.corpora}
        self.corpus_ticks |= {each.id: ticked for each in corpora}
        self._notify(Changed.CORPUS_TICKS)

    def measured_on(self) -> list[Corpus]:
        """The ticked corpora."""
        listed = self.contents.parallel_first()
        if not self.corpus_ticks:
            return self._usually_ticked(listed)
        return [each for each in listed if self.corpus_ticks.get(each.id, True)]

    def _usually_ticked(self, listed: list[Corpus]) -> list[Corpus]:
        """Those for evaluation, or else all. Of a large set, only the languages being worked on."""
        own = {each.language: each for each in listed if not each.evaluation}.values()
        others = set[int]()
        for members in self.contents.translations:
            if len(members) > _MANY_TRANSLATIONS:
                paired = {found.id for each in own if (found := translation_of([each], members))}
                if paired - {members[0].id}:
                    others |= {each.id for each in members[1:]} - paired
        return [each for each in listed if each.evaluation and each.id not in others] or listed

    def view_as(self, prefix: SavedTokenizer) -> None:
        self.viewed = prefix
        self._notify(Changed.VIEW)
        self._notify(Changed.COMPARED)

    def inspect_as(self, prefix: SavedTokenizer | None) -> None:
        self._stepped = prefix
        self._notify(Changed.COMPARED)

    def chosen(self) -> list[TokenizerSummary]:
        """The one selection that every page works on: those that are ticked, and the selected."""
        wanted = {*self.ticked, self.summary.id if self.summary else None}
        return [summary for summary in self.contents.tokenizers if summary.id in wanted]

    def _announce_run(self) -> None:
        self.viewed, self._stepped = self.run, None
        self._notify(Changed.TOKENIZER)
        self._notify(Changed.VIEW)
        self._review_loaded()

    def _review_loaded(self) -> None:
        """Let go of the tokenizers that are no longer wanted."""
        self._loaded = {s.id: self._loaded[s.id] for s in self.chosen() if s.id in self._loaded}
        self._notify(Changed.COMPARED)
        self._notify(Changed.WANTED)
