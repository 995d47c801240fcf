"""The Mend view, and how the window describes an edit."""

import threading

import pytest

from tests.support.window import Key, column_of, wait_until
from workbench.editing.request import EditRequest
from workbench.gui.dialogs.export import ExportDialog
from workbench.project.project import Project


@pytest.fixture
def mend(user):
    user.go("Mend")
    return user.window.mend


def select(user, name):
    user.session.state.select_run(
        next(r for r in user.session.state.contents.tokenizers if r.name == name)
    )
    user.settle()


def figures(table):
    titles = ("Text", "Measure", "Before", "After")
    rows = zip(*(column_of(table, title) for title in titles), strict=True)
    return {(text, measure): (before, after) for text, measure, before, after in rows}


def test_suggestions_are_previewed_turned_down_and_saved(user, mend, cli):
    select(user, "bytes")
    user.pick(mend.suggest.corpus, "fa")
    assert not mend.save.isEnabled()
    user.enter(mend.suggest.budget, 40)
    entries, options = mend.results.entries, ("--corpus", "fa", "--add", 40, "--preview")
    expected = cli.json("extend", "bytes", *options)
    assert column_of(entries, "Saves") == [each["tokens"] for each in expected["added"]]
    assert figures(mend.results.effects) == {
        (each["corpus"], "tokens"): tuple(each["tokens"].values())
        for each in expected["preview"]["corpora"]
    }
    assert mend.results.words.title.text().endswith("words of fa")
    assert "need trained embeddings" in mend.notes.text()

    assert mend.results.entries.isVisible()
    best = expected["added"][0]["token"]
    user.click_row(entries.view, 0)
    user.press(entries.view, Key.Key_Delete)
    previewed = mend.preview.run.tokenizer.vocabulary.tokens
    assert best not in previewed and len(previewed) == 640

    user.click(mend.save)
    assert user.session.state.summary.name == "bytes-fa" and not mend.save.isEnabled()
    user.click(mend.export)
    assert "bytes-fa" in user.dialog(ExportDialog).windowTitle()
    user.dialog(ExportDialog).reject()
    assert [entry["token"] for entry in cli.json("vocab", "bytes-fa")] == previewed
    assert not mend.take_back.isVisible()

    user.go("Train")
    run = user.window.train.run
    assert run.facts.rows["Parent"] == "bytes"
    assert run.facts.rows["Changes"].startswith("added 40 entries")
    assert column_of(run.steps, "Id") == list(range(600, 640)) and not run.slider.isVisible()
    user.session.entry_requested.emit(639)
    user.settle()
    assert user.window.vocabulary.details.story.text() == "It was added as a suggested repair."
    user.go("Train")
    user.click(run.to_parent)
    assert user.session.state.summary.name == "bytes" and run.slider.isVisible()


def test_only_what_the_controls_ask_for_can_be_saved(user, mend, cli, monkeypatch):
    check_that_a_stopped_or_late_preview_is_not_shown(user, mend, monkeypatch)
    user.click_tab(mend.tabs, "Characters")
    user.click(mend.characters.from_corpus)
    user.enter(mend.characters.characters, "ж")
    assert column_of(mend.results.entries, "Entry") == ["ж"]
    user.click_tab(mend.tabs, "Undo a merge")
    last = cli.json("merges", "bpe")[-1]
    user.enter(mend.knock_out.left, last["left"])
    assert mend.waiting.text.text() == "A merge has two parts. Type both."
    user.enter(mend.knock_out.right, last["right"])
    assert column_of(mend.results.entries, "Entry") == [last["token"]]
    select(user, "unigram")
    assert mend.page is not mend.knock_out

    select(user, "bpe")
    user.click_tab(mend.tabs, "Add")
    user.type(mend.add.entries, "")
    user.click(mend.add.mark)
    mend.add.entries.insert("zebra")
    user.click(mend.start)
    assert "▁zebra" in column_of(mend.results.entries, "Entry") and mend.save.isEnabled()
    user.type(mend.add.entries, "▁yak")
    assert not mend.save.isEnabled() and "out of date" in mend.summary.text()
    user.press(mend.add.entries, Key.Key_Return)
    user.enter(mend.name, "unigram")
    assert "already" in user.banner and mend.save.isEnabled()
    corpora = user.session.state.project.corpora
    user.session.edit(corpora.remove, corpora["ko"].id)
    user.settle()
    assert not mend.save.isEnabled()
    user.click(mend.start)
    user.enter(mend.name, "<b>yak</b>")
    assert cli.tokens("<b>yak</b>", "a yak")[-1] == "▁yak"


