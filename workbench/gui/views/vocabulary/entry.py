"""One entry's story: how it was built, the words it occurs in, and its lines."""

import math

from PySide6.QtWidgets import QTabWidget

from workbench.analysis.inspection import Usage, build_tree, usage_table
from workbench.core import (
    Progress,
    Strings,
    Table,
    counted,
    display_text,
    is_right_to_left,
    percent,
)
from workbench.corpus import Concordance, WordList
from workbench.gui.views.base import typed_form
from workbench.gui.views.hits import HitsTable
from workbench.gui.widgets.basics import Panel, column, holder, label, scrolling, split
from workbench.gui.widgets.figure import Figure
from workbench.gui.widgets.table import TableView
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.render import cut_text, draw_ranking, draw_trees, theme
from workbench.tokenizer import TokenSpan
from workbench.training import SavedTokenizer, Typed, story_of

_LINES = 200
_RIVALS = 4


class EntryDetails(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._indexing = TaskQueue(session.workers, self)
        self._looking = TaskQueue(session.workers, self)
        self._index: tuple[SavedTokenizer, Usage] | None = None
        self._indexed: SavedTokenizer | None = None  # the run whose index is there or on its way
        self._entry: tuple[SavedTokenizer, int] | None = None
        self._listed = Strings.of([])
        self._built, self.story, self.figure = Panel(), label(role="muted", wrap=True), Figure()
        self._built.body.addWidget(scrolling(holder(column(self.story, self.figure, None))), 1)
        self.words = TableView(session.workers, session.jobs, "Words")
        self.lines = HitsTable(session.workers, session.jobs, "Lines")
        self.lines.follow_tokenizer(session)
        self.addTab(split((self._built, 5), (self.words, 3)), "How it was built, and its words")
        self.addTab(self.lines, "Its lines in the corpus")
        self.figure.clicked.connect(session.entry_requested.emit)
        self.words.row_selected.connect(self._word_selected)
        self.lines.row_selected.connect(
            lambda row: session.inspect_requested.emit(self.lines.hits[row].excerpt)
        )
        self._indexing.reported.connect(lambda status: self._wait(str(status)))
        session.contents_changed.connect(self._forget_index)

    def show_entry(self, run: SavedTokenizer | None, token_id: int = 0) -> None:
        self._entry = (run, token_id) if run else None
        self._looking.drop()
        if run is None:
            self._built.title.setText("Entry")
            self.story.setText("Select an entry to see how it was built and where it is used.")
            self.figure.show_drawing(None)
            self._wait("")
            return
        self._built.title.setText(
            f"Entry {token_id}:  {display_text(run.tokenizer.surface(token_id))}"
        )
        self._tell(run, token_id)
        self._wait("Looking…")
        if self._indexed is not run:
            self._indexed, self._index = run, None
            corpora = run.usual_corpora(self._session.state.contents.corpora)

            def done(index: Usage) -> None:
                self._index = (run, index)
                self._look_up()

            self._indexing.replace(Task(lambda p: Usage.of(run.tokenizer, corpora, p), done))
        self._look_up()

    def _forget_index(self) -> None:
        self._indexed = None

    def _wait(self, text: str) -> None:
        self.words.title.setText("Words")
        self.lines.title.setText("Lines")
        self.words.show_data(Table(), text)
        self.lines.show_hits(None, text)

    def _tell(self, run: SavedTokenizer, token_id: int) -> None:
        tokenizer, model = run.tokenizer, run.tokenizer.model
        token, text = tokenizer.vocabulary.tokens[token_id], tokenizer.surface(token_id).text
        tree, mirrored = build_tree(run, token_id), is_right_to_left(text)
        self.figure.show_drawing(
            lambda width: draw_trees(tokenizer, [tree], theme().fills[:1], mirrored, width)
        )
        imported = not run.origin.made_here
        if token in tokenizer.added:
            self.story.setText("It is a special token or a protected string, and is never cut.")
        elif story := story_of(run.changes, token_id, token):
            self.story.setText(story)
        elif run.origin.edits and not token:
            self.story.setText("This id is a gap, with no entry.")
        elif imported and model.scores is None:
            made = f"Merge {tree.rank + 1:,} makes it." if tree.parts else "No merge makes it."
            listed = made if model.by_merges else "The file lists it, and tells no more."
            self.story.setText(listed if token else "The file has no entry with this id.")
        elif isinstance(run.origin, Typed):
            self.story.setText(
                "It was typed by hand, or is a letter or a mark that the list needs."
            )
        elif token_id in tokenizer.vocabulary.inert:
            self.story.setText("It is never found in a word: it is a byte, or is switched off.")
        elif token_id < run.history.start_size and not imported:
            self.story.setText("It was there from the start, as a byte or a part of the alphabet.")
        elif tree.parts:
            step = run.history.steps[tree.rank]
            tied = ", tied with another" if step["tied"] else ""
            seen = counted(int(step["count"]), "time")
            origin = (
                "the Latin merge before it"
                if step["transliterated"]
                else f"a pair seen {seen}{tied}"
            )
            self.story.setText(f"Merge {tree.rank + 1:,} made it from {origin}.")
        elif model.scores is not None and (lattice := model.explain(token, None).lattice):
            sample = "א" * len(token) if mirrored else token
            rivals = [
                (
                    list(map(TokenSpan._make, pieces)),
                    lattice.probability(score),
                    f"Score {score:.2f}",
                )
                for pieces, score in lattice.best(_RIVALS)
            ]
            self.figure.show_drawing(
                lambda width: draw_ranking(
                    [(cut_text(tokenizer, sample, cut), p, about) for cut, p, about in rivals],
                    width,
                )
            )
            past = "began as a frequent substring and outlasted every pruning, to make up"
            share = percent(math.exp(min(model.scores[token_id], 0)))
            self.story.setText(
                f"It {'is scored as' if imported else past} {share} of all tokens. "
                "Against other cuts:"
            )
        else:
            self.story.setText("It is among the commonest of its kind in the training text.")

    def _look_up(self) -> None:
        if not (self._entry and self._index and self._index[0] is self._entry[0]):
            return
        index, token_id = self._index[1], self._entry[1]

        def find_lines(progress: Progress) -> Concordance:
            return index.lines(token_id, _LINES, progress)

        self._looking.replace(Task(lambda _: index.words(token_id), self._show_words))
        self._looking.add(Task(find_lines, self._show_lines))

    def _show_words(self, found: WordList) -> None:
        words = self._listed = found.words
        self.words.title.setText(counted(len(words), "word"))
        self.words.show_data(usage_table(found), "No word of the corpus uses it.")

    def _show_lines(self, found: Concordance) -> None:
        uses = counted(len(found.hits), "use")
        self.lines.title.setText(uses if found.complete else f"The first {uses}")
        self.lines.show_hits(found, "No line of the corpus uses it.")

    def _word_selected(self, row: int) -> None:
        self._session.inspect_requested.emit(typed_form(self._listed[row]))
