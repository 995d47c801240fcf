"""What people expect of a desktop application."""

import os
import shlex

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QInputMethodEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMenu,
    QScrollBar,
    QWidget,
)

from tests.support.cli import invoke
from tests.support.window import CONTROL, Key, wait_until
from workbench.gui.shell.pages import PAGES
from workbench.gui.shell.window import Window
from workbench.render.themes import DARK, LIGHT, theme

ALT, SHIFT = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ShiftModifier
CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox)


def every_page(user):
    for title in PAGES:
        user.go(title)
        yield title


def controls(window):
    def is_part(widget):
        owners = (QComboBox, QAbstractSpinBox, QLineEdit)
        return isinstance(widget, QHeaderView | QScrollBar) or isinstance(widget.parent(), owners)

    shown = (w for w in window.centralWidget().findChildren(QWidget) if w.isVisible())
    return [w for w in shown if isinstance(w, (*CONTROLS, QLineEdit)) and not is_part(w)]


def test_every_control_has_a_name_a_tab_stop_and_takes_an_input_method(user):
    user.type(user.window.inspector.text, "word")
    faults, fields = set(), set()
    for title in every_page(user):
        for widget in controls(user.window):
            text = widget.text() if isinstance(widget, QAbstractButton) else ""
            where = f"{type(widget).__name__} in {type(widget.parent()).__name__} in {title}"
            if not (widget.accessibleName() or any(map(str.isalpha, text))):
                faults.add(f"no name: {where}")
            if not widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
                faults.add(f"no tab stop: {where}")
            if isinstance(widget, QLineEdit) and widget.isEnabled() and widget not in fields:
                fields.add(widget)
                assert widget.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled), where
                widget.clear()
                committed = QInputMethodEvent()
                committed.setCommitString("한 می\u200cرود")
                for event in (QInputMethodEvent("하", []), committed):
                    QApplication.sendEvent(widget, event)
                assert widget.text() == "한 می\u200cرود", where
                widget.clear()
                user.settle()
    assert not faults, "\n".join(sorted(faults))
    assert len(fields) > 8


def test_back_and_forward_through_inspected_words(user):
    field, seen = user.window.inspector.text, []
    user.type(field, "typed")
    for word in ("کتاب", "학교"):
        user.session.inspect_requested.emit(word)
    for key in (Key.Key_Left, Key.Key_Left, Key.Key_Left, Key.Key_Right):
        user.press(field, key, ALT)
        seen.append(field.text())
    assert seen == ["کتاب", "typed", "typed", "کتاب"]
    user.session.inspect_requested.emit("new")
    assert not user.window.inspector.trail.forward.isEnabled()


def test_the_layout_and_the_project_are_remembered(user, launch, cli):
    panes = user.window.sidebar.parent()
    panes.moveSplitter(230, 1)
    user.window.close()
    later = launch()
    later.press(later.window.welcome.recent, Key.Key_Return)
    assert later.session.state.project.path == cli.project
    assert later.window.sidebar.width() == pytest.approx(230, abs=2)
    later.press(later.window, Key.Key_W, CONTROL)
    assert later.window.welcome.isVisible() and not later.window.menus.save_copy.isEnabled()


def test_a_project_can_be_opened_before_the_views_are_made(launch, prepared, cli, monkeypatch):
    monkeypatch.setattr(Window, "show", lambda window: None)
    early = Window()
    assert not hasattr(early, "audit")
    cli.project.write_bytes(prepared.read_bytes())
    early.files.open_project(cli.project)
    wait_until(lambda: early.session.state.is_open and early.session.workers.idle)
    assert early.sidebar.runs.topLevelItemCount() == 3
    early.close()
    early.deleteLater()


def test_a_copy_is_whole_and_replaces_nothing(user, cli):
    copy = user.folder / "copy.workbench"
    for told in ("Saved a copy", "exists already"):
        user.will_choose(copy)
        user.press(user.window, Key.Key_S, CONTROL | SHIFT)
        assert told in user.banner
    assert invoke("list", copy, "--json").stdout == cli.run("list", "--json")
    assert "exists already" in invoke("copy", cli.project, copy).stderr


def test_text_size_and_scheme_change_at_once_and_are_remembered(user, launch):
    window, usual = user.window, QApplication.font().pointSizeF()
    height, texts = window.inspector.text.height(), (window.tabs.tabBar(), window.inspector.why)
    try:
        user.press(window, Key.Key_Equal, CONTROL)
        user.press(window, Key.Key_Equal, CONTROL)
        window.menus.schemes.actions()[2].trigger()
        assert QApplication.font().pointSizeF() == pytest.approx(usual * 1.25)
        assert window.inspector.text.height() > height
        assert [w.font().pointSizeF() for w in texts] == pytest.approx([usual * 1.25] * 2, abs=0.1)
        assert theme() is DARK
        assert (window.memory.get("text size", ""), window.memory.get("scheme", "")) == (
            "125",
            "Dark",
        )
    finally:
        user.press(window, Key.Key_0, CONTROL)
        window.menus.schemes.actions()[0].trigger()
    assert theme() is LIGHT and QApplication.font().pointSizeF() == pytest.approx(usual)


def test_f1_opens_the_page_of_the_view(user):
    pages = []
    for title in ("Corpus", "Steps", "Mend", "Findings", "Health"):
        user.go(title)
        user.press(user.window, Key.Key_F1)
        pages.append(user.window.manual.browser.source().fileName())
        user.window.manual.hide()
    assert pages == ["corpora.md", "inspecting.md", "mending.md", "audit.md", "health.md"]


@pytest.mark.skipif(os.name == "nt", reason="It splits the command as a POSIX shell does.")
def test_copied_commands_run(user, cli):
    def run_copied():
        user.press(user.window, Key.Key_C, CONTROL | SHIFT)
        return invoke(*shlex.split(QGuiApplication.clipboard().text())[1:], "--json")

    assert run_copied().exit_code == 0
    assert cli.run("merges", "bpe-2") == cli.run("merges", "bpe")
    user.go("Findings")
    names = [summary.name for summary in user.window.audit.state.tokenizers]
    assert run_copied().stdout == cli.run("findings", *names, "--json")


def test_the_edit_menu_acts_on_the_focused_field(user):
    field, menus = user.window.inspector.text, user.window.findChildren(QMenu)
    (edit,) = (menu for menu in menus if menu.title() == "&Edit")
    user.type(field, "کتاب")
    for title in ("Select &All", "Cu&t", "&Paste", "&Paste"):
        next(action for action in edit.actions() if action.text().startswith(title)).trigger()
    assert field.text() == "کتابکتاب"


def test_a_script_without_a_font_is_named(user, cli, monkeypatch):
    from workbench.render.glyphs import scripts_without_font

    assert scripts_without_font({"Latin": "abc", "Unassigned": "\U000e1234\u0378"}) == [
        "Unassigned"
    ]
    user.go("Corpus")
    assert not user.window.corpus.fonts.isVisible()
    monkeypatch.setattr("workbench.render.glyphs._can_show", str.isascii)
    user.click_row(user.window.sidebar.corpora, 2)
    assert "no font for Hangul" in user.window.corpus.fonts.text()


def test_a_field_leaves_the_menus_their_keys(user):
    for key, taken in ((Key.Key_E, False), (Key.Key_K, False), (Key.Key_A, True)):
        asked = QKeyEvent(QKeyEvent.Type.ShortcutOverride, key, CONTROL)
        assert user.window.inspector.text.event(asked) == taken
