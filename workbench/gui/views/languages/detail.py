"""One language: the tokenizers ranked with the reasons, its sample cut, and what to do next."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from workbench.analysis.languages import (
    SPLIT,
    UNKNOWN,
    Ranking,
    Standing,
    describe_language,
    reasons,
    token_spans,
)
from workbench.core import Strings
from workbench.editing import EditRequest
from workbench.gui.views.base import View
from workbench.gui.views.compared import Compared
from workbench.gui.widgets.basics import Panel, ShortLabel, button, label, literal, row
from workbench.gui.widgets.drawn_rows import DrawnRows
from workbench.render import Cut, Drawing, draw_paragraph, draw_passages, font_warning, theme

_EXCERPT = 60  # characters, and the rest of that word


class _Entry(NamedTuple):
    place: int
    standing: Standing
    lines: list[tuple[str, Cut]]
    no_font: bool


class LanguageDetail(Panel):
    def __init__(self, view: View) -> None:
        super().__init__()
        self._session, self._compared = view.session, dict[str, Compared]()
        self.ranking: Ranking | None = None
        self.headline, self.about = label(wrap=True), ShortLabel("muted")
        self.rows = DrawnRows(view.queue(), "The tokenizers, ranked")
        self.whole = QCheckBox("Whole sample")
        about = "Preview a copy of the tokenizer with an entry for each letter."
        self.add_letters = button("", self._add_letters, about=about)
        about = "Add a corpus in this language, for a full audit."
        self.add_text = button("Bring in text…", self._add_text, about=about)
        self.header.addWidget(self.about, 1)
        self.header.addWidget(self.rows.menu())
        self.body.addWidget(self.headline)
        self.body.addWidget(self.rows, 1)
        self.body.addLayout(row(self.add_letters, self.add_text, None, self.whole))
        self.whole.toggled.connect(self._show_rows)
        self.rows.clicked.connect(view.session.inspect_requested.emit)

    def show_ranking(self, ranking: Ranking, compared: Sequence[Compared]) -> None:
        self.ranking, self._compared = ranking, {each.name: each for each in compared}
        self.title.setText(ranking.language.name)
        self.about.setText(describe_language(ranking.language))
        self.headline.setText(ranking.headline)
        self.whole.setVisible(bool(ranking.language.sample))
        needy = self._needy()
        self.add_letters.setVisible(needy is not None)
        if needy:
            kind = "missing" if needy.coverage.letters[UNKNOWN] else "split"
            name = self.fontMetrics().elidedText(needy.tokenizer, Qt.TextElideMode.ElideMiddle, 110)
            self.add_letters.setText(literal(f"Add the {kind} letters to {name}"))
        self._show_rows()

    def _needy(self) -> Standing | None:
        """The selected tokenizer if it lacks letters, or else the worst that does."""
        standings = self.ranking.standings if self.ranking else []
        selected = self._session.state.summary
        lacking = [each for each in reversed(standings) if _addable(each)]
        own = (each for each in lacking if selected and each.tokenizer == selected.name)
        return next(own, lacking[0] if lacking else None)

    def _add_letters(self) -> None:
        if needy := self._needy():
            self._session.state.select_run(self._compared[needy.tokenizer].summary)
            self._session.edit_requested.emit(EditRequest(characters=_addable(needy)))

    def _add_text(self) -> None:
        if self.ranking:
            self._session.text_requested.emit(self.ranking.language.tag)

    def _show_rows(self) -> None:
        if not self.ranking:
            return
        standings = self.ranking.standings
        language = self.ranking.language
        compared = self._compared
        texts = (
            list(language.sample)
            if self.whole.isChecked()
            else list(map(_opening, language.sample[:1]))
        )

        def entry(place: int) -> _Entry:
            standing = standings[place]
            counter = compared[standing.tokenizer].counter
            no_font = bool(font_warning("".join(texts) or "".join(language.letters[:20])))
            cuts = token_spans(counter.placer, Strings.of(texts)) if texts and not no_font else []
            lines = [
                (text, Cut(counter.tokenizer, own)) for text, own in zip(texts, cuts, strict=False)
            ]
            return _Entry(place + 1, standing, lines, no_font)

        self.rows.show_rows(
            len(standings),
            lambda first, count: list(map(entry, range(first, first + count))),
            _draw,
        )


def _addable(standing: Standing) -> str:
    letters = standing.coverage.letters
    return "".join(dict.fromkeys("".join([*letters[UNKNOWN], *letters[SPLIT]])))


def _opening(line: str) -> str:
    return line[:_EXCERPT] + line[_EXCERPT:].partition(" ")[0][:20]


def _draw(entry: _Entry, width: float) -> Iterator[Drawing]:
    standing, colours = entry.standing, theme()
    if entry.no_font and entry.place == 1:
        script = standing.coverage.language.script
        missing = f"No font is installed for the {script} script, so its letters are not shown."
        yield draw_paragraph(missing, width, colours.warning)
    said = " ".join(reasons(standing.coverage, standing.premium, names_letters=not entry.no_font))
    yield draw_paragraph(said, width, colours.text, lead=f"{entry.place}. {standing.tokenizer}")

    for text, cut in entry.lines:
        yield from draw_passages(text, [cut], width)
    yield Drawing(0, 4)
