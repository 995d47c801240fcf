"""Importing and exporting through the dialogs."""

import csv
import os
from collections import Counter

from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from tests.support.texts import sample_lines
from tests.support.window import CONTROL, Key, column_of, ids_in, names_in
from workbench.gui.dialogs.importing import ImportDialog

BERT_LINES = "[PAD]\n[UNK]\n[CLS]\n[SEP]\nun\n##able\ncafe\n"


def test_a_dropped_file_is_asked_about_and_works_in_every_view(user, cli):
    name = "&amp;mini" if os.name == "nt" else "<b>mini"  # Windows allows no < in a name
    user.drop(cli.write(f"{name}/vocab.txt", BERT_LINES))
    dialog = user.dialog(ImportDialog)
    assert user.add_dialog is None and dialog.name.text() == name
    assert dialog.lowercase.isChecked() and not dialog.split.isVisible()
    user.type(dialog.trial, "Café unable")
    assert ids_in(dialog.figure) == [6, 4, 5]
    user.click(dialog.lowercase)
    assert ids_in(dialog.figure) == [1, 4, 5]
    user.click(dialog.save)

    assert names_in(user.window.sidebar.runs)[-1] == user.session.state.summary.name == name
    user.type(user.window.inspector.text, "Café unable")
    cuts, _ = user.window.inspector.cards[user.session.state.summary.id]
    assert [token.id for token in cuts.tokens] == [1, 4, 5]
    for title in ("Steps", "Pipeline", "Train"):
        user.go(title)
    user.entries_by_id()
    assert user.window.train.run.facts.rows["Template"] == "[CLS] … [SEP]"
    assert column_of(user.window.vocabulary.list, "Token") == BERT_LINES.split()


def test_the_cache_is_listed_and_a_damaged_file_is_explained(user, cli):
    snapshot = cli.folder / "hub" / "models--team--tiny" / "snapshots" / "1"
    snapshot.mkdir(parents=True)
    cli.run("export", "unigram", "--out", snapshot / "tokenizer.json")
    user.press(user.window, Key.Key_I, CONTROL)
    dialog = user.dialog(ImportDialog)
    assert names_in(dialog.cached) == ["team/tiny"] and not dialog.save.isEnabled()

    user.will_choose(cli.write("cut.json", (snapshot / "tokenizer.json").read_text("utf-8")[:900]))
    dialog._choose_file()
    user.settle()
    assert "cut short" in dialog.status.text() and not dialog.save.isEnabled()

    user.click_row(dialog.cached, 0)
    assert dialog.facts.rows["Model"].startswith("Unigram over characters, 1,400 entries")
    user.type(dialog.name, "bpe")
    user.click(dialog.save)
    assert "no other tokenizer" in dialog.status.text()
    user.type(dialog.name, "tiny")
    user.click(dialog.save)
    user.go("Vocabulary")
    user.click_row(user.window.vocabulary.list.view, 900)
    assert "scored as" in user.window.vocabulary.details.story.text()
    user.click_row(user.window.sidebar.corpora, 1)
    theirs = Tokenizer.from_file(str(snapshot / "tokenizer.json"))
    uses = Counter(k for line in sample_lines("fa") for k in theirs.encode(line).ids)
    assert column_of(user.window.vocabulary.list, "Count") == [uses[k] for k in range(1400)]


def test_a_pair_of_files_dropped_on_the_first_screen(user, launch, cli):
    cli.run("export", "bytes", "--format", "gpt2", "--out", cli.folder / "pair")
    newcomer = launch()
    newcomer.will_choose(cli.folder / "new.workbench")
    newcomer.drop(*(cli.folder / "pair").iterdir())
    (dialog,) = newcomer.window.findChildren(ImportDialog)
    newcomer.pick(dialog.split, "As in Qwen")
    assert dialog.facts.rows["Splits"] == "by Qwen's pattern"
    newcomer.click(dialog.save)
    newcomer.go("Vocabulary")
    newcomer.click_row(newcomer.window.vocabulary.list.view, 257)
    assert newcomer.window.vocabulary.details.story.text() == "Merge 1 makes it."


def test_a_format_that_cannot_hold_it_is_disabled_with_the_nearest(user):
    dialog = user.export("tiktoken ranks")
    assert not dialog.export.isEnabled() and not dialog.page.snippet.isVisible()
    assert dialog.page.notes.text() == (
        "It holds only BPE on a base of bytes. "
        "The nearest format that can hold it is tokenizer.json."
    )


def test_the_snippet_loads_what_was_written(user, cli):
    out = cli.folder / "it's کتاب.model"
    dialog, loaded = user.export("SentencePiece .model", out), {}
    exec(dialog.page.snippet.toPlainText(), loaded)
    assert isinstance(loaded["tokenizer"], SentencePieceProcessor)
    for line in sample_lines("fa", "ko"):
        assert loaded["tokenizer"].encode(line) == user.session.state.run.tokenizer.encode(line).ids


def test_each_difference_is_listed(user, cli):
    odd = "e\u0302\u0301\u0323"  # more marks than SentencePiece's table can put in order
    user.add(cli.write("marks.txt", odd))
    page = user.export("SentencePiece .model", cli.folder / "t.model").page
    assert column_of(page.differences, "Line") == [odd]
    assert column_of(page.differences, "Here") != column_of(page.differences, "There")
    user.click_row(page.differences.view, 0)
    assert user.window.inspector.text.text() == odd


def test_nothing_is_replaced_unasked_and_a_failure_is_told(user, cli):
    mine = cli.write("mine.json", "mine")
    assert "never replaced" in user.export(to=mine).page.outcome.text()
    assert not user.questions and mine.read_text() == "mine"
    cli.run("export", "bytes", "--out", out := cli.folder / "earlier.json")
    for user.agrees, size in ((False, 600), (True, 1800)):
        user.export(to=out)
        assert user.questions[-1] == "Replace earlier.json?"
        assert Tokenizer.from_file(str(out)).get_vocab_size() == size
    dialog = user.export(to=cli.folder / "missing" / "tokenizer.json")
    assert "does not exist" in dialog.page.outcome.text() and dialog.export.isEnabled()


def test_tables_and_segmented_text(user, cli):
    user.export("Merges as CSV", cli.folder / "merges.csv")
    with (cli.folder / "merges.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == len(cli.json("merges", "bpe"))
    page = user.export("Segmented corpus").page
    user.pick(page.corpus, "fa")
    page.chance.setValue(0.3)
    user.export("Segmented corpus", cli.folder / "window.txt")
    cli.run("segment", "bpe", "--corpus", "fa", "--dropout", 0.3, "--out", cli.folder / "cli.txt")
    assert (cli.folder / "window.txt").read_bytes() == (cli.folder / "cli.txt").read_bytes()
