"""Every method in the window: choosing it, stepping through it, and following a text through it."""

import pytest

from tests.support.texts import sample_lines
from tests.support.window import Key, column_of, ids_in
from workbench.gui.dialogs.typed_list import TypedDialog
from workbench.project.examples import worked_examples

SENTENCE = "The readers  می\u200cخوانم 🦊"


def open_example(user, name):
    (title,) = (example.title for example in worked_examples() if example.name == name)
    next(
        action for action in user.window.menus.worked_examples.actions() if action.text() == title
    ).trigger()
    user.settle()


def cards(user):
    return user.window.inspector.cards[user.session.state.summary.id]


def test_an_example_is_stepped_through_forwards_and_backwards(newcomer):
    open_example(newcomer, "sennrich-separate")
    steps, seen = newcomer.window.steps, []
    assert steps.isVisible() and not steps.back.isEnabled()
    assert "3 pairs share the highest count, 9" in steps.reason.text()
    while steps.forward.isEnabled():
        seen.append([column_of(steps.candidates, side)[0] for side in ("Left", "Right", "Count")])
        newcomer.click(steps.forward)
    merges = ", ".join(" ".join(map(str, merge)) for merge in seen)
    assert merges == "e s 9, es t 9, est </w> 9, l o 7, lo w 7, n e 6"
    assert len(cards(newcomer)[0].tokens) == 2  # low est</w>
    for _ in range(4):
        newcomer.click(steps.back)
    assert steps.headline.text().startswith("Merge 3 of 6")
    assert steps.figure.drawing.texts[:5] == ["l", "o", "w", "</w>", "×5"]
    assert "est" in steps.figure.drawing.texts
    assert len(cards(newcomer)[0].tokens) == 5  # l o w est </w>


def test_stepping_leaves_the_tokenizer_whole_for_export(newcomer):
    open_example(newcomer, "playing")
    assert newcomer.session.state.viewed is newcomer.session.state.run
    assert len(cards(newcomer)[0].tokens) == len("playing")
    newcomer.go("Vocabulary")
    assert len(cards(newcomer)[0].tokens) == len("playing") - 3


def test_every_example_opens(newcomer):
    for example in worked_examples():
        open_example(newcomer, example.name)
        assert newcomer.session.state.summary.name == example.name
        assert newcomer.window.inspector.text.text() == example.inspect
        assert example.about in newcomer.banner
    assert newcomer.window.pipeline.stages.decoded == worked_examples()[-1].inspect


def test_steps_say_why_there_are_none(user):
    user.go("Steps")
    user.click_row(user.window.sidebar.runs, 1)
    assert "Only BPE and WordPiece" in user.window.steps.empty.text.text()
    assert user.window.steps.empty.isVisible()


def test_wordpiece_shows_the_matches_tried_and_the_pipeline_its_losses(user, cli):
    user.train(1500, preset="BERT")
    user.type(user.window.inspector.text, "unreadably")
    told = cli.json("inspect", "wordpiece-1500", "unreadably")
    (tried,) = told["attempts"]
    assert cards(user)[1].figure.drawing.texts == [attempt["token"] for attempt in tried]
    assert ids_in(cards(user)[1].figure) == told["ids"]

    user.go("Pipeline")
    view = user.window.pipeline
    user.type(view.text, SENTENCE)
    assert user.window.inspector.text.text() == SENTENCE
    ids = cli.json("encode", "wordpiece-1500", "--template", stdin=SENTENCE)["ids"]
    assert [k for column in view.stages.columns for k in column.ids] == ids
    assert {"[CLS]", "[UNK]", "[SEP]", *map(str, ids)} <= set(view.figure.drawing.texts)
    assert all(loss in view.losses.text() for loss in ("deleted", "[ZWNJ]", "dropped", "🦊"))
    assert "does not" in view.verdict.text()
    user.click_row(user.window.sidebar.runs, 0)
    assert "exactly" in view.verdict.text() and not view.losses.text()


