"""The Vocabulary and Corpus views, and the table and the plot that they share."""

import csv
import io
from collections import Counter
from xml.etree import ElementTree

import pytest
import regex
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QImage, QMouseEvent
from PySide6.QtWidgets import QApplication

from tests.support.texts import sample_lines
from tests.support.window import CONTROL, PLAIN, Key, column_of, wait_until
from workbench.gui.shell.style import use_theme
from workbench.gui.widgets.saving import ChartDialog
from workbench.render.themes import DARK, LIGHT, theme


@pytest.fixture
def view(user):
    user.entries_by_id()
    return user.window.vocabulary


@pytest.fixture
def entries(user, cli):
    return cli.json("vocab", "bpe")


def test_search_by_substring_and_regex(user, view, entries):
    tokens = [entry["token"] for entry in entries]
    user.type(view.list.filter, "ing")
    assert column_of(view.list, "Token") == [token for token in tokens if "ing" in token] != []
    user.type(view.list.filter, r"^▁\p{Hangul}{2}$")
    assert view.list.notice.text() == "Nothing matches."
    user.click(view.as_regex)
    wanted = [token for token in tokens if regex.fullmatch(r"▁\p{Hangul}{2}", token)]
    assert column_of(view.list, "Token") == wanted != []
    user.type(view.list.filter, "(un")
    assert "not a valid regular expression" in view.list.notice.text()
    user.type(view.list.filter, "")
    assert view.list.model.rowCount() == len(tokens) and not view.list.notice.isVisible()


def test_filters_and_sorting_combine(user, view, entries):
    user.pick(view.kind, "Special")
    assert column_of(view.list, "Token") == ["<unk>", "<s>", "</s>"]
    user.pick(view.kind, "Learned")
    user.pick(view.script, "Hangul")
    user.click_heading(view.list, "Token")
    tokens = column_of(view.list, "Token")
    assert tokens == sorted(tokens) != []
    assert all(len(token) > 1 and regex.search(r"\p{Hangul}", token) for token in tokens)
    for _ in range(2):
        user.click_heading(view.list, "Count")
    counts = [entry["count"] for entry in entries if entry["token"] in tokens]
    assert column_of(view.list, "Count") == sorted(counts, reverse=True)


def test_csv_holds_what_is_shown_and_no_formula(user, view, entries):
    heading, *rows = user.saved_csv(view.list)
    assert heading[:3] == ["Id", "Token", "Count"]
    assert [row[1].removeprefix("'") for row in rows[259:]] == [e["token"] for e in entries[259:]]
    user.go("Corpus")
    user.click(user.window.corpus.parted)
    user.type(user.window.corpus.words.filter, "=1")
    assert [row[1:3] for row in user.saved_csv(user.window.corpus.words)[1:]] == [["'=1+1", "9"]]
    assert rows[1][1] == view.list.model.index(1, 1).data() == "<s>"


def test_copied_rows_keep_their_cells(user, view):
    def copied():
        user.press(view.list.view, Key.Key_C, CONTROL)
        return list(csv.reader(io.StringIO(QGuiApplication.clipboard().text()), "excel-tab"))

    user.click_row(view.list.view, 1)
    assert [row[:2] for row in copied()] == [["1", "<s>"]]
    user.press(view.list.view, Key.Key_A, CONTROL)
    tokens = column_of(view.list, "Token")
    assert {"\t", '"'} <= set(tokens)
    assert [row[1] for row in copied()] == tokens


def test_an_entry_shows_its_merges_words_and_lines(user, view, entries, cli):
    (entry,) = (entry for entry in entries if entry["token"] == "▁the")
    rank = [merge["token"] for merge in cli.json("merges", "bpe")].index("▁the") + 1
    user.click_row(view.list.view, entry["id"])
    details = view.details
    assert details.story.text().startswith(f"Merge {rank} made it")
    assert column_of(details.words, "Word")[0] == "▁the"
    assert sum(column_of(details.words, "Count")) == len(details.lines.hits) == entry["count"]
    assert {hit.match.strip() for hit in details.lines.hits} == {"the"}
    part = details.figure.drawing.spots[0]
    user.click_spot(details.figure, part)
    assert view.list.view.currentIndex().row() == part.target != entry["id"]


@pytest.mark.parametrize("row", [0, 1], ids=["bytes", "unigram"])
def test_every_kind_of_entry_has_a_story(user, view, row):
    user.click_row(user.window.sidebar.runs, row)
    for token_id in (0, 2, 200, 300, user.session.state.run.size - 1):
        user.click_row(view.list.view, token_id)
        assert view.details.figure.drawing.spots
        assert view.details.words.notice.text() != "Looking…"
    assert view.details.lines.hits


