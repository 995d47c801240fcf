"""The Morphology page, corrections and guided training in the window, against the command line."""

import threading
from unicodedata import normalize

import pytest
from PySide6.QtWidgets import QInputDialog

from tests.support.window import CONTROL, Key, column_of, wait_until
from workbench.analysis.morphology import evaluation
from workbench.analysis.morphology.tables import FIGURES
from workbench.editing.request import EditRequest
from workbench.gui.views.morphology import scoring
from workbench.gui.views.morphology.gold_sets import GoldDialog

WORDS = [
    "read|ing",
    "read|s",
    "librar|y",
    "th|e",
    "an|d",
    "book|s",
    "کتاب\u200c|ها",
    "학교|에",
    "=|1",
]
TABLE = "".join(f"{word.replace('|', '')}\t{word.replace('|', '~')}\n" for word in WORDS)
TABLE += "tries\ttry~s\n"


def open_page(user):
    user.go("Morphology")
    return user.window.morphology


@pytest.fixture
def page(user, cli):
    """With the gold set `words`, dropped on it."""
    page = open_page(user)
    assert page.empty.isVisible()
    user.drop(cli.write("words.tsv", TABLE), onto=page)
    dialog = user.dialog(GoldDialog)
    user.type(dialog.separator, "~")
    wait_until(dialog.add.isEnabled)
    user.click(dialog.add)
    return page


def figures_of(told):
    kinds, shares = ("boundaries", "morphemes"), ("precision", "recall", "f1")
    return pytest.approx([100 * told[kind][share] for kind in kinds for share in shares])


def shown_scores(user, page):
    heading, *rows = user.saved_csv(page.scores)
    assert heading == ["Tokenizer", *FIGURES, "Tokens per word"]
    return {name: list(map(float, figures)) for name, *figures, _ in rows}


def click_place(user, editor, at):
    user.click_spot(editor, next(spot for spot in editor.drawing.spots if spot.target == at))


def wedges(user):
    cuts, _ = user.window.inspector.cards[user.session.state.summary.id]
    spots = cuts.segmented.drawing.spots
    return sorted(spot.target - cuts.shift for spot in spots if spot.tip == "A gold boundary")


def test_scores_words_and_blame_agree_with_the_command_line(user, cli, page):
    user.session.state.tick(user.session.state.contents.tokenizers[0].id, True)
    user.settle()
    other, told = (
        cli.json(
            "morphology",
            name,
            "--gold",
            "words",
            "--top",
            99,
            "--corpus",
            user.session.state.corpus.name,
        )
        for name in ("bytes", "bpe")
    )
    assert shown_scores(user, page) == {
        "bytes": figures_of(other),
        "bpe": figures_of(told),
        "Morfessor": figures_of(told["morfessor"]),
        "cut everywhere": figures_of(told["baseline"]),
    }
    assert f"{told['tokens_per_word']:.2f} tokens per word" in page.verdict.text()
    assert "leave out 1 of 10 rows" in page.about.text()
    assert column_of(page.rows, "Left out") == [""] * 9 + ["underlying forms"]

    user.click_row(page.scores.view, 1)
    words, blame = page.errors.words, page.errors.blame
    worst = [row["word"] for row in told["worst"]]
    assert words.isVisible() and column_of(words, "Word") == worst
    assert column_of(words, "Ours") == ["|".join(row["pieces"]) for row in told["worst"]]
    assert column_of(blame, "Missed") == [row["missed"] for row in told["blame"]]
    user.click_row(words.view, 1)
    assert user.window.inspector.text.text() == worst[1]
    user.click_row(blame.view, 0)
    assert sorted(column_of(words, "Word")) == sorted(told["blame"][0]["words"])
    user.click(page.errors.everything)
    assert column_of(words, "Word") == worst

    asked = []
    user.session.removal_requested.connect(asked.append)
    user.click_row(blame.view, 1)
    user.click(page.errors.remove)
    assert asked == [[told["blame"][1]["id"]]]


def test_a_gold_set_is_refused_renamed_exported_and_removed(user, cli, page):
    user.will_choose(cli.write("words.txt", "only words\nand no morphemes\n"))
    user.click(page.bar.add)
    dialog = user.dialog(GoldDialog)
    assert "line 1" in dialog.rows.notice.text() and not dialog.add.isEnabled()
    user.press(dialog, Key.Key_Escape)

    page.bar.offers["Rename…"].trigger()
    user.dialog(QInputDialog).setTextValue("<b>mine")
    user.dialog(QInputDialog).accept()
    user.settle()
    assert page.bar.chooser.currentText() == "<b>mine" and len(page.lines) == 3
    user.will_choose(cli.folder / "out.tsv")
    page.bar.offers["Export…"].trigger()
    user.settle()
    assert (cli.folder / "out.tsv").read_text("utf-8") == TABLE.replace("~", " @@")
    page.bar.offers["Remove…"].trigger()
    user.settle()
    assert page.empty.isVisible() and cli.json("list")["gold"] == []


