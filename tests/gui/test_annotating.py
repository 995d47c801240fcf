"""The Annotate page, from nothing to a guided tokenizer, by the keyboard."""

import pytest
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

from tests.support.window import PLAIN, Key

STEMS = [a + b + c + "ak" for a in "bkst" for b in "aou" for c in "mnp"]
ENDINGS = [(), ("lar",), ("dan",), ("lar", "dan")]
GOLD = {"".join((stem, *end)): [stem, *end] for stem in STEMS for end in ENDINGS}
NAME = "tr analyses"


@pytest.fixture
def page(user, cli):
    user.add(cli.write("tr.txt", "\n".join(GOLD) + "\n"))
    user.go("Annotate")
    return user.window.annotate


def type_keys(editor, text):
    for character in text:
        QApplication.sendEvent(editor, QKeyEvent(QKeyEvent.Type.KeyPress, 0, PLAIN, character))


def answer(user, page, wait=True):
    """Stems have five letters, and endings three. The digits are those of a Persian keyboard."""
    word = page.editor.word
    type_keys(page.editor, "۰۵۸"[: len(GOLD[word])])
    user.press(page.editor, Key.Key_Return, wait=wait)
    return word


def saved(cli, name=NAME):
    return {row["word"]: row["morphemes"] for row in cli.json("analyses", name)}


def test_from_nothing_to_a_guided_run(user, cli, page):
    assert "Morfessor" in page.about.text() and not page.train.isEnabled()
    words = [answer(user, page, wait=count % 10 == 9) for count in range(40)]
    assert saved(cli) == {word: GOLD[word] for word in words} and len(set(words)) == 40
    assert page.status.text() == "40 words" and page.curve.isVisible()
    assert (
        page.work.curve[-1].boundary_f1
        == cli.json("suggest", "--corpus", "tr", "--curve")[-1]["boundary_f1"]
    )
    for _ in range(3):
        word = page.editor.word
        assert "sure" in page.about.text()
        user.press(page.editor, Key.Key_Return)
        assert saved(cli)[word] == GOLD[word]

    user.click(page.train)
    assert f"Guided by {NAME}." in user.window.train.hint.text()
    user.click(user.window.train.more)
    user.type(user.window.train.page.guide.affixes, "-ci")
    user.click(user.window.train.start)
    assert user.session.state.run.guide.name == f"{NAME} + typed affixes"


def test_every_place_has_a_key(user, page):
    page.editor.show_word("anlaşılmazlıklardan", [1, 4])
    type_keys(page.editor, "1aDz")
    user.press(page.editor, Key.Key_Right)
    user.press(page.editor, Key.Key_Space)
    assert page.editor.cuts == {4, 10, 13, 14}


def test_skipping_going_back_and_renaming(user, cli, page):
    first, second = answer(user, page), page.editor.word
    user.press(page.editor, Key.Key_Down)
    third = answer(user, page)
    assert list(saved(cli)) == [first, third]
    user.press(page.editor, Key.Key_Backspace)
    assert (page.editor.word, list(saved(cli))) == (third, [first])
    assert len(page.editor.cuts) == len(GOLD[third]) - 1
    user.press(page.editor, Key.Key_Backspace)
    assert (page.editor.word, list(saved(cli))) == (second, [first])

    user.session.rename(user.session.state.project.gold_sets, page.gold.chosen.id, "mine")
    user.settle()
    assert {first, answer(user, page)} == set(saved(cli, "mine"))
    assert [each["name"] for each in cli.json("list")["gold"]] == ["mine"]
