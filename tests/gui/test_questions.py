"""The dialogs ask where the command line refuses."""

from base64 import b64encode

from tests.support.window import ids_in
from workbench.gui.dialogs.importing import ImportDialog


def test_unknown_ranks_wait_for_their_split(user, cli):
    entries = [*(bytes([byte]) for byte in range(256)), b"12"]
    lines = (b"%b %d\n" % (b64encode(entry), rank) for rank, entry in enumerate(entries))
    user.drop(cli.write("t.tiktoken", b"".join(lines)))
    dialog = user.dialog(ImportDialog)
    assert "Which split" in dialog.status.text() and not dialog.save.isEnabled()
    assert dialog.split.isVisible() and dialog.split.currentIndex() == -1
    user.pick(dialog.split, "As in Qwen")
    user.type(dialog.specials, "<end>=300")
    user.type(dialog.trial, "12<end>")
    assert ids_in(dialog.figure) == [49, 50, 300] and dialog.save.isEnabled()


def test_a_vocabulary_with_marks_waits_for_its_casing(user, cli):
    user.drop(cli.write("korean/vocab.txt", "[UNK]\n한국\n"))
    dialog = user.dialog(ImportDialog)
    assert "uncased?" in dialog.status.text() and not dialog.save.isEnabled()
    for expected in ([0], [1]):
        user.click(dialog.lowercase)
        user.type(dialog.trial, "한국")
        assert ids_in(dialog.figure) == expected


def test_a_mismatch_is_written_only_on_insisting(user, cli):
    user.add(cli.write("marks.txt", "e\u0302\u0301\u0323"))
    dialog = user.export("SentencePiece .model", out := cli.folder / "t.model")
    assert "Nothing was written" in dialog.page.outcome.text() and not out.exists()
    user.click(dialog.insist)
    assert out.exists() and not dialog.insist.isVisible()
