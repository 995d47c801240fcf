"""The settings that are folded away, each beside a sentence that explains it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QLabel, QWidget

from workbench.gui.views.train import guide_choice
from workbench.gui.views.train.settings_form import SettingsForm
from workbench.gui.widgets.basics import (
    Panel,
    button,
    check_box,
    column,
    field,
    holder,
    label,
    literal,
    pass_wheel_on,
    row,
    scrolling,
)
from workbench.gui.work.session import Session
from workbench.training import SECTIONS, all_options, applies

_TOP = Qt.AlignmentFlag.AlignTop


class CorpusChoice(QWidget):
    """Which corpora to train on, and with what weight."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._grid = session, QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setVerticalSpacing(2)
        self._grid.setColumnStretch(0, 1)
        self.rows: dict[str, tuple[QCheckBox, QDoubleSpinBox]] = {}
        self._chosen: dict[int, float] = {}  # by corpus id, where the user chose; 0 for left out
        session.project_changed.connect(self._chosen.clear)
        session.contents_changed.connect(self._rebuild)

    @property
    def weights(self) -> dict[str, float]:
        corpora = self._session.state.contents.corpora
        weights = {c.name: self._chosen.get(c.id, float(not c.evaluation)) for c in corpora}
        return {name: weight for name, weight in weights.items() if weight}

    def load(self, weights: dict[str, float]) -> None:
        self._chosen.update(
            {c.id: weights.get(c.name, 0) for c in self._session.state.contents.corpora}
        )
        self._rebuild()

    def _rebuild(self) -> None:
        for widgets in self.rows.values():
            for widget in widgets:
                widget.hide()
                widget.deleteLater()
        self.rows, weights = {}, self.weights
        for index, corpus in enumerate(self._session.state.contents.corpora):
            name = self.fontMetrics().elidedText(corpus.name, Qt.TextElideMode.ElideMiddle, 110)
            box = check_box(literal(name), corpus.name in weights)
            weight = QDoubleSpinBox(prefix="× ", decimals=3, minimum=0.001, maximum=1000)
            weight.setValue(weights.get(corpus.name, 1))
            weight.setAccessibleName(f"Weight of {corpus.name}")
            self.rows[corpus.name] = (box, weight)
            for place, signal in enumerate((box.toggled, weight.valueChanged)):
                signal.connect(lambda _, c=corpus: self._choose(c.id, c.name))
                self._grid.addWidget(self.rows[corpus.name][place], index, place)
        pass_wheel_on(self)
        self.changed.emit()

    def _choose(self, corpus_id: int, name: str) -> None:
        box, weight = self.rows[name]
        self._chosen[corpus_id] = weight.value() * box.isChecked()
        self.changed.emit()


class SettingsPage(Panel):
    def __init__(self, session: Session, form: SettingsForm, preview: Callable[[], None]) -> None:
        super().__init__()
        self.title.hide()
        self._form, self._grid = form, QGridLayout()
        self._grid.setContentsMargins(4, 4, 12, 4)
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(8)
        self._grid.setColumnStretch(2, 1)
        self._meanings: dict[str, QLabel] = {}
        self._rows: dict[str, tuple[QWidget, ...]] = {}
        self.preview = button("Preview what each changes…", preview, "quiet")
        self.name, self.corpora = field("Automatic", clearable=False), CorpusChoice(session)
        self.guide = guide_choice.GuideChoice(session)
        self._add("Name", self.name, "What the new tokenizer is called in the project.")
        for number, section in enumerate(SECTIONS):
            heading = label(section, bold=True)
            heading.setContentsMargins(0, 8, 0, 0)
            self._grid.addWidget(heading, self._grid.rowCount(), 0, 1, 3)
            if number == 0:
                about = "A weight counts a corpus that many times, on top of any balance."
                self._add("Corpora", self.corpora, about)
                self._add("Guide", self.guide, guide_choice.MEANING)
            for name, option in all_options().items():
                if option.section != section:
                    continue
                widget = form.controls[name].widget
                if name == "normalize":
                    widget = holder(column(widget, row(self.preview, None), gap=2))
                self._add(option.label, widget, option.meaning, name)
        self.body.addWidget(scrolling(holder(column(self._grid, None))))
        pass_wheel_on(self)
        form.changed.connect(self._explain)
        self._explain()

    def _add(self, title: str, widget: QWidget, meaning: str, name: str = "") -> None:
        line, caption = self._grid.rowCount(), label(title)
        self._meanings[name] = label(meaning, "muted", wrap=True)
        self._rows[name] = (caption, widget, self._meanings[name])
        widget.setFixedWidth(round(self.fontMetrics().height() * 13.2))
        for text in (caption, self._meanings[name]):
            text.setContentsMargins(0, 3, 0, 0)
            text.setAlignment(_TOP)
        self._grid.addWidget(caption, line, 0)
        self._grid.addWidget(widget, line, 1, _TOP)
        self._grid.addWidget(self._meanings[name], line, 2)

    def _explain(self) -> None:
        """Say what the chosen value does, and hide what the algorithm does not have."""
        settings = self._form.settings
        for name in filter(None, self._rows):
            option, value = all_options()[name], settings[name]
            choice = option.choices.get(value) if isinstance(value, str) else None
            self._meanings[name].setText(f"{option.meaning} {choice.meaning if choice else ''}")
            for widget in self._rows[name]:
                widget.setVisible(applies(name, settings.algorithm))
