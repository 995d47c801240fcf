"""What a newcomer comes for takes at most twelve clicks from the welcome, file dialogs aside."""

import zipfile

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QLabel
from tokenizers import Tokenizer

from tests.support.texts import sample_lines
from tests.support.toy_models import INPUT, SIZE, tensors_in
from tests.support.window import CONTROL, Key, wait_until
from workbench.gui.dialogs.export import ExportDialog
from workbench.gui.dialogs.importing import ImportDialog
from workbench.gui.widgets.saving import ChartDialog

_CODES = {"en": "eng", "fa": "fas", "ko": "kor", "tr": "tur"}


@pytest.fixture
def clicks(monkeypatch):
    made, click = [], QTest.mouseClick
    monkeypatch.setattr(QTest, "mouseClick", lambda *given: made.append(given[0]) or click(*given))
    yield made
    assert 0 < len(made) <= 12


@pytest.fixture
def translations(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "stories.zip", "w") as archive:
        for language, code in _CODES.items():
            archive.writestr(f"stories.{code}.txt", "\n".join(sample_lines(language)))
    return path


def begin(user, title, *then_files):
    """The first file dialog names the project, and the next the text."""
    user.will_choose(user.folder / "mine.workbench")
    if then_files:
        user.will_choose(*then_files, only="getOpenFileNames")
    user.click(next(card for card in user.window.welcome.goals if card.accessibleName() == title))
    wait_until(lambda: user.dialog(QDialog))
    user.settle()


def test_the_sample_shows_a_problem_whose_cure_is_two_clicks_away(newcomer, clicks):
    user, window = newcomer, newcomer.window
    user.click(window.welcome.sample)
    findings = window.audit.findings.list
    unfair, fair = findings.lines[:2]
    assert (unfair.level, fair.level) == ("serious", "good")
    assert "for Persian" in unfair.lead and "into bytes" in unfair.text and "is fair" in fair.lead
    user.click(findings.viewport(), findings.fix_button(0).center().toPoint())
    user.click(window.mend.save)
    line, tokenizer = sample_lines("fa")[3], user.session.state.project.tokenizer
    assert user.session.state.summary.parent == "English-only"
    before, after = (tokenizer(name) for name in ("English-only", user.session.state.summary.name))
    assert len(after.encode(line).ids) < len(before.encode(line).ids) / 2


def download_gpt2(user):
    dialog = user.dialog(ImportDialog)
    user.click_row(dialog.models.list, 0)
    user.click(dialog.download)


def test_whether_a_model_is_fair_to_persian_and_why(hub, newcomer, clicks, translations):
    user, window = newcomer, newcomer.window
    begin(user, "Check a model for my language", translations)
    download_gpt2(user)
    assert window.languages.isVisible()
    user.type(window.languages.search, "Persian")
    assert any("into bytes" in each.text() for each in window.languages.findChildren(QLabel))
    user.press(window, Key.Key_D, CONTROL)
    user.click(user.add_dialog.add)
    verdict = user.go("Findings").list.lines[0]
    assert "× the tokens for Persian" in verdict.lead and "into bytes" in verdict.text


def test_a_model_is_extended_for_a_language(hub, newcomer, clicks, cli):
    user, mend = newcomer, newcomer.window.mend
    begin(user, "Improve a tokenizer", cli.write("fa.txt", "\n".join(sample_lines("fa"))))
    download_gpt2(user)
    wait_until(lambda: user.add_dialog)
    user.settle()
    user.click(user.add_dialog.add)
    for button in (mend.start, mend.save, mend.export):
        user.click(button)
    dialog = user.dialog(ExportDialog)
    user.click(dialog.page.download)
    user.click(dialog.export)
    (folder,) = user.folder.glob("*-model")
    assert len(tensors_in(folder)[INPUT]) == user.session.state.run.size > SIZE


def test_a_premium_opens_to_the_lines_and_its_chart_goes_into_a_pdf(newcomer, clicks):
    user, window = newcomer, newcomer.window
    user.click(window.welcome.sample)
    user.click(window.audit.findings.aligned)
    assert window.aligned.isVisible() and user.session.state.summary.name == "English-only"
    page = user.go("Scorecard")
    user.pick(page.figure, "Premium")
    user.click_tab(page.forms, "Chart")
    user.click(page.dots.saver)
    user.will_choose(out := user.folder / "premium.pdf")
    user.click(user.dialog(ChartDialog).pdf)
    assert out.read_bytes().startswith(b"%PDF") and window.banner.open.isVisible()


def test_a_fair_vocabulary_is_built_and_exported(newcomer, clicks, translations, cli):
    user, window = newcomer, newcomer.window
    texts = (
        cli.write(f"{code}.txt", "\n".join(sample_lines(code) * (9 if code == "en" else 2)))
        for code in _CODES
    )
    begin(user, "Build a vocabulary", *texts)
    user.click(user.add_dialog.add)
    assert "parallel" in window.train.hint.text() and not window.train.start.isEnabled()
    user.add(translations)
    user.enter(user.control("size"), 1500)
    user.click(window.train.start)
    user.export(to=user.folder / "fair.json")
    exported = Tokenizer.from_file(str(user.folder / "fair.json"))
    costs = [sum(len(exported.encode(x).ids) for x in sample_lines(code)) for code in _CODES]
    assert max(costs) / min(costs) < 1.1


def test_reopening_restores_the_page_its_settings_and_the_ticks(user, launch):
    user.go("Train")
    user.pick(user.control("algorithm"), "Unigram")
    user.session.state.tick_corpora(user.session.state.contents.corpora[:1], False)
    user.go("Pipeline")
    user.click(user.window.fold)
    user.window.close()
    later = launch()
    later.press(later.window.welcome.recent, Key.Key_Return)
    assert later.window.pipeline.isVisible() and not later.window.inspector.isVisible()
    assert later.window.train.form.settings.algorithm == "unigram"
    assert [each.name for each in later.window.audit.state.corpora] == ["fa", "ko"]


def test_a_message_moves_nothing(user):
    before = user.window.tabs.mapTo(user.window, user.window.tabs.rect().bottomRight())
    user.session.told.emit("A long message. " * 20, True)
    user.settle()
    assert user.window.banner.isVisible()
    assert user.window.tabs.mapTo(user.window, user.window.tabs.rect().bottomRight()) == before


def test_a_click_on_a_corpus_narrows_the_findings_until_the_project_is_left(newcomer):
    user, window = newcomer, newcomer.window
    user.click(window.welcome.sample)
    page, corpora = window.audit.findings, window.sidebar.corpora
    korean = next(each for each in user.session.state.measured_on() if each.language == "ko")
    area = corpora.visualItemRect(corpora._items[korean.id])
    user.click(corpora.viewport(), area.center())
    assert {line.finding.cell.corpus for line in page.list.lines if line.finding} == {korean.name}
    unfair, fair = page.list.lines[:2]
    assert f"tokens for {korean.name} that" in unfair.lead and f"fair to {korean.name}" in fair.lead
    assert korean.name in page.why.title.text()
    user.type(page.filter, "no such thing")
    assert not page.why.isVisible()
    window.files.close_project()
    user.settle()
    assert not page.filter.text()
