"""The Corpus view: sizes, scripts, word list, rank and frequency, and the concordance."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox

from workbench.core import Table, counted, display_text, file_size
from workbench.corpus import (
    DEFAULT_LIMIT,
    Concordance,
    CorpusStats,
    corpus_stats,
    find_in_context,
    language_name,
)
from workbench.gui.views.base import View, show_rank_frequency
from workbench.gui.views.corpus.check import CheckPage
from workbench.gui.views.hits import HitsTable
from workbench.gui.widgets.basics import (
    Empty,
    Panel,
    ShortLabel,
    button,
    check_box,
    column,
    field,
    holder,
    label,
    row,
    split,
    subviews,
    tip,
)
from workbench.gui.widgets.figure import Figure
from workbench.gui.widgets.plot import Plot
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.render import draw_shares, scripts_without_font

_FIGURES = {
    "Lines": "Lines of text, or rows of a table.",
    "Words": "Stretches between white space. For text without spaces this says little.",
    "Distinct words": "The rows of the word list below.",
    "Characters": "Unicode code points, without line ends.",
    "Distinct characters": "What a vocabulary's alphabet would have to hold.",
    "Held-out lines": "One line in twenty, which training can leave out. All, for evaluation.",
}


class CorpusView(View):
    def __init__(self, session: Session, add_files: Callable[[], None]) -> None:
        super().__init__(session)
        self._census: CorpusStats | None = None
        self._counting, self._searching = self.queue(), self.queue()
        self.summary, self._about = Panel(), ShortLabel("muted", right=True)
        self.figures = {name: label(scale=1.25, bold=True) for name in _FIGURES}
        self.scripts, self.plot = Figure(), Plot()
        self.fonts = label(role="warning", wrap=True)
        self.words = self.table("Word list")
        self.parted = check_box("Part punctuation and digits from words", True)
        self.lines = HitsTable(session.workers, session.jobs, "Concordance")
        self.lines.follow_tokenizer(session)
        self.query = field("Find any text, even one character")
        self.whole_word = QCheckBox("Whole word")
        self._found = label(role="muted")
        self.check = CheckPage(session)
        self._lay_out(add_files)
        self.check.summarized.connect(lambda title: self.pages.setTabText(1, title))
        self.parted.toggled.connect(self.invalidate)
        self.query.textChanged.connect(self._search)
        self.whole_word.toggled.connect(self._search)
        self.words.row_selected.connect(self._word_selected)
        self.plot.point_clicked.connect(self.words.select)
        self.lines.row_selected.connect(self._hit_selected)
        session.corpus_changed.connect(self.invalidate)
        session.project_changed.connect(self.query.clear)
        session.concordance_requested.connect(self._find)

    def _lay_out(self, add_files: Callable[[], None]) -> None:
        tiles = []
        for name, figure in self.figures.items():
            tiles.append(holder(column(figure, label(name, "muted", 0.92), gap=0)))
            tiles[-1].setToolTip(tip(_FIGURES[name]))
        spaced = [item for tile in tiles for item in (tile, None)][:-1]
        self.summary.header.addWidget(self._about, 1)
        self.summary.body.addLayout(row(*spaced, gap=6))
        self.summary.body.addSpacing(4)
        self.summary.body.addWidget(self.scripts)
        self.summary.body.addWidget(self.fonts)
        self.words.body.addWidget(self.parted)
        self.lines.filter.setMaximumWidth(110)
        for place, widget in enumerate((self.query, self.whole_word, self._found), 1):
            self.lines.header.insertWidget(place, widget, 9 if widget is self.query else 0)
        lower = split((split((self.words, 1), (self.plot, 1)), 6), (self.lines, 5), vertical=True)
        self.pages = subviews((lower, "Words"), (self.check, "Corpus check"))
        advice = (
            "Drop texts, ELAN or FLEx files, or a folder anywhere in this window, or choose them."
        )
        advice += " File ▸ Paste Text adds what you have copied."
        self._empty = Empty("", advice, button("Add text files…", add_files, "primary"))
        self.session.jobs.changed.connect(self._tell_work)
        self._tell_work()
        self.addWidget(self._empty)
        self.addWidget(holder(column(self.summary, self.pages, grow=self.pages)))

    def _tell_work(self) -> None:
        task = self.session.jobs.current
        self._empty.heading.setText(f"{task.title}…" if task else "No corpus yet")

    def refresh(self) -> None:
        corpus, self._census = self.session.state.corpus, None
        self.setCurrentIndex(corpus is not None)
        self._counting.drop()
        self._search()
        self.check.show_corpus(corpus)
        if corpus is None:
            return
        sizes, parted = corpus.sizes, self.parted.isChecked()
        use = "for evaluation only" if corpus.evaluation else "for training"
        spoken = f"{language_name(corpus.language)} · " if corpus.language else ""
        self.summary.title.setText(corpus.name)
        self._about.setText(
            f"{spoken}{counted(len(corpus.files), 'file')} · {file_size(sizes.bytes)} · {use}"
        )
        self._about.setToolTip(
            tip("\n".join(f"{f.path} ({f.encoding or f.format})" for f in corpus.files[:20]))
        )
        held_out = sizes.lines if corpus.evaluation else sizes.held_out_lines
        numbers = (sizes.lines, sizes.words, None, sizes.characters, None, held_out)
        for figure, number in zip(self.figures.values(), numbers, strict=True):
            figure.setText("…" if number is None else f"{number:,}")
        self.words.show_data(Table(), "Counting the words…")
        self.scripts.show_drawing(None)
        self.fonts.hide()
        self.plot.clear()
        self._counting.add(Task(lambda p: corpus_stats(corpus, parted, p), self._show))

    def _show(self, census: CorpusStats) -> None:
        self._census = census
        self._counting.add(
            Task(lambda _: scripts_without_font(census.letters), self._miss_fonts, kernels=False)
        )
        words, counts = census.word_list.words, census.word_list.counts
        self.figures["Distinct words"].setText(f"{len(words):,}")
        self.figures["Distinct characters"].setText(f"{census.distinct_characters:,}")
        self.scripts.show_drawing(lambda width: draw_shares(census.scripts, "characters", width))

        self.words.show_data(census.word_table())
        show_rank_frequency(self.plot, counts, lambda row: display_text(words[row][:20]))

    def _miss_fonts(self, scripts: list[str]) -> None:
        self.fonts.setVisible(bool(scripts))
        self.fonts.setText(
            f"This computer has no font for {', '.join(scripts)}, so those letters show as boxes. "
            "The text and all figures are unharmed. Install a Noto font for it and start again."
        )

    def _word_selected(self, row: int) -> None:
        if self._census:
            word = self._census.word_list.words[row]
            self.session.inspect_requested.emit(word)
            self.whole_word.setChecked(True)
            self.query.setText(word[:200])

    def _find(self, text: str) -> None:
        self.pages.setCurrentIndex(0)
        self.whole_word.setChecked(False)
        self.query.setText(text)

    def _hit_selected(self, row: int) -> None:
        self.session.inspect_requested.emit(self.lines.hits[row].excerpt)

    def _search(self) -> None:
        corpus = self.session.state.corpus
        query = self.query.text()
        whole = self.whole_word.isChecked()
        self._searching.drop()
        self._found.setText("Searching…" if corpus and query else "")
        if not (corpus and query):
            self.lines.show_hits(None, "Type above, or select a word, to see it in its contexts.")
            return
        given = (corpus, query, whole, DEFAULT_LIMIT)

        def done(found: Concordance) -> None:
            count = len(found.hits)
            self._found.setText(f"{count:,} found" if found.complete else f"first {count:,}")
            hint = " as a whole word" if whole else ""
            self.lines.show_hits(found, f"“{corpus.name}” does not hold this text{hint}.")

        def failed(error: Exception) -> None:
            self._found.clear()
            self.lines.show_hits(None, str(error))

        self._searching.add(Task(lambda p: find_in_context(*given, p), done, failed, kernels=False))
