"""The training settings as controls. Like the command line, it keeps only what the user gave."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import regex
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QSpinBox, QWidget

from workbench.base.errors import WorkbenchError
from workbench.gui.method_names import UNMERGED
from workbench.gui.widgets.basics import column, field, holder, tip
from workbench.gui.widgets.pairs import PairsEditor
from workbench.tokenizer.resolve import (
    UNICODE_FORMS,
    applies,
    given_in,
    resolve,
    without_inapplicable,
)
from workbench.tokenizer.settings import CHOICES, MAX_VOCABULARY, MEANINGS, REGEX_PREFIX, Settings

# Chosen apart from the preset, so a new preset keeps them.
_OWN = ("size", "hold_out")
_OWN_CONTROLS = ("normalize", "split", "algorithm")
_SWITCHES = ("split_digits", "byte_fallback", "transliterate", "hold_out")
_EXAMPLE_PATTERN = r"\p{L}+|\p{N}+"


@dataclass(frozen=True)
class Control:
    widget: QWidget
    show: Callable[[Settings], None]


class SettingsForm(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.given: dict[str, Any] = {"size": 8000, "hold_out": True}
        self.settings = resolve(self.given)
        self.problem = ""  # why what is typed cannot be trained
        self._refused: dict[str, Any] = {}  # it stays in its control until it is mended
        self._size = self.given["size"]  # the last one, while a number of merges stands in for it
        self._showing = False
        self.controls = {
            **{name: self._choice(name) for name in CHOICES if name not in _OWN_CONTROLS},
            **{name: self._switch(name) for name in _SWITCHES},
            "algorithm": self._algorithm(),
            "split": self._split(),
            "replacements": self._replacements(),
            "min_gain": self._gain(),
            "ngram": self._number("ngram", 1, 20),
            "shortlist": self._number("shortlist", 0, MAX_VOCABULARY, step=500),
            "protected": self._text("protected", 'Such as: COVID-19 "New York"', _tokens, _spaced),
            "start_token": self._text("start_token", "None", str.strip, str),
            "end_token": self._text("end_token", "None", str.strip, str),
            "normalize": self._normalizers(),
            "size": self._number("size", 1, MAX_VOCABULARY, step=500),
            "merges": self._number("merges", -1, MAX_VOCABULARY, "As the size allows"),
            "min_count": self._number("min_count", 1, 1_000_000),
            "max_length": self._number("max_length", 0, 1000, "Usual"),
            "coverage": self._share("coverage"),
            "alphabet": self._text("alphabet", "None", str, str),
            "specials": self._text("specials", "None", _tokens, _spaced),
        }
        for name, control in self.controls.items():
            control.widget.setAccessibleName(name.replace("_", " "))
            control.widget.setToolTip(tip(MEANINGS[name]))
        self._show()

    def load(self, settings: Settings) -> None:
        self._refused, self.problem = {}, ""
        self._take(given_in(settings))
        self._announce()

    def give(self, name: str, value: Any) -> None:
        if self._showing:
            return
        earlier = {} if name == "preset" else self._refused
        if name in ("algorithm", "merges"):  # a size would undo a number of merges
            earlier.pop("size", None)
        self._refused, self.problem = {}, ""
        self._try(name, value)
        for other, typed in earlier.items():
            if other != name and applies(other, self.settings.algorithm):
                self._try(other, typed)
        self._announce()

    def _with(self, name: str, value: Any) -> dict[str, Any]:
        given = dict(self.given)
        if name == "preset":
            given = {key: given[key] for key in _OWN if key in given}
        elif name == "algorithm" and value in UNMERGED:
            given = without_inapplicable(given, "bpe") | {"algorithm": "bpe", "base": value}
            given, name, value = given | {"size": None}, "merges", 0
        elif name == "algorithm":
            if given.get("merges") == 0:
                given = {key: kept for key, kept in given.items() if key not in ("merges", "base")}
            given = without_inapplicable(given, value)
        elif name == "size":
            given.pop("merges", None)
        elif name == "merges" and value is not None:
            given.pop("size", None)
        given = {key: kept for key, kept in (given | {name: value}).items() if kept is not None}
        return given if "merges" in given else {"size": self._size, **given}

    def _try(self, name: str, value: Any) -> None:
        try:
            self._take(self._with(name, value))
        except WorkbenchError as error:
            self._refused[name], self.problem = value, self.problem or str(error)

    def _take(self, given: dict[str, Any]) -> None:
        self.settings, self.given = resolve(given), given
        self._size = self.settings.size or self._size

    def _announce(self) -> None:
        self._show()
        self.changed.emit()

    def _refusal(self, name: str, value: Any) -> str:
        try:
            resolve(self._with(name, value))
        except WorkbenchError as error:
            return str(error)
        return ""

    def _show(self) -> None:
        self._showing = True
        for name, control in self.controls.items():
            if name not in self._refused:
                control.show(self.settings)
        self._showing = False

    def _offer(self, widget: QWidget, name: str, other_value: Any) -> None:
        """Disable a control if changing it would conflict, and say why."""
        refusal = self._refusal(name, other_value)
        widget.setEnabled(not refusal)
        widget.setToolTip(tip(refusal or MEANINGS[name]))

    def _choice(self, name: str, extra: dict[str, str] | None = None) -> Control:
        box, choices = QComboBox(), CHOICES[name]
        model = QStandardItemModel(box)
        box.setModel(model)
        for value, text in ({v: c.label for v, c in choices.items()} | (extra or {})).items():
            box.addItem(text, value)
        box.activated.connect(lambda: self.give(name, box.currentData()))

        def show(settings: Settings) -> None:
            found = box.findData(getattr(settings, name))
            box.setCurrentIndex(found if found >= 0 else box.count() - 1)
            for index in range(box.count()):
                value = box.itemData(index)
                refusal, meaning = (
                    self._refusal(name, value),
                    choices[value].meaning if value in choices else "",
                )
                model.item(index).setEnabled(not refusal)
                box.setItemData(index, tip(refusal or meaning), Qt.ItemDataRole.ToolTipRole)

        return Control(box, show)

    def _algorithm(self) -> Control:
        choice = self._choice("algorithm", {base: c.label for base, c in UNMERGED.items()})

        def show(settings: Settings) -> None:
            choice.show(settings)
            if settings.merges == 0 and isinstance(choice.widget, QComboBox):
                choice.widget.setCurrentIndex(choice.widget.findData(settings.base))

        return Control(choice.widget, show)

    def _replacements(self) -> Control:
        editor = PairsEditor("Replace", "with")
        editor.edited.connect(lambda: self.give("replacements", editor.pairs))
        return Control(editor, lambda settings: editor.show_pairs(settings.replacements))

    def _gain(self) -> Control:
        box = QDoubleSpinBox(decimals=2, maximum=1e9)
        box.setSpecialValueText("No threshold")
        box.valueChanged.connect(lambda gain: self.give("min_gain", gain or None))

        def show(settings: Settings) -> None:
            if box.value() != (settings.min_gain or 0):
                box.setValue(settings.min_gain or 0)
            self._offer(box, "min_gain", 1.0)

        return Control(box, show)

    def _split(self) -> Control:
        choice = self._choice("split", {REGEX_PREFIX + _EXAMPLE_PATTERN: "Your own pattern"})
        pattern = field("A regular expression for one word", clearable=False)
        pattern.textEdited.connect(lambda text: self.give("split", REGEX_PREFIX + text))

        def show(settings: Settings) -> None:
            choice.show(settings)
            pattern.setVisible(settings.split.startswith(REGEX_PREFIX))
            if pattern.text() != (text := settings.split.removeprefix(REGEX_PREFIX)):
                pattern.setText(text)

        return Control(holder(column(choice.widget, pattern, gap=4)), show)

    def _switch(self, name: str) -> Control:
        box = QCheckBox("On")
        box.toggled.connect(lambda on: self.give(name, on))

        def show(settings: Settings) -> None:
            box.setChecked(getattr(settings, name))
            self._offer(box, name, not box.isChecked())

        return Control(box, show)

    def _number(self, name: str, least: int, most: int, unset: str = "", step: int = 1) -> Control:
        """With `unset`, the least value stands for none."""
        box = QSpinBox(minimum=least, maximum=most, singleStep=step)
        box.setSpecialValueText(unset)
        box.setGroupSeparatorShown(True)
        box.valueChanged.connect(lambda n: self.give(name, None if unset and n == least else n))

        def show(settings: Settings) -> None:
            value = getattr(settings, name)
            if (value is not None or unset) and box.value() != (least if value is None else value):
                box.setValue(least if value is None else value)
            self._offer(box, name, max(least, 1) if name != "size" else MAX_VOCABULARY)

        return Control(box, show)

    def _share(self, name: str) -> Control:
        box = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=100, singleStep=0.01, suffix=" %")
        box.valueChanged.connect(lambda percent: self.give(name, round(percent / 100, 5)))

        def show(settings: Settings) -> None:
            if abs(box.value() - 100 * getattr(settings, name)) > 1e-6:
                box.setValue(100 * getattr(settings, name))
            self._offer(box, name, 0.5)

        return Control(box, show)

    def _text(
        self, name: str, placeholder: str, parse: Callable[[str], Any], spell: Callable[[Any], str]
    ) -> Control:
        box = field(placeholder, clearable=False)
        box.textEdited.connect(lambda text: self.give(name, parse(text)))

        def show(settings: Settings) -> None:
            if not box.hasFocus():
                box.setText(spell(getattr(settings, name) or ""))
            self._offer(box, name, getattr(settings, name) or parse("<x>"))

        return Control(box, show)

    def _normalizers(self) -> Control:
        boxes = {name: QCheckBox(choice.label) for name, choice in CHOICES["normalize"].items()}
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)

        def with_toggled(name: str, on: bool) -> tuple[str, ...]:
            rivals = UNICODE_FORMS if name in UNICODE_FORMS else ()
            kept = {*self.settings.normalize} - {name, *rivals} | ({name} if on else set())
            return tuple(other for other in boxes if other in kept)

        for index, (name, box) in enumerate(boxes.items()):
            box.toggled.connect(
                lambda on, name=name: self.give("normalize", with_toggled(name, on))
            )
            forms = len(UNICODE_FORMS)
            grid.addWidget(box, *((index, 0) if index < forms else (index - forms, 1)))

        def show(settings: Settings) -> None:
            for name, box in boxes.items():
                box.setChecked(name in settings.normalize)
                refusal = self._refusal("normalize", with_toggled(name, not box.isChecked()))
                box.setEnabled(not refusal)
                box.setToolTip(tip(refusal or CHOICES["normalize"][name].meaning))

        return Control(holder(grid), show)


def _tokens(text: str) -> tuple[str, ...]:
    """Tokens between spaces; one that holds a space goes in double quotes."""
    return tuple(quoted or bare for quoted, bare in regex.findall(r'"([^"]+)"|(\S+)', text))


def _spaced(tokens: tuple[str, ...]) -> str:
    return " ".join(f'"{token}"' if " " in token else token for token in tokens)
