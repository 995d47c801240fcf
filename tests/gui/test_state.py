"""The window's state, driven without a window."""

import pytest

from workbench.gui.state.selection import Changed, Selection
from workbench.gui.state.settings_draft import SettingsDraft
from workbench.project import Project


@pytest.fixture
def opened(prepared):
    changes, project = [], Project.open(prepared)
    selection = Selection(changes.append)
    selection.switch(project, project.contents(), {"ticked": []})
    return selection, changes


def load_all(selection):
    while summary := selection.missing():
        selection.take_loaded(summary, selection.loader()(summary))


def test_a_project_opens_on_its_first_corpus_and_newest_tokenizer(opened):
    selection, changes = opened
    assert (selection.corpus.name, selection.summary.name, selection.run) == ("latin", "bpe", None)
    assert changes[0] == Changed.PROJECT and Changed.WANTED in changes
    load_all(selection)
    assert selection.viewed.size == 1800


def test_only_what_is_selected_or_ticked_stays_loaded(opened):
    selection, _ = opened
    first, second, _ = selection.contents.tokenizers
    selection.tick(first.id, True)
    load_all(selection)
    assert [summary.name for summary, _ in selection.compared()] == ["bytes", "bpe"]
    selection.select_run(second)
    assert [summary.name for summary, _ in selection.compared()] == ["bytes"]
    assert selection.missing() == second


def test_a_refused_setting_waits_until_it_fits():
    draft = SettingsDraft()
    draft.give("base", "bytes")
    draft.give("alphabet", "é")
    assert "256 bytes" in draft.problem and draft.settings.alphabet == ""
    draft.give("base", "chars")
    assert not draft.problem and draft.settings.alphabet == "é"
