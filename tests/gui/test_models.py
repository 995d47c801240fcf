"""From an empty window to a model's folder, with a stand-in for the hub."""

import pytest

from tests.support.hub import TOKEN, connections
from tests.support.texts import sample_lines
from tests.support.toy_models import INPUT, SIZE, tensors_in
from tests.support.window import CONTROL, Key, wait_until
from workbench.gui.dialogs.export import ExportDialog
from workbench.gui.dialogs.importing import ImportDialog
from workbench.gui.views.audit.health import HealthPage


def importing(user):
    user.will_choose(user.folder / "test.workbench")
    user.press(user.window, Key.Key_I, CONTROL)
    return user.dialog(ImportDialog)


def names(user):
    return [each.name for each in user.session.state.contents.tokenizers]


def test_the_whole_way_connects_only_when_asked(hub, launch, cli, monkeypatch):
    with connections(hub, monkeypatch, cli.folder / "watch") as seen:
        user, told = launch(), []
        dialog = importing(user)
        dialog.imported.connect(told.append)
        assert not dialog.download.isEnabled()
        user.click_row(dialog.models.list, 0)
        assert seen == []
        user.click(dialog.download)
        assert [names(user)] == told == [["GPT-2"]] and user.dialog(ImportDialog) is None
        seen.clear()

        user.add(cli.write("fa.txt", "\n".join(sample_lines("fa"))))
        cli.run("extend", "GPT-2", "--corpus", "fa", "--add", 20, "--name", "new")
        user.session.state.show(user.session.state.project.contents())
        user.session.state.select_run(user.session.state.contents.tokenizers[-1])
        user.settle()
        user.press(user.window, Key.Key_E, CONTROL)
        dialog = user.dialog(ExportDialog)
        page = dialog.page
        assert page is dialog.model and not dialog.export.isEnabled()
        user.will_choose(cli.folder / "german")
        user.click(page.choose)
        assert "does not hold the model" in page.notes.text() and seen == []
        user.click(page.download)
        assert page.facts.rows["Entries"] == "20 new" and set(seen) == {hub.server_address}
        user.click(dialog.export)
    assert "Wrote the model" in page.outcome.text()
    assert len(tensors_in(cli.folder / "new-model")[INPUT]) == SIZE + 20


@pytest.mark.slow
def test_several_at_once_and_those_that_failed_stay(hub, launch):
    user, hub.gated = launch(), {"team/german"}
    dialog = importing(user)
    dialog.show_models(["openai-community/gpt2", "team/german", "team/none"])
    user.click(dialog.download)
    page = dialog.models
    assert names(user) == ["GPT-2"] and page.names == ["team/german", "team/none"]
    assert "is gated" in page.problem.text() and "no public model" in page.problem.text()
    user.type(page.other, "team/german")
    user.type(page.token.text, TOKEN)
    user.click(dialog.download)
    assert names(user) == ["GPT-2", "german"] and user.dialog(ImportDialog) is None


@pytest.mark.slow
def test_a_download_can_be_stopped_and_health_fetches_the_weights(hub, launch):
    user, hub.stalls_at = launch(), "tokenizer.json"
    dialog = importing(user)
    dialog.show_models(["team/german"])
    user.click(dialog.download, wait=False)
    wait_until(lambda: hub.stalled.is_set() and " of " in dialog.models.working.text.text())
    user.click(dialog.models.working.stop, wait=False)
    hub.going_on.set()
    user.settle()
    assert dialog.models.problem.text() == "Stopped." and names(user) == []
    user.click(dialog.download)

    user.go("Health")
    page = user.window.findChild(HealthPage)
    assert page.rows["under-trained"].count.text() == "–"
    user.click(page.download)
    assert int(page.rows["under-trained"].count.text()) and not page.download.isVisible()
