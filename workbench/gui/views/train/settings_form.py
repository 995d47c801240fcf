"""A control for each training option, chosen by its kind."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import regex
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QGridLayout, QSpinBox, QWidget

from workbench.core import MAX_VOCABULARY
from workbench.gui.state.settings_draft import UNMERGED, SettingsDraft
from workbench.gui.widgets.basics import column, field, holder, row, tip
from workbench.gui.widgets.pairs import PairsEditor
from workbench.tokenizer import REGEX_PREFIX
from workbench.training import (
    BALANCES,
    NORMALIZERS,
    TEMPERATURE_PREFIX,
    UNICODE_FORMS,
    Option,
    Settings,
    all_options,
)

_EXAMPLE_PATTERN = r"\p{L}+|\p{N}+"


@dataclass(frozen=True)
class Control:
    widget: QWidget
    show: Callable[[Settings], None]


class SettingsForm(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.draft, self._showing = SettingsDraft(), False
        self.controls = {name: self._control(option) for name, option in all_options().items()}
        for name, control in self.controls.items():
            control.widget.setAccessibleName(name.replace("_", " "))
            control.widget.setToolTip(tip(all_options()[name].meaning))
        self._show()

    @property
    def settings(self) -> Settings:
        return self.draft.settings

    def _control(self, option: Option) -> Control:
        name = option.name
        match option.kind:
            case "choice":
                return self._algorithm() if name == "algorithm" else self._choice(name)
            case "switch":
                return self._switch(name)
            case "whole":
                return self._whole(option)
            case "number":
                return self._number(option)
            case "share":
                return self._share(name)
            case "text":
                return self._text(name, option.unset, str if name == "alphabet" else str.strip, str)
            case "tokens":
                return self._text(name, option.unset, _tokens, _spaced)
            case "pairs":
                return self._pairs(name)
            case "split":
                return self._split()
            case "balance":
                return self._balance()
            case "steps":
                return self._normalizers()

    def load(self, settings: Settings) -> None:
        self.draft.load(settings)
        self._announce()

    def give(self, name: str, value: Any) -> None:
        if not self._showing:
            self.draft.give(name, value)
            self._announce()

    def _announce(self) -> None:
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        self._showing = True
        for name, control in self.controls.items():
            if name not in self.draft.refused:
                control.show(self.settings)
        self._showing = False

    def _offer(self, widget: QWidget, name: str, other_value: Any) -> None:
        """Disable a control if changing it would conflict, and say why."""
        refusal = self.draft.refusal(name, other_value)
        widget.setEnabled(not refusal)
        widget.setToolTip(tip(refusal or all_options()[name].meaning))

    def _choice(self, name: str, extra: dict[str, str] | None = None) -> Control:
        box, choices = QComboBox(), all_options()[name].choices
        box.setAccessibleName(all_options()[name].label)
        model = QStandardItemModel(box)
        box.setModel(model)
        for value, text in ({v: c.label for v, c in choices.items()} | (extra or {})).items():
            box.addItem(text, value)
        box.activated.connect(lambda: self.give(name, box.currentData()))

        def show(settings: Settings) -> None:
            found = box.findData(settings[name])
            box.setCurrentIndex(found if found >= 0 else box.count() - 1)
            for index in range(box.count()):
                value = box.itemData(index)
                refusal = self.draft.refusal(name, value)
                meaning = choices[value].meaning if value in choices else ""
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

    def _pairs(self, name: str) -> Control:
        editor = PairsEditor("Replace", "with")
        editor.edited.connect(lambda: self.give(name, editor.pairs))
        return Control(editor, lambda settings: editor.show_pairs(settings[name] or ()))

    def _number(self, option: Option) -> Control:
        name, box = option.name, QDoubleSpinBox(decimals=2, maximum=1e9)
        box.setSpecialValueText(option.unset)
        box.valueChanged.connect(lambda x: self.give(name, None if option.unset and not x else x))

        def show(settings: Settings) -> None:
            if box.value() != (settings[name] or 0):
                box.setValue(settings[name] or 0)
            self._offer(box, name, 1.0)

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

    def _balance(self) -> Control:
        choice = self._choice("balance")
        temperature = QDoubleSpinBox(decimals=2, maximum=1, singleStep=0.1)
        temperature.setAccessibleName("temperature")
        temperature.valueChanged.connect(
            lambda value: self.give("balance", f"{TEMPERATURE_PREFIX}{value:g}")
        )

        def show(settings: Settings) -> None:
            warm = settings.balance.startswith(TEMPERATURE_PREFIX)
            usual = next(name for name in BALANCES if name.startswith(TEMPERATURE_PREFIX))
            choice.show(replace(settings, balance=usual) if warm else settings)
            temperature.setVisible(warm)
            if warm and temperature.value() != settings.temperature:
                temperature.setValue(settings.temperature)

        return Control(holder(row(choice.widget, temperature, gap=4)), show)

    def _switch(self, name: str) -> Control:
        box = QCheckBox("On")
        box.toggled.connect(lambda on: self.give(name, on))

        def show(settings: Settings) -> None:
            box.setChecked(settings[name])
            self._offer(box, name, not box.isChecked())

        return Control(box, show)

    def _whole(self, option: Option) -> Control:
        """If it may be unset, the value below its least stands for that."""
        name, unset = option.name, option.unset
        least = option.least - 1 if unset else option.least
        box = QSpinBox(minimum=least, maximum=option.most, singleStep=option.step)
        box.setSpecialValueText(unset)
        box.setGroupSeparatorShown(True)
        box.valueChanged.connect(lambda n: self.give(name, None if unset and n == least else n))

        def show(settings: Settings) -> None:
            value = settings[name]
            if (value is not None or unset) and box.value() != (least if value is None else value):
                box.setValue(least if value is None else value)
            self._offer(box, name, max(least, 1) if name != "size" else MAX_VOCABULARY)

        return Control(box, show)

    def _share(self, name: str) -> Control:
        box = QDoubleSpinBox(decimals=3, minimum=0.001, maximum=100, singleStep=0.01, suffix=" %")
        box.valueChanged.connect(lambda percent: self.give(name, round(percent / 100, 5)))

        def show(settings: Settings) -> None:
            if abs(box.value() - 100 * settings[name]) > 1e-6:
                box.setValue(100 * settings[name])
            self._offer(box, name, 0.5)

        return Control(box, show)

    def _text(
        self, name: str, placeholder: str, parse: Callable[[str], Any], spell: Callable[[Any], str]
    ) -> Control:
        box = field(placeholder, clearable=False)
        box.textEdited.connect(lambda text: self.give(name, parse(text)))

        def show(settings: Settings) -> None:
            if not box.hasFocus():
                box.setText(spell(settings[name] or ""))
            self._offer(box, name, settings[name] or parse("<x>"))

        return Control(box, show)

    def _normalizers(self) -> Control:
        boxes = {name: QCheckBox(choice.label) for name, choice in NORMALIZERS.items()}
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
                refusal = self.draft.refusal("normalize", with_toggled(name, not box.isChecked()))
                box.setEnabled(not refusal)
                box.setToolTip(tip(refusal or NORMALIZERS[name].meaning))

        return Control(holder(grid), show)


def _tokens(text: str) -> tuple[str, ...]:
    """Tokens between spaces; one that holds a space goes in double quotes."""
    return tuple(quoted or bare for quoted, bare in regex.findall(r'"([^"]+)"|(\S+)', text))


def _spaced(tokens: tuple[str, ...]) -> str:
    return " ".join(f'"{token}"' if " " in token else token for token in tokens)