def test_a_chip_opens_its_entry_whatever_was_searched_before(user, view):
    user.press(user.window.sidebar.runs, Key.Key_Space)
    user.click_row(user.window.sidebar.runs, 1)
    user.type(view.list.filter, "ing")
    user.type(user.window.inspector.text, "the library")
    _, (cuts, _) = user.window.inspector.cards.values()
    chip = cuts.chips.drawing.spots[0]
    user.click_spot(cuts.chips, chip)
    assert user.session.state.summary.name == "bpe"
    assert view.list.view.currentIndex().row() == chip.target
    assert user.window.inspector.text.text() == "the library"


@pytest.mark.parametrize(
    ("row", "query", "order"),
    [(1, "کتاب", ["After", "Match", "Before"]), (2, "책", ["Before", "Match", "After"])],
)
def test_the_concordance_finds_every_use_in_reading_order(user, row, query, order):
    corpus = user.window.corpus
    user.go("Corpus")
    user.click_row(user.window.sidebar.corpora, row)
    user.type(corpus.query, query)
    lines = enumerate(sample_lines(user.session.state.corpus.name), 1)
    wanted = [number for number, line in lines for _ in range(line.count(query))]
    assert column_of(corpus.lines, "Line") == wanted != []
    assert [column.title for column in corpus.lines.data.columns[1:]] == order
    user.click_row(corpus.lines.view, 0)
    assert query in user.window.inspector.text.text()


def test_a_word_opens_its_lines(user):
    corpus = user.window.corpus
    user.go("Corpus")
    user.click_row(user.window.sidebar.corpora, 2)
    user.click(corpus.parted)
    counts = Counter(" ".join(sample_lines("ko")).split())
    words = column_of(corpus.words, "Word")
    assert dict(zip(words, column_of(corpus.words, "Count"), strict=True)) == counts
    user.click_row(corpus.words.view, 0)
    assert corpus.query.text() == user.window.inspector.text.text() == words[0]
    assert len(corpus.lines.hits) >= counts[words[0]]


def test_find_in_corpus_finds_a_part_of_a_word_after_a_whole_one(user):
    window = user.window
    user.go("Corpus")
    user.click_row(window.corpus.words.view, 0)
    user.type(window.inspector.text, "ing")
    user.click(window.inspector.find_word)
    assert window.corpus.lines.hits


def test_a_plot_reads_out_and_opens_the_point_under_the_pointer(user, view, entries):
    plot, commonest = view.ranks, max(entries, key=lambda entry: entry["count"])
    at = plot.canvas.getViewBox().mapViewToScene(QPointF(*plot.points[:, 0]))
    at, nothing = plot.canvas.mapFromScene(at), Qt.MouseButton.NoButton
    move = QMouseEvent(
        QMouseEvent.Type.MouseMove, QPointF(at), QPointF(at), nothing, nothing, PLAIN
    )
    QApplication.sendEvent(plot.canvas.viewport(), move)
    wait_until(plot.readout.isVisible)
    assert plot.readout.toPlainText() == f"Rank 1: {commonest['token']} ({commonest['count']:,})"
    user.click(plot.canvas.viewport(), at)
    assert view.list.view.currentIndex().row() == commonest["id"]


def test_a_plot_saves_as_png_svg_and_pdf(user):
    user.go("Vocabulary")
    for suffix in ("png", "svg", "pdf"):
        user.click(user.window.vocabulary.ranks.saver)
        user.will_choose(user.folder / f"plot.{suffix}")
        user.click(getattr(user.dialog(ChartDialog), suffix))
    image = QImage(user.folder / "plot.png")
    down_the_middle = {image.pixel(image.width() // 2, y) for y in range(image.height())}
    assert QColor(theme().accent).rgb() in down_the_middle
    assert "Occurrences" in "".join(
        ElementTree.parse(user.folder / "plot.svg").getroot().itertext()
    )
    pdf = (user.folder / "plot.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Font" in pdf and pdf.rstrip().endswith(b"%%EOF")


def test_a_plot_follows_the_colour_scheme(user, application):
    plot = user.window.train.run.upper_plot
    try:
        use_theme(application, DARK)
        user.settle()
        assert plot.canvas.backgroundBrush().color() == QColor(DARK.panel)
    finally:
        use_theme(application, LIGHT)
