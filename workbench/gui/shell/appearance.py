"""The size of text and the colour scheme, as the user chooses them."""

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from workbench.gui.shell.memory import Memory
from workbench.gui.shell.style import use_theme
from workbench.render import DARK, LIGHT, theme

SCHEMES = ("System", "Light", "Dark")
SIZES = ("80", "90", "100", "110", "125", "150", "175", "200")  # per cent
USUAL_SIZE = "100"


class Appearance(QObject):
    def __init__(self, window: QWidget, memory: Memory) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        self._application, self._window, self._memory = application, window, memory
        self.size, self.scheme = USUAL_SIZE, memory.get("scheme", SCHEMES[0])
        if (size := memory.get("text size", USUAL_SIZE)) in SIZES:
            self.set_size(size)
        application.styleHints().colorSchemeChanged.connect(self._recolour)
        self._recolour()

    def set_scheme(self, scheme: str) -> None:
        self.scheme = scheme
        self._memory.put("scheme", scheme)
        self._recolour()

    def _recolour(self) -> None:
        system = self._application.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = {"Light": False, "Dark": True}.get(self.scheme, system)
        use_theme(self._application, DARK if dark else LIGHT)

    def step(self, steps: int) -> None:
        self.set_size(SIZES[min(max(SIZES.index(self.size) + steps, 0), len(SIZES) - 1)])

    def set_size(self, size: str) -> None:
        if size == self.size:
            return
        ratio, self.size = int(size) / int(self.size), size
        self._memory.put("text size", size)
        # A style sheet would put back the fonts that it saw first.
        self._window.setStyleSheet("")
        widgets = self._window.findChildren(QWidget)
        own = [(w, w.font()) for w in widgets if w.testAttribute(Qt.WidgetAttribute.WA_SetFont)]
        for widget in widgets:
            _stretch(widget, ratio)
        self._application.setFont(_scaled(self._application.font(), ratio))
        self._window.setFont(self._application.font())  # or its widgets would follow too late
        for widget, font in own:
            widget.setFont(_scaled(font, ratio))
        use_theme(self._application, theme())


def _scaled(font: QFont, ratio: float) -> QFont:
    if font.pointSizeF() > 0:
        font.setPointSizeF(font.pointSizeF() * ratio)
    return font


def _stretch(widget: QWidget, ratio: float) -> None:
    """Sizes that were fixed to fit the text."""
    if widget.minimumWidth() == widget.maximumWidth():
        widget.setFixedWidth(round(widget.minimumWidth() * ratio))
    if widget.minimumHeight() == widget.maximumHeight():
        widget.setFixedHeight(round(widget.minimumHeight() * ratio))
    if isinstance(widget, QTableView):
        rows, columns = widget.verticalHeader(), widget.horizontalHeader()
        rows.setDefaultSectionSize(round(rows.defaultSectionSize() * ratio))
        for place in range(columns.count()):
            columns.resizeSection(place, round(columns.sectionSize(place) * ratio))
