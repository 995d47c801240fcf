"""Why one tokenizer cuts a word as it does, and how else it might: a card for each model."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QSpinBox, QTabBar

from workbench.base.wording import percent
from workbench.gui.inspector.cuts import Card, Question
from workbench.gui.session import Session
from workbench.gui.tasks import Task
from workbench.gui.widgets.basics import holder, label, row, tip
from workbench.gui.widgets.figure import Draw, Figure
from workbench.render.chips import draw_chips, draw_ranking
from workbench.render.drawing import Drawing, stack
from workbench.render.lattice import MAX_ARCS, MAX_SYMBOLS, draw_lattice
from workbench.render.tokens import CutText, cut_text
from workbench.render.tree import draw_trees
from workbench.studies.inspection import explain, sample_cuts
from workbench.text.direction import starts_right_to_left
from workbench.tokenizer.alternatives import Randomness, alternatives
from workbench.tokenizer.models.bpe import Bpe
from workbench.tokenizer.models.unigram import Unigram
from workbench.tokenizer.pipeline import Word
from workbench.tokenizer.tokenizer import Placed, Tokenizer, place

_BEST, _SAMPLES = 6, 6
_DROPOUT_BUDGET = 150_000  # about a tenth of a second

Answer = tuple[Draw | None, str]  # a figure and its caption


@dataclass(frozen=True)
class Case:
    """Everything that a page is worked out from, captured on the window's thread."""

    tokenizer: Tokenizer
    text: str
    words: list[Word]
    randomness: Randomness
    seed: int

    @property
    def span(self) -> tuple[int, int]:
        return self.words[0].aligned.starts[0], self.words[-1].aligned.ends[-1]

    @property
    def mirrored(self) -> bool:
        return starts_right_to_left(self.text[slice(*self.span)])

    def shown(self, tokens: list[Placed]) -> CutText:
        start, end = self.span
        moved = [Placed(token.id, token.start - start, token.end - start) for token in tokens]
        return cut_text(self.tokenizer, self.text[start:end], moved)


def _trees(case: Case) -> Answer:
    tokenizer = case.tokenizer
    tokens = [token for word in case.words for token in place(word, tokenizer.cut(word))]
    trees = explain(tokenizer, case.words, case.randomness).trees

    def draw(width: float) -> Drawing:
        fills = [token.fill for group in case.shown(tokens).groups for token in group.tokens]
        return draw_trees(tokenizer, trees[: len(fills)], fills, case.mirrored, width)

    if not any(tree.parts for tree in trees):
        return draw, "No merge applies: no two neighbours here were learned as a pair."
    return draw, "Read upwards. Each number is a merge's rank; lower ranks apply first."


def _ranking(case: Case) -> Answer:
    found = alternatives(case.tokenizer, case.words, _BEST, case.randomness, _DROPOUT_BUDGET)

    def about(probability: float, score: float | None) -> str:
        return f"Probability {probability:.4g}" + ("" if score is None else f"; score {score:.2f}")

    def draw(width: float) -> Drawing:
        rows = [
            (case.shown(o.tokens), o.probability, about(o.probability, o.score))
            for o in found.likeliest
        ]
        return draw_ranking(rows, width)

    rest = 1 - sum(other.probability for other in found.likeliest)
    caption = (
        f"All other cuts together: {percent(rest)}." if rest > 1e-12 else "There is no other cut."
    )
    if found.unexplored > 1e-12:
        caption += f" Of that, {percent(found.unexplored)} was too scattered to work out."
    return draw, caption


def _samples(case: Case) -> Answer:
    drawn = list(sample_cuts(case.tokenizer, case.words, case.randomness, _SAMPLES, case.seed))

    def draw(width: float) -> Drawing:
        return stack([draw_chips(case.shown(tokens), width, ids=False) for tokens in drawn], gap=4)

    return draw, "Drawn at random, as when training a model. A seed always gives the same."


