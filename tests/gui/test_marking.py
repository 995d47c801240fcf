"""Verdicts and notes in the Vocabulary view and the inspector, and the Health page."""

import threading
from itertools import count

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QInputDialog

from tests.support.window import CONTROL, PLAIN, Key, column_of, ids_in, wait_until
from workbench.project import verdicts

SHIFT = Qt.KeyboardModifier.ShiftModifier


@pytest.fixture
def view(user):
    user.entries_by_id()
    return user.window.vocabulary


def saved(cli, name="bpe"):
    return {e["id"]: (e["verdict"], e["note"]) for e in cli.json("verdicts", name)}


def shown(view):
    columns = (column_of(view.list, title) for title in ("Id", "Verdict", "Note"))
    return {k: (v or None, n or None) for k, v, n in zip(*columns, strict=True) if v or n}


def test_keys_mark_one_entry_after_another_and_undo_goes_back(user, view, cli):
    table = view.list.view
    user.click_row(table, 900)
    for key in (Key.Key_M, Key.Key_W, Key.Key_3, Key.Key_J):  # faster than they are saved
        user.press(table, key, wait=False)
    user.press(table, Key.Key_9)  # no key of ours, and no jump to an id either
    given = enumerate(("morpheme", "word", "fragment", "junk"), 900)
    wanted = {k: (verdict, None) for k, verdict in given}
    assert shown(view) == saved(cli) == wanted
    assert table.currentIndex().row() == 904
    for _ in range(2):
        user.press(table, Key.Key_Z, CONTROL)
    assert list(shown(view)) == list(saved(cli)) == [900, 901]
    assert table.currentIndex().row() == 902
    user.press(table, Key.Key_Z, CONTROL | SHIFT)
    assert list(saved(cli)) == [900, 901, 902]
    user.press(table, Key.Key_Backspace)
    assert list(saved(cli)) == [900, 901] and not view.bar.redo.isEnabled()

    user.pick(view.filters.verdict, "No verdict")  # judged entries leave the list
    user.click_row(table, 900)
    user.press(table, Key.Key_F)
    for _ in range(2):
        QTest.sendKeyEvent(QTest.KeyAction.Click, table, Key(ord("۳")), "۳", PLAIN)
        user.settle()
    assert list(saved(cli)) == [900, 901, 902, 903, 904]
    assert view.list.selected_rows().tolist() == [905]
    assert view.filters.shown.text() == "1,795 of 1,800"


def test_a_selection_is_undone_at_once_and_verdicts_show_in_other_tokenizers(user, view, cli):
    table, asked = view.list.view, []
    user.type(view.list.filter, "ing")
    ids = column_of(view.list, "Id")
    user.click_row(table, 0)
    user.press(table, Key.Key_M)
    user.press(table, Key.Key_A, CONTROL)
    user.press(table, Key.Key_T)
    dialog = user.dialog(QInputDialog)
    dialog.setTextValue("<b>-ing</b>")
    dialog.accept()
    user.settle()
    assert saved(cli) == dict.fromkeys(ids, ("<b>-ing</b>", None))
    user.type(view.list.filter, "")
    user.pick(view.filters.verdict, "<b>-ing</b>")
    assert column_of(view.list, "Id") == ids
    user.press(table, Key.Key_A, CONTROL)
    user.session.removal_requested.connect(asked.append)
    user.click(view.bar.remove)
    assert asked == [ids]
    user.entries_by_id()
    user.press(table, Key.Key_Z, CONTROL)
    assert saved(cli) == {ids[0]: ("morpheme", None)} and column_of(view.list, "Id") == []

    user.pick(view.filters.verdict, "All verdicts")
    user.press(table, Key.Key_Z, CONTROL)
    user.click_row(view.list.view, column_of(view.list, "Token").index("▁the"))
    user.press(view.list.view, Key.Key_W)
    user.click_row(user.window.sidebar.runs, 0)
    (the,) = (entry["id"] for entry in cli.json("vocab", "bytes") if entry["token"] == "Ġthe")
    assert shown(view) == {the: ("word", None)}
    user.type(user.window.inspector.text, "in the end")
    line = user.window.inspector.cards[user.session.state.summary.id][0].verdicts
    assert line.isVisible() and "the" in line.text.text() and "word" in line.text.text()
    user.press(view.list.view, Key.Key_Z, CONTROL)
    assert shown(view) == {} and not line.isVisible()


