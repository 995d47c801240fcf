"""Adding, renaming, removing and reopening, and mistakes that must change nothing."""

import pytest

from tests.support.window import Key, column_of, names_in


def listed(cli, kind):
    return [item["name"] for item in cli.json("list")[kind]]


def test_files_dropped_on_the_welcome_page_start_a_project(newcomer, cli):
    newcomer.will_choose(cli.project)
    newcomer.add(cli.write("words.txt", "one two two"))
    assert listed(cli, "corpora") == ["words"]
    assert column_of(newcomer.window.corpus.words, "Word") == ["two", "one"]


def test_a_dropped_project_opens(newcomer, prepared, cli):
    newcomer.drop(cli.write("copy.workbench", prepared.read_bytes()))
    assert newcomer.window.windowTitle().startswith("copy")
    assert newcomer.session.state.viewed.size == 1800


def test_a_dropped_folder_is_one_corpus_and_says_what_it_left_out(user, cli):
    for name in ("a.txt", "deeper/b.txt", "picture.png"):
        cli.write(f"texts/{name}", "a line\n")
    user.add(cli.folder / "texts")
    assert (user.session.state.corpus.name, user.session.state.corpus.sizes.lines) == ("texts", 2)
    assert "picture.png" in user.banner


def test_files_can_be_dropped_on_plots_and_fields_too(user, cli):
    window = user.window
    for target in (window.train.run.upper_plot.canvas, window.inspector.text, user.control("size")):
        user.drop(cli.write("a.txt", "text"), onto=target)
        assert user.add_dialog, target
        user.press(user.add_dialog, Key.Key_Escape)
    assert listed(cli, "corpora") == ["latin", "fa", "ko"]


def test_each_file_becomes_a_corpus_and_every_failure_is_told(user, cli):
    files = {"fa.txt": "text", "empty.txt": "", "binary.txt": b"\0\1\2" * 99, "last.txt": "text"}
    user.drop(*(cli.write(name, content) for name, content in files.items()))
    user.pick(user.add_dialog.grouping, "A corpus for each file")
    user.click(user.add_dialog.evaluation)
    user.click(user.add_dialog.add)
    assert [c.name for c in user.session.state.contents.corpora if c.evaluation] == ["fa-2", "last"]
    assert "empty.txt" in user.banner and "binary.txt" in user.banner


def test_the_dialog_passes_on_the_field_and_the_encoding(user, cli):
    user.drop(cli.write("rows.csv", "id,body\n1,привет\n".encode("cp1251")))
    user.type(user.add_dialog.text_field, "body")
    user.pick(user.add_dialog.encoding, "Cyrillic (Windows-1251)")
    user.click(user.add_dialog.add)
    user.go("Corpus")
    assert column_of(user.window.corpus.words, "Word") == ["привет"]


def test_a_taken_name_is_refused_while_the_dialog_is_still_open(user, cli):
    user.drop(cli.write("a.txt", "text"))
    user.type(user.add_dialog.name, "fa")
    assert not user.add_dialog.add.isEnabled()
    user.enter(user.add_dialog.name, "fa too")
    assert listed(cli, "corpora")[-1] == "fa too"


def test_files_meant_for_one_project_are_not_added_to_the_next(user, cli, prepared):
    user.drop(cli.write("a.txt", "text"))
    user.drop(cli.write("other.workbench", prepared.read_bytes()))
    assert user.add_dialog is None


@pytest.mark.parametrize(("content", "cause"), [(b" \n", "empty"), (b"\0\1\2" * 99, "binary")])
def test_a_bad_file_is_told_and_changes_nothing(user, cli, content, cause):
    before = cli.json("list")
    user.add(cli.write("bad.txt", content))
    assert "bad.txt" in user.banner and cause in user.banner.rpartition("bad.txt")[2]
    assert user.window.banner.property("role") == "problem"
    assert cli.json("list") == before


def test_a_file_that_is_no_project_leaves_the_open_one(user, cli):
    user.drop(fake := cli.write("fake.workbench", "only text"))
    assert "not a Subword Workbench project" in user.banner
    assert fake.read_text() == "only text"
    assert user.session.state.project.path == cli.project
    assert user.session.state.viewed.size == 1800


def rename(user, tree, row, name):
    user.click_row(tree, row)
    user.press(tree, Key.Key_F2)
    user.enter(tree.focusWidget(), name)


def test_renaming(user, cli):
    sidebar = user.window.sidebar
    rename(user, sidebar.corpora, 1, "<b>فارسی</b>")
    rename(user, sidebar.runs, 0, "gpt & co")
    assert listed(cli, "corpora") == ["latin", "<b>فارسی</b>", "ko"]
    assert listed(cli, "tokenizers") == ["gpt & co", "unigram", "bpe"]
    assert user.window.train.run.name.text() == "gpt & co"
    rename(user, sidebar.runs, 0, "bpe")
    assert "exists already" in user.banner
    assert names_in(sidebar.runs) == ["gpt & co", "unigram", "bpe"]


def test_a_corpus_marked_for_evaluation_is_not_trained_on(user):
    user.click_row(user.window.sidebar.corpora, 2)
    user.window.sidebar.evaluation.trigger()
    user.settle()
    user.train(700)
    assert [corpus.name for corpus in user.session.state.run.corpora] == ["latin", "fa"]


def test_removing_asks_first_and_can_empty_the_project(user, cli):
    window, sidebar = user.window, user.window.sidebar
    user.agrees = False
    user.press(sidebar.corpora, Key.Key_Delete)
    assert "latin" in user.questions[0] and len(listed(cli, "corpora")) == 3
    user.agrees = True
    for _ in range(3):
        user.press(sidebar.corpora, Key.Key_Delete)
    assert window.train.hint.text() == "Add a corpus first."
    user.go("Vocabulary")
    window.vocabulary.list.select(1500)
    user.settle()
    assert window.vocabulary.details.words.notice.text() == "No word of the corpus uses it."
    for _ in range(3):
        user.press(sidebar.runs, Key.Key_Delete)
    assert listed(cli, "corpora") == listed(cli, "tokenizers") == []
    assert not window.inspector.cards and not window.menus.export.isEnabled()


@pytest.mark.parametrize("leave", ["close", "switch"])
def test_reopening_brings_back_ticks_and_words(user, launch, cli, prepared, leave):
    user.click_row(user.window.sidebar.runs, 0)
    user.press(user.window.sidebar.runs, Key.Key_Space)
    user.type(user.window.train.run.watched.words, "reading books")
    user.window.train.run.steps.select(0)  # fills the inspector without any typing
    inspected = user.window.inspector.text.text()
    if leave == "close":
        user.window.close()
        assert [path.name for path in cli.folder.glob("test.*")] == ["test.workbench"]
        user = launch()
    else:
        user.drop(cli.write("other.workbench", prepared.read_bytes()))
        assert user.window.inspector.text.text() == ""
    user.open(cli.project)
    assert [summary.name for summary, _ in user.session.state.compared()] == ["bytes", "bpe"]
    assert list(user.window.train.run.watched.cuts) == ["reading", "books"]
    assert user.window.inspector.text.text() == inspected != ""
