"""A name cannot turn the sentence around it round."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextLayout, QTextOption
from PySide6.QtWidgets import QLabel

from tests.support.cli import invoke
from workbench.core.unicode.display import anchored
from workbench.gui.widgets.basics import label

NAMES = ["bad\u202ename", "a\u202bb", "open\u2067", "\u2069\u2067x", "فارسی"]


def reads_forward(text):
    """Whether Qt draws 5, 7, 7 and the word after them from left to right."""
    layout, option = QTextLayout(text), QTextOption()
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    at = text.index("577")
    places = [line.cursorToX(k)[0] for k in (at + 1, at + 2, at + 6, at + 7)]
    return places == sorted(places) and line.cursorToX(text.index("has") + 1)[0] < places[0]


@pytest.mark.parametrize("name", NAMES)
def test_labels_and_drawn_paragraphs_read_forward(qtbot, name):
    sentence = f"“{name}” has 577 tokens."
    qtbot.addWidget(shown := label(sentence))
    assert reads_forward(QLabel.text(shown)) and reads_forward(anchored(sentence))
    assert not reads_forward(f"“{NAMES[0]}” has 577 tokens.")


def test_commands_and_the_report_name_the_control(cli):
    name = NAMES[0]
    cli.add("some plain text\n" * 9, "en")
    cli.run("add", cli.write("ko.txt", "한국어 문장\n" * 9), "--name", name, "--evaluation")
    assert cli.train(name, "--preset", "gpt2", "--size", 300)["name"] == name
    cli.run("report", name, "--out", cli.folder / "r.html")
    said = [
        cli.run("findings", name),
        cli.json("findings", name)[0]["sentence"],
        cli.run("audit", name),
        invoke("train", cli.project, "--name", name, "--size", 300).stderr,
        (cli.folder / "r.html").read_text("utf-8"),
    ]
    assert all("bad[U+202E]name" in text and "\u202e" not in text for text in said)
    ids = cli.run("encode", name, stdin=name)
    assert cli.lines("decode", name, stdin=ids) == [name]
