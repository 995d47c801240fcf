"""The preview, pasted text and the corpus check in the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tests.support.field_files import FILES
from tests.support.office import xlsx
from tests.support.texts import sample_lines
from tests.support.window import column_of, names_in
from workbench.gui.dialogs.language import LanguageDialog
from workbench.gui.views.corpus.cleaning import CleaningDialog


def test_the_preview_shows_each_file_in_its_encoding(user, cli):
    lines = sample_lines("ko")
    user.drop(cli.write("old.txt", "\n".join(lines).encode("cp949")), cli.write("b.html", "<p>b"))
    dialog = user.add_dialog
    assert column_of(dialog.lines, "Text") == lines[:100]
    assert dialog.read_as.text() == "Plain text · Korean (CP949)"
    user.pick(dialog.file, "b.html")
    assert column_of(dialog.lines, "Text") == ["b"]


def test_a_doubt_is_shown_with_the_likeliest_text_until_it_is_settled(user, cli):
    user.drop(cli.write("a.txt", b"caf\xe9"))
    dialog = user.add_dialog
    assert "line 1 holds the byte E9" in dialog.notes.text() and "--" not in dialog.notes.text()
    assert column_of(dialog.lines, "Text")[0].startswith("caf")
    user.click(dialog.replace)
    assert column_of(dialog.lines, "Text") == ["caf\ufffd"]
    user.pick(dialog.encoding, "Western (Windows-1252)")
    assert column_of(dialog.lines, "Text") == ["café"] and not dialog.notes.isVisible()


def test_a_table_without_the_column_is_shown_as_it_stands(user, cli):
    user.drop(cli.write("a.csv", "id,body\n1,a\n"))
    assert user.add_dialog.notes.text().startswith("a.csv has no column “text”")
    assert column_of(user.add_dialog.lines, "Text") == ["id,body", "1,a"]
    user.pick(user.add_dialog.fields, "body")
    assert column_of(user.add_dialog.lines, "Text") == ["a"]


def test_the_columns_of_a_workbook_are_offered(user, cli):
    path = cli.write("a.xlsx", xlsx([["id", "جمله"], [1, "<b>سلام</b>"]]))
    user.drop(path)
    user.pick(user.add_dialog.fields, "جمله")
    assert column_of(user.add_dialog.lines, "Text") == ["<b>سلام</b>"]
    user.click(user.add_dialog.add)
    assert user.session.state.corpus.sizes.characters == 11
    user.drop(path)
    assert "added before, to “a”" in user.add_dialog.notes.text()


def test_pasted_text_is_taken_exactly(user, cli):
    text = "a\xa0b\u2028c\t5\r\nمی\u200cرود\t1,200\r\n"
    QGuiApplication.clipboard().setText(text)
    user.window.menus.adding[2].trigger()
    user.settle()
    user.pick(user.add_dialog.format, "Words with counts")
    assert column_of(user.add_dialog.lines, "Count") == [5, 1200]
    user.click(user.add_dialog.add)
    assert user.session.state.corpus.name == "Pasted text"
    assert user.session.state.corpus.sha256 == cli.add(text, "file", "--format", "counts")["sha256"]
    QGuiApplication.clipboard().clear()
    user.window.menus.adding[2].trigger()
    assert "no text to paste" in user.banner and user.add_dialog is None


def test_the_check_follows_the_corpus(user, cli, monkeypatch):
    user.go("Corpus")
    user.add(cli.write("faulty.txt", "يک گل\nred\nred\n"))
    view, page = user.window.corpus, user.window.corpus.check
    user.click_tab(view.pages.tabBar(), "Corpus check: 2 findings")
    assert names_in(page.list) == ["Arabic letters in Persian text", "Repeated lines"]
    user.click_row(page.list, 1)
    assert column_of(page.examples, "Line") == [2]
    user.click_row(page.examples.view, 0)
    assert user.window.inspector.text.text() == "red"

    monkeypatch.setattr("workbench.gui.views.corpus.check._UNASKED_BYTES", 5)
    user.add(cli.write("large.txt", "sound text"))
    assert view.pages.tabText(1) == "Corpus check"
    user.click(page.start)
    assert view.pages.tabText(1) == "Corpus check: clean"


def test_an_interlinear_text_shows_its_tiers_and_gives_a_gold_set(user, cli):
    user.drop(cli.write("story.flextext", FILES["story.flextext"]))
    dialog = user.add_dialog
    assert (
        names_in(dialog.tiers) == ["sw", "translation-en"] and "gold set" in dialog.outcome.text()
    )
    dialog.tiers.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    assert not dialog.add.isEnabled()
    dialog.tiers.topLevelItem(1).setCheckState(0, Qt.CheckState.Checked)
    user.settle()
    assert column_of(dialog.lines, "Text") == ["it eats leaves"]
    dialog.reject()
    user.add(cli.folder / "story.flextext")
    assert [gold.name for gold in user.session.state.contents.gold_sets] == ["story"]
    assert user.session.state.corpus.language == "sw"


def test_a_folder_of_translations_is_one_folded_set_that_can_be_searched_and_removed(user, cli):
    for code in ["deu", "eng", "fas", "fin", "fra", "hin", "jpn", "kor", "rus", "swa", "tur"]:
        cli.write(f"news/ref.{code}.txt", f"{code}\ntwo")
    user.add(cli.folder / "news")
    corpora, state = user.window.sidebar.corpora, user.session.state
    assert names_in(corpora) == ["latin", "fa", "ko", "news"]
    assert [len(each.ids) for each in state.contents.parallel_sets] == [11]
    folded = corpora.topLevelItem(3)
    assert not folded.isExpanded()
    assert [each.name for each in state.measured_on()] == ["English", "Persian", "Korean"]
    user.type(corpora.filter, "pers")
    rows = [*map(corpora.topLevelItem, range(3)), *map(folded.child, range(11))]
    assert [row.text(0) for row in rows if not row.isHidden()] == ["fa", "Persian"]
    corpora.setCurrentItem(folded)
    user.press(corpora, Qt.Key.Key_Delete)
    assert len(state.contents.corpora) == 3
    user.session.undo()
    user.settle()
    assert [len(each.ids) for each in state.contents.parallel_sets] == [11]


def test_a_language_is_chosen_by_name_and_groups_the_sidebar(user):
    corpora = user.window.sidebar.corpora
    user.click_row(corpora, 0)
    corpora.language.trigger()
    dialog = user.dialog(LanguageDialog)
    dialog.language.setText("Persia")
    assert not dialog.set.isEnabled()
    user.settle()
    dialog.language.completer().setCompletionPrefix("persia")
    dialog.language.setText(dialog.language.completer().currentCompletion())
    user.click(dialog.set)
    assert names_in(corpora) == ["Persian", "ko"] and corpora.topLevelItem(0).childCount() == 2


def test_a_finding_offers_a_cleaned_copy(user, cli):
    user.go("Corpus")
    user.add(cli.write("faulty.txt", "يک گل\nred\nred\n"))
    user.window.corpus.pages.setCurrentIndex(1)
    user.click(user.window.corpus.check.clean)
    dialog = user.dialog(CleaningDialog)
    assert column_of(dialog.examples, "After") == ["یک گل"]
    user.click(dialog.remedies["repeats"])
    user.click(dialog.save)
    assert (user.session.state.corpus.name, user.session.state.corpus.sizes.lines) == (
        "faulty cleaned",
        2,
    )