@pytest.mark.parametrize(
    ("algorithm", "flags"),
    [
        ("Words", "--algorithm word --size 300"),
        ("N-grams", "--algorithm ngram --size 300"),
        ("Characters", "--merges 0"),
        ("Bytes", "--base bytes --merges 0"),
    ],
)
def test_a_baseline_is_an_ordinary_tokenizer(user, cli, algorithm, flags):
    user.go("Train")
    user.enter(user.control("size"), 300)
    user.pick(user.control("algorithm"), algorithm)
    assert user.control("algorithm").currentText() == algorithm
    user.click(user.window.train.start)
    cli.train("same", "--hold-out", *flags.split())
    assert user.session.state.run.tokenizer.vocabulary.tokens == [
        e["token"] for e in cli.json("vocab", "same")
    ]
    user.type(user.window.inspector.text, " library")
    assert ids_in(cards(user)[0].chips) == cli.json("inspect", "same", " library")["ids"]
    assert cards(user)[1].notice.text()
    user.go("Vocabulary")
    user.click_row(user.window.vocabulary.list.view, 5)
    assert user.window.vocabulary.details.story.text().startswith("It ")


def test_the_folded_settings_reach_the_run(user):
    user.go("Train")
    user.click(user.window.train.more)
    for name, text in (("score", "Likelihood"), ("ties", "Least"), ("word_counts", "Logarithmic")):
        user.pick(user.control(name), text)
    user.type(user.control("protected"), '"old library" river')
    user.type(user.control("start_token"), "<go>")
    user.enter(user.control("min_gain"), 30)
    old, new = user.control("replacements").rows[0]
    user.type(old, r"\u200c")
    user.type(new, "-")
    user.click(user.window.train.start)
    run = user.session.state.run
    assert (run.settings.score, run.settings.ties, run.settings.word_counts) == (
        "likelihood",
        "least",
        "log",
    )
    assert run.history.steps["score"].min() >= 30 and "no merge gains" in run.notes[-1]
    encoding = run.tokenizer.encode("old library a\u200cb", template=True)
    assert encoding.tokens[:2] == ["<go>", "old library"] and "-" in encoding.tokens


def test_what_makes_no_sense_cannot_be_picked(user):
    user.go("Train")
    user.click(user.window.train.more)
    user.pick(user.control("algorithm"), "WordPiece")
    assert user.control("boundary").currentData() == "continuation"
    assert not user.control("byte_fallback").isEnabled()
    user.pick(user.control("algorithm"), "Words")
    base = user.control("base")
    assert not base.model().item(base.findData("bytes")).isEnabled()
    assert not user.control("ties").isVisible() and not user.control("ngram").isVisible()


def test_the_preview_counts_what_a_normalizer_changes(user):
    user.go("Train")
    user.click(user.window.train.more)
    user.click(user.window.train.page.preview)
    preview = user.window.train.preview
    user.pick(preview.corpus, "fa")
    user.click_row(
        preview.normalizers.view,
        column_of(preview.normalizers, "Normalizer").index("BERT cleaning"),
    )
    assert column_of(preview.changes, "From") == ["\u200c"]
    assert column_of(preview.changes, "Count") == ["".join(sample_lines("fa")).count("\u200c")]


def test_the_threshold_undoes_what_is_rare_in_a_corpus(user, cli):
    user.type(user.window.inspector.text, "library")
    reasons = cards(user)[1]
    user.click_tab(reasons.tabs, "Threshold")
    user.enter(reasons.least, 2)
    for corpus in ("latin", "ko"):
        user.pick(reasons.corpus, corpus)
        told = cli.json("inspect", "bpe", "library", "--threshold", 2, corpus)
        assert ids_in(reasons.figure) == told["ids"]
    assert told["tokens"] == list("▁library")


def test_a_vocabulary_is_typed_tried_and_saved(user, cli):
    dialog = TypedDialog(user.window, user.session)
    dialog.show()
    user.pick(dialog.kind, "Merges, applied in order")
    user.type(dialog.list, "b c")
    user.press(dialog.list, Key.Key_Return)
    dialog.list.insertPlainText("ab c")
    user.settle()
    assert "Line 2" in dialog.status.text() and not dialog.save.isEnabled()
    dialog.list.setPlainText("b c\na b\nab c")
    user.type(dialog.trial, "abc")
    assert {"a", "bc"} <= set(dialog.figure.drawing.texts)
    user.click(dialog.save)
    assert user.session.state.summary.name == "by-hand"
    assert cli.tokens("by-hand", "abc") == ["a", "bc"]
    user.go("Train")
    assert column_of(user.window.train.run.steps, "Result") == ["bc", "ab", "abc"]
