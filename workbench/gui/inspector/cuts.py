"""One tokenizer's cut of the inspected text."""

from dataclasses import dataclass
from functools import partial

from workbench.core import counted
from workbench.gui.inspector.verdicts import VerdictLine
from workbench.gui.state.settings_draft import kind_of
from workbench.gui.widgets.basics import Panel, ShortLabel, label
from workbench.gui.widgets.figure import Draw, Figure
from workbench.gui.work.session import Session
from workbench.gui.work.tasks import Task, TaskQueue
from workbench.render import MAX_TOKENS, Drawing, cut_text, draw_chips, draw_segmented
from workbench.tokenizer import Tokenizer, TokenSpan, Word
from workbench.training import SavedTokenizer, TokenizerSummary


@dataclass(frozen=True)
class Question:
    text: str
    focus: tuple[int, int]  # the word whose cut is to be explained
    after_space: bool = False
    specials: bool = True

    def as_put_to(self, tokenizer: Tokenizer) -> "Question":
        """With the space before it, where that applies."""
        decoder = tokenizer.decoder
        if (
            not self.after_space
            or not decoder.byte_level
            or decoder.strip_space
            or self.text[:1].isspace()
        ):
            return self
        return Question(
            " " + self.text, (self.focus[0] + 1, self.focus[1] + 1), False, self.specials
        )

    def focused_words(self, tokenizer: Tokenizer) -> list[Word]:
        def overlaps(word: Word) -> bool:
            start, end = word.aligned.span(0, len(word.aligned.text))
            return start < self.focus[1] and self.focus[0] < end

        return list(filter(overlaps, tokenizer.words(self.text, specials=self.specials)))


class Card(Panel):
    """A panel that answers questions with one tokenizer, on another thread."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.queue = session, TaskQueue(session.workers, self)
        self.summary: TokenizerSummary | None = None
        self.run: SavedTokenizer | None = None
        self.question: Question | None = None
        self.notice = label(role="muted", wrap=True)

    def use(self, summary: TokenizerSummary, run: SavedTokenizer) -> None:
        if run is not self.run:
            self.question = None
        self.summary, self.run = summary, run
        self.title.setText(summary.name)

    def ask(self, question: Question) -> None:
        if question != self.question:
            self.question = question
            self.ask_again()

    def ask_again(self) -> None:
        self.queue.drop()
        if self.run and self.question and self.question.text:
            self.answer(self.run.tokenizer, self.question.as_put_to(self.run.tokenizer))

    def answer(self, tokenizer: Tokenizer, question: Question) -> None:
        raise NotImplementedError

    def say(self, text: object) -> None:
        self.notice.setText(str(text))
        self.notice.setVisible(bool(text))

    def open_entry(self, token_id: int) -> None:
        self.session.state.select_run(self.summary)
        self.session.entry_requested.emit(token_id)


class CutsCard(Card):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.tokens: list[TokenSpan] = []
        self._about, self.count = ShortLabel("muted"), label(role="muted")
        self.segmented, self.chips = Figure(), Figure()
        self.verdicts = VerdictLine(session)
        self.header.addWidget(self._about, 1)
        self.header.addWidget(self.count)
        self.header.addWidget(self.segmented.menu())
        for widget in (self.segmented, self.chips, self.verdicts, self.notice):
            self.body.addWidget(widget)
        self.body.addStretch(1)
        self.chips.clicked.connect(self.open_entry)
        self.shift = 0  # characters put before the text that was asked about
        self._gold: tuple[str, set[int]] = ("", set())
        self._draw: Draw | None = None

    def mark(self, text: str, offsets: set[int]) -> None:
        """Point at the gold boundaries whenever that text is shown."""
        before, self._gold = self._gold, (text, offsets)
        if before != self._gold and (offsets or before[1]):
            self.segmented.show_drawing(self._draw)

    def use(self, summary: TokenizerSummary, run: SavedTokenizer) -> None:
        super().use(summary, run)
        algorithm = kind_of(run)
        cut = "cut to " if run.size != summary.size else ""
        self._about.setText(f"{algorithm} · {cut}{run.size:,}")

    def answer(self, tokenizer: Tokenizer, question: Question) -> None:
        text = question.text
        shift = self.shift = len(text) - len((self.question or question).text)

        def draw(tokens: list[TokenSpan], width: float) -> Drawing:
            several = text[slice(*question.focus)] != text.strip()
            focus, (marked, offsets) = question.focus if several else None, self._gold
            gold = {at + shift for at in offsets if marked == text[shift:]}
            return draw_segmented(cut_text(tokenizer, text, tokens), width, focus=focus, gold=gold)

        def show(tokens: list[TokenSpan]) -> None:
            self.tokens, self._draw = tokens, partial(draw, tokens)
            self.verdicts.follow(tokenizer, [token.id for token in tokens[:MAX_TOKENS]])
            self.count.setText(counted(len(tokens), "token"))
            self.segmented.show_drawing(self._draw)
            self.chips.show_drawing(
                lambda width: draw_chips(cut_text(tokenizer, text, tokens), width)
            )
            self.say(
                f"The first {MAX_TOKENS} tokens are drawn." if len(tokens) > MAX_TOKENS else ""
            )

        def work(_: object) -> list[TokenSpan]:
            return tokenizer.place(text, specials=question.specials)

        self.queue.add(Task(work, show, self.say, kernels=False))