def test_removing_and_pruning_show_their_harm(user, cli):
    ids = user.session.state.run.tokenizer.vocabulary.ids
    user.session.removal_requested.emit([ids["<s>"], ids["▁d"]])
    user.settle()
    mend = user.window.mend
    assert mend.isVisible() and "“<s>” cannot be removed" in mend.waiting.text.text()
    user.click(mend.keep_needed)
    expected = cli.json("edit", "bpe", "--remove", "▁d", "--with-dependents", "--preview")
    assert len(expected["removed"]) > 1
    assert column_of(mend.results.entries, "Id") == [each["id"] for each in expected["removed"]]
    assert column_of(mend.results.effects, "Remark")[0].startswith("harm")
    assert "It harms “latin”" in mend.summary.text()

    user.click_row(mend.results.words.view, 0)
    word = expected["preview"]["corpora"][0]["words"][0]
    assert user.window.inspector.text.text() == word["word"].strip("▁ ")
    assert user.saved_csv(mend.results.words)[1][:2] == [
        " ".join(word[side]) for side in ("before", "after")
    ]

    user.click(mend.renumber)
    assert "must be reordered" in mend.notes.text()
    select(user, "unigram")  # whose ids mean other entries
    assert not mend.remove.ids and not mend.save.isEnabled()

    select(user, "bpe")
    user.click_tab(mend.tabs, "Prune")
    for action in mend.prune.corpora.choices.actions():
        action.setChecked(action.text() != "ko")
    user.click(mend.start)
    before, after = figures(mend.results.effects)["ko", "tokens"]
    assert after > before and column_of(mend.results.effects, "Text")[0] == "ko"
    kept = column_of(mend.results.entries, "Id")[-1]
    user.click_row(mend.results.entries.view, mend.results.entries.data.rows - 1)
    user.click(mend.results.leave)
    assert kept not in column_of(mend.results.entries, "Id")
    user.click(mend.take_back)
    assert kept in column_of(mend.results.entries, "Id")


def test_a_proposed_edit_is_filled_in_and_previewed(user, mend, cli):
    def propose(**asked):
        user.session.edit_requested.emit(EditRequest(**asked))
        user.settle()
        assert mend.save.isEnabled(), mend.waiting.text.text()
        return mend.preview.run.tokenizer

    user.go("Train")
    user.session.state.select_run(user.session.state.project.tokenizers["bytes"])
    propose(learn_from=("fa", "ko"), balance="equal")
    expected = cli.json(
        "extend", "bytes", "--corpus", "fa", "--corpus", "ko", "--balance", "equal", "--preview"
    )
    assert mend.results.curve.isVisible() and mend.suggest.balance.currentText() == "Equal shares"
    assert mend.preview.run.size == expected["size"] == 600 + expected["curve"]["knee"]
    mend.results.curve.point_clicked.emit(4)
    user.settle()
    assert mend.preview.run.size == 600 + expected["curve"]["points"][4]["entries"]
    assert mend.results.curve.isVisible()
    user.click(mend.suggest.keep_size)
    mend.suggest.spared.choose(["fa"])
    user.click(mend.start)
    assert mend.preview.run.size == 600

    assert propose(cuts=("ze|bra",)).encode("a zebra").tokens[1:] == ["Ġze", "bra"]
    assert mend.page is mend.cut and mend.summary.text().startswith("It cuts “ze|bra” as asked.")
    assert not mend.results.curve.isVisible()
    both = propose(add=(" yak",), characters="ж")
    assert mend.add.entries.text() == "▁yak" and len(both.encode(" yak ж").ids) <= 3
    user.click(mend.besides)
    assert len(mend.preview.run.tokenizer.encode("ж").ids) == 2


def check_that_a_stopped_or_late_preview_is_not_shown(user, mend, monkeypatch):
    go_on, preview = threading.Event(), Project.preview_edit

    def held(*arguments):
        go_on.wait()
        return preview(*arguments)

    monkeypatch.setattr(Project, "preview_edit", held)
    for interrupt, heading in (
        (lambda: user.click(user.window.work.stop, wait=False), "Stopped"),
        (lambda: mend.suggest.budget.setValue(7), "Extend it for a language"),
    ):
        go_on.clear()
        user.click(mend.start, wait=False)
        wait_until(user.window.work.stop.isVisible)
        try:
            interrupt()
        finally:
            go_on.set()
        user.settle()
        assert mend.waiting.heading.text() == heading and not mend.save.isEnabled()