def _lattices(case: Case) -> Answer:
    lattices = explain(case.tokenizer, case.words, case.randomness).lattices
    if sum(len(lattice.word) for lattice in lattices) > MAX_SYMBOLS:
        return None, f"A lattice is drawn for words of up to {MAX_SYMBOLS} symbols."

    def draw(width: float) -> Drawing:
        return stack(
            [draw_lattice(case.tokenizer, x, case.mirrored, width) for x in lattices], gap=10
        )

    crowded = any(len(lattice.edges) - len(lattice.word) > MAX_ARCS for lattice in lattices)
    which = f"The {MAX_ARCS} likeliest pieces" if crowded else "Every piece that fits"
    return draw, f"{which}, the best path in blue. Bars: the chance of a cut there."


@dataclass(frozen=True)
class Dial:
    """The slider of a model's randomness."""

    setting: str
    symbol: str
    start: int  # in hundredths, like `most`
    most: int
    meaning: str


class ReasonsCard(Card):
    pages: ClassVar[dict[str, Callable[[Case], Answer]]] = {}
    dial: ClassVar[Dial | None] = None

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tabs, self.figure = QTabBar(drawBase=False, expanding=False), Figure()
        self.tabs.setUsesScrollButtons(False)
        for title in self.pages:
            self.tabs.addTab(title)
        self.slider, self._value = QSlider(Qt.Orientation.Horizontal), label()
        self.seed = QSpinBox(prefix="Seed ", maximum=9999)
        self.seed.setAccessibleName("Seed")
        if self.dial:
            self.slider.setRange(0, self.dial.most)
            self.slider.setValue(self.dial.start)
            self.slider.setAccessibleName(self.dial.setting)
            self.slider.setToolTip(tip(self.dial.meaning))
        self._controls = holder(row(self._value, self.slider, self.seed, grow=self.slider))
        self.header.addStretch(1)
        self.header.addWidget(self.tabs)
        for widget in (self._controls, self.figure, self.notice):
            self.body.addWidget(widget)
        self.body.addStretch(1)
        for signal in (self.tabs.currentChanged, self.slider.valueChanged, self.seed.valueChanged):
            signal.connect(lambda _: self.ask_again())
        self.figure.clicked.connect(self.open_entry)

    def answer(self, tokenizer: Tokenizer, question: Question) -> None:
        page = list(self.pages.values())[self.tabs.currentIndex()]
        amount, seed = self.slider.value() / 100, self.seed.value()
        randomness = Randomness(**{self.dial.setting: amount}) if self.dial else Randomness()
        self._value.setText(f"{self.dial.symbol} = {amount:.2f}" if self.dial else "")
        self._controls.setVisible(page in (_ranking, _samples, _lattices))
        self.seed.setVisible(page is _samples)

        def work(_: object) -> Answer:
            words = question.focused_words(tokenizer)
            if not words:
                return None, "The pipeline drops this text before the model sees it."
            return page(Case(tokenizer, question.text, words, randomness, seed))

        def show(answer: Answer) -> None:
            self.figure.show_drawing(answer[0])
            self.say(answer[1])

        self.lane.add(Task(work, show, self.say, kernels=False))


class BpeCard(ReasonsCard):
    pages: ClassVar = {"Merge tree": _trees, "Dropout": _ranking, "Samples": _samples}
    dial = Dial("dropout", "p", 10, 100, "BPE-dropout passes over each merge with probability p.")


class UnigramCard(ReasonsCard):
    pages: ClassVar = {"Best cuts": _ranking, "Lattice": _lattices, "Samples": _samples}
    dial = Dial("alpha", "α", 100, 200, "At α = 1 the model's own odds; at 0 all cuts are alike.")


_CARDS: dict[type, type[ReasonsCard]] = {Bpe: BpeCard, Unigram: UnigramCard}


def reasons_card(session: Session, tokenizer: Tokenizer) -> ReasonsCard:
    return _CARDS[type(tokenizer.model)](session)
