"""The look of the widgets, light or dark."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QMainWindow

from workbench.core import resource
from workbench.render import LIGHT, Theme

_SHEET = """
QFrame[role="panel"] {{ background: {panel}; border: 1px solid {border}; border-radius: 7px; }}
QFrame[role="banner"] {{ background: {selection}; border: 1px solid {accent}; border-radius: 7px; }}
QFrame[role="problem"] {{ background: {broken}; border: 1px solid {warning}; border-radius: 7px; }}
QPushButton[role="goal"] {{ padding: 0; border-radius: 7px; }}
QTabBar::tab:selected:focus {{ color: {accent}; }}
QTreeView::item:selected:focus {{ border: 1px solid {accent}; border-width: 1px 0; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="warning"] {{ color: {warning}; }}
QPushButton, QToolButton[role="button"] {{
    background: {panel}; border: 1px solid {border}; border-radius: 5px; padding: 4px 12px;
}}
QPushButton:hover, QPushButton:focus, QToolButton[role="button"]:hover {{ border-color: {accent}; }}
QPushButton:pressed, QPushButton:checked {{ background: {selection}; }}
QPushButton[role="primary"] {{
    background: {accent}; border-color: {accent}; color: {on_accent}; font-weight: 600;
    padding: 4px 20px;
}}
QPushButton[role="primary"]:hover, QPushButton[role="primary"]:focus {{ border-color: {text}; }}
QPushButton:disabled {{ background: {window}; border-color: {border}; color: {muted}; }}
QToolButton[role="quiet"] {{ border: none; border-radius: 4px; color: {accent}; padding: 2px 5px; }}
QToolButton[role="quiet"]:hover, QToolButton[role="quiet"]:focus {{ background: {selection}; }}
QToolButton[role="quiet"]:disabled {{ color: {muted}; }}
QToolButton::menu-indicator {{ image: none; }}
QLineEdit[role="field"] {{
    background: {panel}; border: 1px solid {border}; border-radius: 5px; padding: 2px 5px;
}}
QPlainTextEdit[role="code"] {{ background: {window}; border: none; border-radius: 5px; }}
QLineEdit[role="field"]:focus {{ border-color: {accent}; }}
QComboBox, QAbstractSpinBox {{
    background: {panel}; border: 1px solid {border}; border-radius: 5px; padding: 3px 6px;
}}
QAbstractSpinBox {{ padding: 1px 0 1px 4px; }}
QComboBox:focus, QAbstractSpinBox:focus {{ border-color: {accent}; }}
QComboBox:disabled, QAbstractSpinBox:disabled, QLineEdit:disabled {{ background: {window}; }}
QComboBox::drop-down {{ border: none; width: 18px; }}
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: none; width: 16px; }}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{
    image: url("{icons}/down.svg"); width: 10px; height: 10px;
}}
QAbstractSpinBox::up-arrow {{ image: url("{icons}/up.svg"); width: 10px; height: 10px; }}
QCheckBox::indicator, QTreeView::indicator {{
    width: 12px; height: 12px; background: {panel}; border: 1px solid {muted}; border-radius: 3px;
}}
QCheckBox::indicator:checked, QTreeView::indicator:checked {{
    background: {mark}; border-color: {mark}; image: url("{icons}/check.svg");
}}
QTreeView::indicator:indeterminate {{
    background: {mark}; border-color: {mark}; image: url("{icons}/dash.svg");
}}
QCheckBox::indicator:focus {{ border-color: {text}; }}
QCheckBox::indicator:disabled {{ background: {border}; border-color: {border}; }}
QTabWidget::pane {{ border: none; }}
QTabBar::tab {{
    color: {muted}; background: transparent; border: none; border-bottom: 2px solid transparent;
    padding: 4px 2px; margin: 0 14px 6px 2px;
}}
QFrame[role="panel"] QTabBar::tab {{ margin: 0 0 0 8px; }}
QTabBar[role="pages"]::tab {{
    border: none; border-radius: 5px; padding: 3px 10px; margin: 0 4px 6px 0; font-weight: normal;
}}
QTabBar[role="pages"]::tab:selected {{ background: {selection}; }}
QTabBar::tab:hover {{ color: {text}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTableView, QTreeView, QTextBrowser {{ border: none; background: {panel}; }}
QTableView, QScrollArea {{ border: 1px solid transparent; border-radius: 3px; }}
QTableView:focus, QScrollArea:focus, QToolButton[role="button"]:focus {{ border-color: {accent}; }}
QTableView::item {{ padding: 0 4px; }}
QTableView::item:selected {{ background: {selection}; color: {text}; }}
QTreeView {{ background: {window}; outline: none; }}
QTreeView::item {{ padding: 3px 0; }}
QTreeView[role="inset"] {{ background: {panel}; }}
QTreeView::item:selected {{ background: {selection}; color: {text}; }}
QHeaderView {{ background: {panel}; }}
QHeaderView::section {{
    background: {panel}; color: {muted}; border: none; border-bottom: 1px solid {border};
    padding: 2px 7px;
}}
QHeaderView::up-arrow, QHeaderView::down-arrow {{
    subcontrol-origin: margin; subcontrol-position: top center; width: 9px; height: 7px;
}}
QHeaderView::down-arrow {{ image: url("{icons}/down.svg"); }}
QHeaderView::up-arrow {{ image: url("{icons}/up.svg"); }}
QAbstractScrollArea::corner {{ background: transparent; border: none; }}
QScrollBar {{ background: transparent; border: none; }}
QScrollBar:vertical {{ width: 10px; }}
QScrollBar:horizontal {{ height: 10px; }}
QScrollBar::handle {{ background: {border}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 28px; }}
QScrollBar::handle:horizontal {{ min-width: 28px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QSlider::groove:horizontal {{ height: 4px; background: {border}; border-radius: 2px; }}
QSlider::sub-page:horizontal {{ background: {accent}; border-radius: 2px; }}
QSlider::handle:horizontal {{
    background: {panel}; border: 2px solid {accent}; border-radius: 7px;
    width: 10px; margin: -5px 0;
}}
QSlider::handle:horizontal:focus {{ background: {accent}; }}
QSlider::sub-page:horizontal:disabled {{ background: {border}; }}
QSlider::handle:horizontal:disabled {{ border-color: {border}; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QSplitter::handle {{ background: transparent; }}
QStatusBar::item {{ border: none; }}
QToolTip {{ background: {panel}; color: {text}; border: 1px solid {border}; padding: 4px; }}
"""


def use_theme(application: QApplication, colours: Theme) -> None:
    role = QPalette.ColorRole
    palette = QPalette(QColor(colours.panel), QColor(colours.window))
    for colour, roles in (
        (colours.window, [role.Window]),
        (colours.panel, [role.Base, role.Button, role.ToolTipBase]),
        (colours.stripe, [role.AlternateBase]),
        (colours.text, [role.WindowText, role.Text, role.ButtonText, role.HighlightedText]),
        (colours.muted, [role.PlaceholderText]),
        (colours.selection, [role.Highlight]),
        (colours.accent, [role.Link, role.Accent]),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(colours.muted))
    application.setPalette(palette)
    icons = resource("icons").as_posix()
    # Not on the application: a view is built four times as fast while no sheet applies to it.
    for window in application.topLevelWidgets():
        if isinstance(window, QMainWindow):
            window.setStyleSheet(_SHEET.format(**vars(colours), icons=icons, mark=LIGHT.accent))
