"""A user at the window: real mouse and key events, with the system's dialogs answered for them."""

import csv
import threading
import time

from PySide6.QtCore import QEventLoop, QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from workbench.core.progress import current_progress
from workbench.gui.dialogs.adding import AddDialog
from workbench.gui.dialogs.export import ExportDialog
from workbench.gui.shell.pages import topic_of
from workbench.project.project import Project

Key, LEFT, PLAIN = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
CONTROL = Qt.KeyboardModifier.ControlModifier
_PATIENCE = 120  # seconds; the first test may have to compile the kernels


def wait_until(condition):
    """Unlike `QTest.qWait`, an event loop lets go of the GIL, so that workers get on."""
    deadline, loop, timer = time.monotonic() + _PATIENCE, QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(loop.quit)
    timer.start()
    loop.exec()
    while not condition():
        assert time.monotonic() < deadline, "The window never got there."
        loop.exec()
    timer.stop()


def column_of(table, title):
    """A column's values, in the order on the screen."""
    (column,) = (column for column in table.model.table.columns if column.title == title)
    return [column.value(row) for row in table.model.order.tolist()]


def ids_in(figure):
    return [spot.target for spot in figure.drawing.spots if spot.target is not None]


def names_in(tree):
    return [tree.topLevelItem(row).text(0) for row in range(tree.topLevelItemCount())]


