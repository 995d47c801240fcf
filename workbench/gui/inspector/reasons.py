"""Why one tokenizer cuts a word as it does, and how else it might: a card for each model."""

from collections.abc import Callable
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QSpinBox, QTabBar

from workbench.analysis.inspection import entry_counts
from workbench.core import Ints
from workbench.corpus import Corpus
from workbench.gui.inspector import pages
from workbench.gui.inspector.cuts import Card, Question
from workbench.gui.inspector.pages import Answer, Case
from workbench.gui.widgets.basics import column, holder, label, pass_wheel_on, row, tip
from workbench.gui.widgets.choosers import Chooser
from workbench.gui.widgets.figure import Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task
from workbench.tokenizer import Dial, Randomness, Tokenizer


class ReasonsCard(Card):
    offered: ClassVar[dict[str, Callable[[Case], Answer]]] = {}

    def __init__(self, session: Session, dial: Dial | None) -> None:
        super().__init__(session)
        self.dial = dial
        self.tabs, self.figure = QTabBar(drawBase=False, expanding=False), Figure()
        self.tabs.setUsesScrollButtons(False)
        for title in self.offered:
            self.tabs.addTab(title)
        self.slider, self._value = QSlider(Qt.Orientation.Horizontal), label()
        self.seed = QSpinBox(prefix="Seed ", maximum=9999)
        self.seed.setAccessibleName("Seed")
        if self.dial:
            self.slider.setRange(0, round(100 * self.dial.most))
            self.slider.setValue(round(100 * self.dial.usual))
            self.slider.setAccessibleName(self.dial.setting)
            self.slider.setToolTip(tip(self.dial.meaning))
        self._controls = holder(row(self._value, self.slider, self.seed, grow=self.slider))
        self.tabs.setVisible(len(self.offered) > 1)
        self.header.addStretch(1)
        self.header.addWidget(self.tabs)
        self.header.addWidget(self.figure.menu())
        for widget in (self._controls, self.figure, self.notice):
            self.body.addWidget(widget)
        self.body.addStretch(1)
        for signal in (self.tabs.currentChanged, self.slider.valueChanged, self.seed.valueChanged):
            signal.connect(lambda _: self.ask_again())
        self.figure.clicked.connect(self.open_entry)

    def answer(self, tokenizer: Tokenizer, question: Question) -> None:
        self.show_page(list(self.offered.values())[self.tabs.currentIndex()], tokenizer, question)

    def show_page(
        self, page: Callable[[Case], Answer], tokenizer: Tokenizer, question: Question
    ) -> None:
        amount, seed = self.slider.value() / 100, self.seed.value()
        randomness = Randomness.of(tokenizer.model, amount)
        self._value.setText(f"{self.dial.symbol} = {amount:.2f}" if self.dial else "")
        self._controls.setVisible(page in (pages.ranking, pages.samples, pages.lattices))
        self.seed.setVisible(page is pages.samples)

        def work(_: object) -> Answer:
            words = question.focused_words(tokenizer)
            if not words:
                return None, "The pipeline drops this text before the model sees it."
            if all(word.added for word in words):
                return None, "A special or protected token is taken whole, before the model."
            tokens = tokenizer.place(question.text, specials=question.specials)
            before = [token for token in tokens if token.start < words[0].aligned.starts[0]]
            return page(Case(tokenizer, question.text, words, before, randomness, seed))

        def show(answer: Answer) -> None:
            self.figure.show_drawing(answer[0])
            self.say(answer[1])

        self.queue.add(Task(work, show, self.say, kernels=False))


class TreeCard(ReasonsCard):
    offered: ClassVar = {
        "Tree": pages.trees,
        "Dropout": pages.ranking,
        "Samples": pages.samples,
    }

    def __init__(self, session: Session, dial: Dial | None) -> None:
        super().__init__(session, dial)
        self._counts: tuple[tuple[Tokenizer, int], Ints] | None = None  # by tokenizer and corpus
        self.tabs.addTab("Threshold")
        self.least = QSpinBox(minimum=1, maximum=1_000_000, value=50)
        state = session.state
        self.corpus = Chooser(
            session, "Corpus", lambda: state.contents.corpora, lambda: state.corpus
        )
        rarer = row(label("Undo merges rarer than"), self.least, None, gap=5)
        where = row(label("in"), self.corpus, grow=self.corpus, gap=5)
        self._threshold = holder(column(rarer, where, gap=4))
        self.corpus.refill()
        self.body.insertWidget(1, self._threshold)
        self.least.valueChanged.connect(lambda _: self.ask_again())
        self.corpus.changed.connect(self.ask_again)

    def answer(self, tokenizer: Tokenizer, question: Question) -> None:
        wanted, corpus = self.tabs.currentIndex() == len(self.offered), self.corpus.chosen
        self._threshold.setVisible(wanted and corpus is not None)
        if not wanted:
            super().answer(tokenizer, question)
        elif corpus is None:
            self.show_page(
                lambda _: (None, "Add a corpus to count the merges in."), tokenizer, question
            )
        else:
            self._apply_threshold(corpus, tokenizer, question)

    def _apply_threshold(self, corpus: Corpus, tokenizer: Tokenizer, question: Question) -> None:
        key, least = (tokenizer, corpus.id), self.least.value()

        def counted(counts: Ints) -> None:
            self._counts = (key, counts)
            self.show_page(
                lambda case: pages.threshold(case, counts, least, corpus.name), tokenizer, question
            )

        if self._counts and self._counts[0] == key:
            counted(self._counts[1])
        else:
            self.show_page(lambda _: (None, f"Counting in {corpus.name}…"), tokenizer, question)
            self.queue.add(
                Task(
                    lambda p: entry_counts(tokenizer, corpus, p),
                    counted,
                    self.say,
                )
            )


class LatticeCard(ReasonsCard):
    offered: ClassVar = {
        "Best cuts": pages.ranking,
        "Lattice": pages.lattices,
        "Samples": pages.samples,
    }


class LookUpCard(ReasonsCard):
    offered: ClassVar = {"Matches tried": pages.tries}


class RuleCard(ReasonsCard):
    offered: ClassVar = {"Rule": pages.rule}


_CARDS: dict[str, type[ReasonsCard]] = {
    "trees": TreeCard,
    "lattice": LatticeCard,
    "look-ups": LookUpCard,
    "rule": RuleCard,
}


def reasons_card(session: Session, tokenizer: Tokenizer) -> ReasonsCard:
    card = _CARDS[tokenizer.model.explained_by](session, tokenizer.model.dial)
    pass_wheel_on(card)
    return card