def test_scoring_stops_and_goes_on(user, page, monkeypatch):
    audit, released = evaluation.audit_morphology, threading.Event()
    monkeypatch.setattr(scoring, "audit_morphology", lambda *a: released.wait(60) and audit(*a))
    user.session.state.tick(user.session.state.contents.tokenizers[0].id, True)
    wait_until(page.stop.isVisible)
    user.click(page.stop, wait=False)
    released.set()
    user.settle()
    assert (page.status.text(), len(page.lines)) == ("Stopped.", 3)
    user.click(page.again)
    assert [line.name for line in page.lines] == ["bytes", "bpe", "Morfessor", "cut everywhere"]


def test_the_inspector_points_at_gold_boundaries(user, page):
    inspector = user.window.inspector
    user.click_row(user.window.sidebar.runs, 0)  # it puts a space before the text
    inspector.text.setText("🦊 Reading «books», tries " + normalize("NFD", "학교에"))
    user.settle()
    assert wedges(user) == [6, 15, 30]
    inspector.text.setText("tries")
    user.settle()
    assert wedges(user) == []
    assert inspector.morphemes.analyses.drawing.texts == ["try", "s", "words"]
    inspector.text.setText("reading")
    user.settle()
    assert inspector.morphemes.editor.cuts == {4}
    click_place(user, inspector.morphemes.editor, 2)
    assert wedges(user) == [2, 4]
    user.click(inspector.morphemes.undo)
    assert wedges(user) == [4]


def test_corrections_by_mouse_and_keys_are_scored_at_once(user, cli):
    def saved():
        return ["|".join(row["morphemes"]) for row in cli.json("analyses", "corrections")]

    page, text, card = open_page(user), user.window.inspector.text, user.window.inspector.morphemes
    user.type(text, "so unkindness")
    for at in (2, 5, 6, 5):
        click_place(user, card.editor, at)
    assert saved() == ["un|kind|ness"]

    user.type(text, "کتابم")
    user.press(text, Key.Key_K, CONTROL)
    assert card.editor.hasFocus()
    for key in [Key.Key_Left] * 3 + [Key.Key_Space]:  # onward, in Persian
        user.press(card.editor, key)
    user.type(text, "私は食べたよ")
    text.setSelection(2, 3)
    user.settle()
    click_place(user, card.editor, 2)
    assert wedges(user) == [4]
    user.type(text, "the")
    user.click(card.keep)
    assert saved() == ["un|kind|ness", "کتاب|م", "食べ|た", "the"]
    told = cli.json("morphology", "bpe", "--gold", "corrections")
    assert shown_scores(user, page)["bpe"] == figures_of(told)
    user.press(card.editor, Key.Key_Delete)
    assert len(saved()) == 3 == len(column_of(page.rows, "Word"))


def test_guided_training_is_marked_and_can_be_repeated(user, cli, page):
    def merges(name):
        return [(row["left"], row["right"]) for row in cli.json("merges", name)]

    train = user.window.train
    user.go("Train")
    user.click(train.more)
    user.click(train.page.guide.boxes["words"])
    assert "Guided by words" in train.hint.text()
    user.train(1300)
    name = user.session.state.summary.name
    cli.train("same", "--like", name, "--guide", "words")
    cli.train("free", "--like", name, "--no-guide")
    assert merges(name) == merges("same") != merges("free")

    open_page(user)
    assert f"{name} (guided)" in column_of(page.scores, "Tokenizer")
    assert "guided by all of these words" in page.warnings.text()
    page.bar.offers["Remove…"].trigger()
    user.settle()
    user.go("Train")
    assert "Guided" not in train.hint.text()
    train.run.reuse_requested.emit()
    user.settle()
    user.click(train.start)
    assert user.session.state.summary.name != name and merges(
        user.session.state.summary.name
    ) == merges(name)


def test_buttons_lead_to_the_edits(user, page):
    asked, card = [], user.window.inspector.morphemes
    user.session.edit_requested.connect(asked.append)
    user.click(page.knock_out)
    user.type(user.window.inspector.text, "unkindness")
    assert not card.my_way.isEnabled()
    for at in (2, 6):
        click_place(user, card.editor, at)
    user.click(card.my_way)
    assert asked == [EditRequest(knock_out_against=("words",)), EditRequest(cuts=("un|kind|ness",))]
