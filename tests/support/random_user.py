"""A user who works the window at random. It finds the controls itself, so a new view is covered."""

from collections import Counter, deque
from functools import partial
from random import Random

from PySide6 import QtWidgets as widgets
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from tests.support.window import CONTROL, LEFT, PLAIN, Key
from workbench.gui.shell.pages import PAGES

# None is an absolute path, since they are also typed where an export's place is asked.
TEXTS = ["the", "unbelievable", "e", "ing", "▁the", "read er", "کتاب‌های ما", "도서관에서", "🦊"]
TEXTS += ["", " ", "<b>&x", "<s>", "(", "\\", "'; --", "%s {0}", "a" * 300, "l o", "0", "-1"]
NUMBERS = ["0", "1", "2", "30", "400", "700", "1500", "999999"]
_KEYS = [Key.Key_Up, Key.Key_Down, Key.Key_Home, Key.Key_End, Key.Key_PageDown, Key.Key_Return]
_KEYS += [Key.Key_Space, Key.Key_Delete, Key.Key_F2, Key.Key_Escape, Key.Key_1, Key.Key_Right]


def spin(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _name(widget):
    """Its class, and those of the product's widgets around it."""
    names, parent = [type(widget).__name__], widget
    while parent := parent.parentWidget():
        names += [type(parent).__name__] * type(parent).__module__.startswith("workbench")
    text = widget.text() if isinstance(widget, widgets.QAbstractButton) else ""
    return f"{' in '.join(names[:-1] or names)} {text or widget.accessibleName()}"[:120]


class RandomUser:
    def __init__(self, user, seed, files, projects):
        self.user, self.window, self.random = user, user.window, Random(seed)
        self._files, self._projects = files, projects
        self.trail, self.used, self.done = deque(maxlen=8), Counter(), Counter()
        self._handlers = {
            widgets.QAbstractButton: self._press,
            widgets.QComboBox: self._pick,
            widgets.QAbstractSpinBox: partial(self._type, texts=NUMBERS),
            widgets.QLineEdit: self._type,
            widgets.QPlainTextEdit: self._type,
            widgets.QSlider: self._slide,
            widgets.QTabBar: self._turn,
            widgets.QTextBrowser: None,  # its links would open a browser
            widgets.QAbstractScrollArea: self._point,
        }
        # A menu that waits for a choice would otherwise wait for ever.
        self._menus = QTimer(self.window, interval=20, timeout=self._answer_popup)
        self._menus.start()

    def act(self):
        choices = {self._control: 40, self._view: 4, self._menu: 2, self._resize: 1, self._stop: 1}
        choices |= {self._train: 2, self._delete: 1, self._switch: 0.4, self._drop: 1}
        choices |= {self._inspect: 2, self._select: 2}
        (action,) = self.random.choices(list(choices), list(choices.values()))
        if dialog := self._dialog():
            action = self._control if self.random.random() < 0.88 else dialog.close
        self.user.agrees = self.random.random() < 0.7
        outputs = [self.user.folder / name for name in ("saved", "saved.csv", "saved.png")]
        self.user.will_choose(self.random.choice(self._files + self._projects[:1] + outputs))
        saved = iter([self.random.choice(outputs)])  # asked again, the user cancels
        widgets.QFileDialog.getSaveFileName = lambda *_: (str(next(saved, "")), "")
        self.trail.append(action.__name__)
        self.done[action.__name__.strip("_")] += 1
        action()
        spin(self.random.choice((0, 0, 1, 5, 30)))
        for _ in range(100 * (self.random.random() < 0.15)):
            if not self.user.session.workers.idle:
                spin(10)

    def _dialog(self):
        shown = [d for d in self.window.findChildren(widgets.QDialog) if d.isVisible()]
        return QApplication.activeModalWidget() or (shown[-1] if shown else None)

    def _answer_popup(self):
        if popup := QApplication.activePopupWidget():
            popup.close()
            if isinstance(popup, widgets.QMenu):
                self._trigger(popup.actions())

    def _trigger(self, actions):
        actions = [a for a in actions if a.isEnabled() and a.isVisible() and a.text() != "&Quit"]
        if actions:
            action = self.random.choice(actions)
            self.trail.append(action.text())
            if menus := [m for m in action.associatedObjects() if self._opens(action, m)]:
                self._trigger(menus[0].actions())
            else:
                action.trigger()

    def _opens(self, action, menu):
        return menu.inherits("QMenu") and menu.menuAction() is action

    def _control(self):
        found = []
        for widget in (self._dialog() or self.window).findChildren(widgets.QWidget):
            if widget.isVisible() and widget.isEnabled():
                kind = next((kind for kind in self._handlers if isinstance(widget, kind)), None)
                inner = isinstance(widget.parent(), widgets.QAbstractSpinBox)
                if self._handlers.get(kind) and not inner:
                    found.append((_name(widget), widget, self._handlers[kind]))
        if found:  # those used least come first, or the side panes would get most turns
            weights = [1 / (1 + self.used[name]) for name, _, _ in found]
            ((name, widget, handle),) = self.random.choices(found, weights)
            self.trail.append(name)
            self.used[name] += 1
            handle(widget)

    def _press(self, button):
        button.click()

    def _pick(self, box):
        for _ in range(self.random.randint(1, 3)):
            if isValid(box):
                QTest.keyClick(box, self.random.choice(_KEYS[:4]))

    def _type(self, field, texts=TEXTS):
        self.trail.append(text := self.random.choice(texts))
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Key.Key_Delete)
        QApplication.sendEvent(field, QKeyEvent(QKeyEvent.Type.KeyPress, 0, PLAIN, text))
        if self.random.random() < 0.6:
            QTest.keyClick(field, Key.Key_Return)

    def _slide(self, slider):
        slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))

    def _turn(self, bar):
        tabs = [k for k in range(bar.count()) if bar.isTabVisible(k) and bar.isTabEnabled(k)]
        if tabs:
            bar.setCurrentIndex(self.random.choice(tabs))

    def _point(self, area):
        port, chance = area.viewport(), self.random.random()
        at = QPoint(*(int(n * self.random.random() ** 1.5) for n in port.size().toTuple()))
        QTest.mouseMove(port, at)
        if chance < 0.1:
            turn, rest = QPoint(0, self.random.choice((-360, 360))), (PLAIN, Qt.ScrollPhase(0))
            wheel = QPointF(at), QPointF(at), QPoint(), turn, Qt.MouseButton.NoButton, *rest, False
            QApplication.sendEvent(port, QWheelEvent(*wheel))
            return
        QTest.mouseClick(port, LEFT, self.random.choice((PLAIN, PLAIN, PLAIN, CONTROL)), at)
        if chance < 0.25:
            QTest.mouseDClick(port, LEFT, PLAIN, at)
        elif chance < 0.5:
            QTest.keyClick(area, self.random.choice(_KEYS))
        elif chance < 0.7:
            self._trigger(area.actions())

    def _view(self):
        self.window.show_view(self.random.choice(list(PAGES)))

    def _menu(self):
        self._trigger(self.window.menuBar().actions())

    def _resize(self):
        self.window.resize(self.random.randint(300, 1900), self.random.randint(200, 1100))
        splitter = self.random.choice(self.window.findChildren(widgets.QSplitter))
        splitter.setSizes([self.random.randint(1, 900) for _ in range(splitter.count())])

    def _train(self):
        self.window.show_view("Train")
        if self.window.train.start.isVisible():
            self.window.train.start.click()

    def _stop(self):
        self._train()
        spin(self.random.choice((0, 5, 20)))
        self.window.work.stop.click()

    def _select(self):
        tree = self.random.choice(self.window.sidebar.findChildren(widgets.QTreeWidget))
        if count := tree.topLevelItemCount():
            tree.setCurrentItem(tree.topLevelItem(self.random.randrange(count)))
        return tree

    def _delete(self):
        tree = self._select()
        self.user.press(tree, Key.Key_Delete, wait=False)

    def _switch(self):
        self.window.files.open_project(self.random.choice(self._projects))

    def _drop(self):
        self.window.files.take([self.random.choice(self._files)])
        if (dialog := self.user.add_dialog) and self.random.random() < 0.7:
            spin(20)
            dialog.add.click()

    def _inspect(self):
        self._type(self.window.inspector.text)