class User:
    def __init__(self, window, folder, monkeypatch):
        self.window, self.session, self.folder = window, window.session, folder
        self._monkeypatch = monkeypatch
        self.questions, self.agrees = [], True
        monkeypatch.setattr(QMessageBox, "exec", lambda box: self._answer(box))

    def _answer(self, box):
        self.questions.append(box.text())
        role = box.ButtonRole.AcceptRole if self.agrees else box.ButtonRole.RejectRole
        next(button for button in box.buttons() if box.buttonRole(button) == role).click()

    @property
    def banner(self):
        return self.window.banner.text.text() if self.window.banner.isVisible() else ""

    def settle(self):
        wait_until(lambda: self.session.workers.idle and not self.window.inspector.busy)

    def will_choose(self, *paths, only=None):
        """The answer to the next file dialog."""
        names = list(map(str, paths))
        for dialog, answer in {
            "getOpenFileNames": (names, ""),
            "getOpenFileName": (names[0], ""),
            "getSaveFileName": (names[0], ""),
            "getExistingDirectory": names[0],
        }.items():
            if only in (None, dialog):
                self._monkeypatch.setattr(QFileDialog, dialog, lambda *_, answer=answer: answer)

    def click(self, widget, at=None, wait=True):
        assert widget.isVisible() and widget.isEnabled()
        if at is None:
            at = widget.rect().center()
            if widget.inherits("QCheckBox"):
                at.setX(8)
        QTest.mouseClick(widget, LEFT, PLAIN, at)
        if wait:
            self.settle()

    def press(self, widget, key, modifier=PLAIN, wait=True):
        self.window.activateWindow()
        widget.setFocus()
        QApplication.processEvents()
        QTest.keyClick(widget, key, modifier)
        if wait:
            self.settle()

    def type(self, widget, text):
        """Replace a field's text. `QTest.keyClicks` knows only ASCII."""
        assert widget.isVisible() and widget.isEnabled()
        self.press(widget, Key.Key_A, CONTROL, wait=False)
        QTest.keyClick(widget, Key.Key_Delete)
        for character in text:
            QApplication.sendEvent(widget, QKeyEvent(QKeyEvent.Type.KeyPress, 0, PLAIN, character))
        self.settle()

    def enter(self, widget, value):
        self.type(widget, str(value))
        self.press(widget, Key.Key_Return)

    def pick(self, box, text):
        """Click an item of a drop-down list."""
        box.showPopup()
        index = box.model().index(box.findText(text), 0)
        assert index.isValid(), text
        box.view().scrollTo(index)
        at = box.view().visualRect(index).center()
        for _ in range(2):  # Qt may take the first release for that of the opening click
            if box.view().isVisible():
                QTest.mouseClick(box.view().viewport(), LEFT, PLAIN, at)
        box.hidePopup()
        self.settle()

    def click_tab(self, bar, title):
        (index,) = (k for k in range(bar.count()) if bar.tabText(k) == title)
        self.click(bar, bar.tabRect(index).center())

    def go(self, title):
        """To a page, by its topic. Returns its view."""
        tabs, topic = self.window.tabs, topic_of(title)
        if tabs.currentWidget() is not tabs.rows[topic]:
            tabs.rows[topic].setCurrentWidget(
                tabs.views[title]
            )  # or its last page would start work
            self.click_tab(tabs.tabBar(), topic)
        elif tabs.page.title != title:
            self.click_tab(tabs.rows[topic].tabBar(), title)
        self.settle()
        return tabs.views[title]

    def entries_by_id(self):
        view = self.go("Vocabulary")
        view.list.view.sortByColumn(0, Qt.SortOrder.AscendingOrder)
        self.settle()
        return view

    def click_row(self, view, row):
        index = view.model().index(row, 0)
        view.scrollTo(index)
        self.click(view.viewport(), view.visualRect(index).center())

    def click_heading(self, table, title):
        header = table.view.horizontalHeader()
        place = [column.title for column in table.model.table.columns].index(title)
        at = header.rect().center()
        at.setX(header.sectionViewportPosition(place) + header.sectionSize(place) // 2)
        self.click(header.viewport(), at)

    def click_spot(self, figure, spot):
        self.click(figure.viewport(), spot.area.center().toPoint())

    def drop(self, *paths, onto=None):
        """Through the window system's side of the window, so that Qt picks the widget."""
        data, onto = QMimeData(), onto or self.window
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        data.setText("\n".join(map(str, paths)))  # as file managers do
        at = QPointF(onto.mapTo(self.window, onto.rect().center()))
        rest = (Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        for event in (QDragEnterEvent(at.toPoint(), *rest), QDropEvent(at, *rest)):
            QApplication.sendEvent(self.window.windowHandle(), event)
        self.settle()

    def dialog(self, kind):
        return next((d for d in self.window.findChildren(kind) if d.isVisible()), None)

    @property
    def add_dialog(self):
        return self.dialog(AddDialog)

    def export(self, title="tokenizer.json", to=None):
        """The export dialog at one of its pages; with a path, after exporting there."""
        if self.dialog(ExportDialog) is None:
            self.press(self.window, Key.Key_E, CONTROL)
        dialog = self.dialog(ExportDialog)
        self.click_row(dialog.list, [page.title.text() for page in dialog.pages].index(title))
        if to:
            self.type(dialog.out, str(to))
            self.click(dialog.export)
        return dialog

    def add(self, *paths):
        self.drop(*paths)
        self.click(self.add_dialog.add)

    def open(self, path):
        self.will_choose(path)
        self.press(self.window, Key.Key_O, CONTROL)

    def control(self, name):
        return self.window.train.form.controls[name].widget

    def train(self, size, **choices):
        self.go("Train")
        for name, text in choices.items():
            self.pick(self.control(name), text)
        self.enter(self.control("size"), size)
        self.click(self.window.train.start)

    def saved_csv(self, table):
        self.will_choose(self.folder / "table.csv")
        table.view.actions()[1].trigger()
        self.settle()
        with (self.folder / "table.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


class Gate:
    """Holds training at each snapshot, until it is let on or stopped."""

    def __init__(self, user, monkeypatch):
        self._user, self._permits, self._open = user, threading.Semaphore(0), False
        self.snapshots = []
        user.session.snapshot_taken.connect(lambda snapshot: self.snapshots.append(snapshot))
        train = Project.train_with

        def held(project, name, settings, weights, guide, observe):
            def hold(snapshot):
                observe(snapshot)
                while not (self._open or self._permits.acquire(timeout=0.005)):
                    if current_progress().cancelled:
                        return

            return train(project, name, settings, weights, guide, hold)

        monkeypatch.setattr(Project, "train_with", held)
        monkeypatch.setattr("workbench.training.train._SNAPSHOT_SECONDS", -1)

    def start(self):
        self._user.click(self._user.window.train.start, wait=False)
        self._await(1)

    def step(self):
        count = len(self.snapshots)
        self._permits.release()
        self._await(count + 1)

    def finish(self):
        self._open = True
        self._user.settle()

    def settle(self):
        """Wait for everything but the training."""
        session = self._user.session
        queues = session.workers.queues
        wait_until(lambda: not any(queue.busy for queue in queues if queue is not session.jobs))

    def _await(self, count):
        wait_until(lambda: len(self.snapshots) >= count)
        self.settle()
