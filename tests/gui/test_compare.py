"""The Compare view: two tokenizers, two corpora, and choosing a size."""

import threading

from PySide6.QtCore import Qt

from tests.support.projects import rename_tokenizer
from tests.support.window import column_of, wait_until
from workbench.analysis.compare import tokenizers as comparing
from workbench.gui.widgets.basics import Empty


def open_page(user, title):
    return user.go({"Two tokenizers": "Compare", "Two corpora": "Shared words"}.get(title, title))


def ticked(user):
    runs = user.window.sidebar.runs
    items = map(runs.topLevelItem, range(runs.topLevelItemCount()))
    return [item.text(0) for item in items if item.checkState(0) == Qt.CheckState.Checked]


def test_two_tokenizers_lead_from_the_difference_to_a_word_and_its_lines(user, cli):
    page = open_page(user, "Two tokenizers")
    user.pick(page.corpus, "fa")
    expected = cli.json("compare", "bpe", "unigram", "--corpus", "fa")
    assert page.answer.sentence.text() == expected["sentence"]
    assert sum(column_of(page.rows, "Difference")) == expected["difference"]
    assert user.saved_csv(page.rows)[1][0] == (word := expected["words"][0]["word"])
    user.click_row(page.rows.view, 0)
    assert (user.window.inspector.text.text(), ticked(user)) == (word, ["unigram"])
    tabs = {"Shared": "shared", "Only bpe": "only_first", "Only unigram": "only_second"}
    for title, key in tabs.items():
        user.click_tab(page.tabs, f"{title} ({expected['entries'][key]:,})")
        assert len(column_of(page.rows, "Entry")) == expected["entries"][key]
    user.click_tab(page.tabs, "Words that differ")
    user.click(page.swap)
    assert sum(column_of(page.rows, "Difference")) == -expected["difference"]
    user.pick(page.first, "bytes")
    user.click_row(page.rows.view, 0)
    assert ticked(user) == ["bytes"]
    user.click(page.find_word)
    assert user.window.corpus.isVisible() and user.session.state.corpus.name == "fa"


def test_a_comparison_can_be_stopped_and_tried_again(user, monkeypatch):
    page, began, overlap = open_page(user, "Two tokenizers"), threading.Event(), comparing.overlap

    def held(tokenizers, progress):
        while not began.is_set():
            progress.update("Matching the entries")
            began.wait(0.005)
        return overlap(tokenizers, progress)

    monkeypatch.setattr(comparing, "overlap", held)
    user.click(page.swap, wait=False)
    wait_until(lambda: "Matching" in page.answer.status.text())
    user.click(page.answer.stop)
    assert (page.answer.sentence.text(), page.result) == ("Stopped.", None)
    began.set()
    user.click(page.answer.again)
    assert page.result.names == ("unigram", "bpe")
    user.session.edit(rename_tokenizer, user.session.state.project, "bpe", "واژگان")
    user.settle()
    assert page.answer.sentence.property("text").startswith(
        "\u200e“\u2067واژگان"
    )  # or it is mirrored
    user.pick(page.second, "unigram")
    assert page.answer.sentence.text() == "Choose two different tokenizers."
    assert page.rows.model.rowCount() == 0


def test_two_corpora_list_the_words_that_are_cut_differently(launch, cli):
    cli.add("lower lower lower low", "a")
    user = launch()
    user.open(cli.project)
    for title in ("Two tokenizers", "Two corpora", "Choose a size"):
        assert isinstance(open_page(user, title).currentWidget(), Empty)
    cli.add("lower low low low", "b")
    cli.train("joint", "--preset", "plain", "--merges", 9)
    user.open(cli.project)
    page = open_page(user, "Two corpora")
    assert page.rows.notice.text() == "No shared word is cut differently."
    user.enter(page.threshold, 2)
    rows = zip(*(column_of(page.rows, title) for title in ("Cut in a", "Cut in b")), strict=True)
    assert set(rows) == {("l o w", "low"), ("lower", "low e r")}
    user.click_row(page.rows.view, 0)
    user.click(page.finders[1])
    assert user.window.corpus.isVisible() and user.session.state.corpus.name == "b"


def test_a_size_is_picked_from_one_run_or_from_a_sweep(user, cli):
    cli.run("gold", cli.write("gold.tsv", "readers\tread @@er @@s\n"), "--name", "mine")
    user.open(cli.project)
    keep_a_size_of_bpe(user, cli)
    keep_a_size_of_unigram(user)


def keep_a_size_of_bpe(user, cli):
    page, expected = open_page(user, "Choose a size"), cli.json("sizes", "bpe")
    assert page.answer.sentence.text() == f"Suggested size: {expected['suggested']['size']:,}"
    curves = {each.name: each.y.tolist() for each in page.plots[0].series}
    assert curves == {each["corpus"]: each["tokens_per_unit"] for each in expected["corpora"]}
    assert not page.plots[2].isVisible() and "latin" in page.legend.text()
    page.plots[0].save(cli.folder / "plot.svg")
    assert "latin" in (cli.folder / "plot.svg").read_text("utf-8")
    user.click_row(page.rows.view, len(expected["sizes"]) - 2)
    size = expected["sizes"][-2]
    user.click_tab(page.tabs, f"Rare entries at {size:,}")
    uses = column_of(page.rows, "In training")
    assert (
        len(uses) == round(expected["rare"][-2] * (size - expected["sizes"][0])) and max(uses) < 5
    )
    user.click(page.keep)
    assert (user.session.state.summary.size, page.tokenizer.chosen.name) == (size, "bpe")
    page.menu.actions()[0].trigger()
    user.settle()
    assert [each.name for each in page.plots[0].series] == ["fa", "ko"]


def keep_a_size_of_unigram(user):
    page = user.window.compare.sizes
    user.click_tab(page.tabs, "Sizes")
    user.pick(page.tokenizer, "unigram")
    assert page.study is None and "1400" in page.sizes.text()
    user.enter(page.sizes, "many")
    assert "“many” is not a size" in user.banner
    user.enter(page.sizes, "1000 1.2k")
    assert page.study is None
    user.enter(page.sizes, "1000, 1400")
    assert column_of(page.rows, "Size") == [1000, 1400]
    swept = page.study.swept
    user.pick(page.gold, "mine")
    assert page.plots[2].isVisible() and page.study.swept[0] is swept[0]
    user.pick(page.tokenizer, "bpe")
    user.pick(page.tokenizer, "unigram")
    assert page.study.swept[0] is swept[0]
    user.click_row(page.rows.view, 0)
    user.click(page.keep)
    names = [run.name for run in user.session.state.contents.tokenizers]
    assert names[4:] == ["unigram-1k"]  # and no other size of the sweep