def test_a_note_stays_with_its_entry_however_the_field_is_left(user, view, cli):
    table, note = view.list.view, view.bar.note
    user.click_row(table, 900)
    user.press(table, Key.Key_N)
    assert note.hasFocus()
    away = cli.project.rename(cli.folder / "away")
    user.enter(note, "=1+1 می\u200cرود")
    assert user.banner and note.text() == "=1+1 می\u200cرود"  # unsaved, but not lost
    away.rename(cli.project)
    user.press(note, Key.Key_Return)
    user.type(note, "never mind")
    user.press(note, Key.Key_Escape)
    user.click_row(table, 901)
    user.type(note, "by a click")
    user.click_row(table, 902)
    assert note.text() == "" and user.saved_csv(view.list)[901][-1] == "'=1+1 می\u200cرود"
    user.type(note, "by closing")
    user.window.close()
    notes = enumerate(("=1+1 می\u200cرود", "by a click", "by closing"), 900)
    assert saved(cli) == {k: (None, text) for k, text in notes}


def test_escape_stops_a_long_edit_and_nothing_is_kept(user, view, cli, monkeypatch):
    def slow(db, marks):
        write(db, marks)
        if next(batches) == 2:
            go_on.wait(60)

    write, batches, go_on = verdicts.write_marks, count(), threading.Event()
    monkeypatch.setattr(verdicts, "write_marks", slow)
    monkeypatch.setattr(verdicts, "_BATCH", 180)
    monkeypatch.setattr("workbench.gui.work.tasks._REPORT_SECONDS", -1)
    user.press(view.list.view, Key.Key_A, CONTROL)
    user.press(view.list.view, Key.Key_J, wait=False)
    wait_until(lambda: view.bar.status.text().startswith("20%"))
    user.press(view.list.view, Key.Key_Escape, wait=False)
    go_on.set()
    user.settle()
    assert saved(cli) == {} and not view.bar.undo.isEnabled()


def open_health(user):
    user.go("Health")
    return user.window.health


def test_classes_examples_and_scripts_open_their_entries(user, cli):
    def ids(corpus):
        return [e["id"] for e in cli.json("vocab", "bpe", "--class", "unused", "--corpus", corpus)]

    page, view = open_health(user), user.window.vocabulary
    counts = [each["count"] for each in cli.json("health", "bpe", "--corpus", "latin")["classes"]]
    assert [row.count.text() for row in page.rows.values()] == [
        *(f"{n:,}" for n in counts[:-1]),
        "–",
    ]
    user.click(page.rows["unused"].open)
    assert view.isVisible() and sorted(column_of(view.list, "Id")) == ids("latin")
    user.click_row(user.window.sidebar.corpora, 2)
    assert sorted(column_of(view.list, "Id")) == ids("ko") != ids("latin")
    assert "“ko”" in view.filters.about.text()
    examples = open_health(user).rows["unused"].examples
    assert set() < set(ids_in(examples)) <= set(ids("ko"))
    user.click_spot(examples, examples.drawing.spots[0])
    assert view.list.selected_rows().tolist() == ids_in(examples)[:1]

    user.click_row(user.window.sidebar.runs, 1)
    open_health(user)
    assert page.rows["scaffold"].count.text() == "–" and not page.rows["scaffold"].open.isEnabled()
    row = column_of(page.scripts, "Script").index("Hangul")
    entries = column_of(page.scripts, "Entries")[row]
    user.click_row(page.scripts.view, row)
    assert column_of(view.list, "Script") == ["Hangul"] * entries != []
