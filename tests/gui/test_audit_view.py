"""The Audit view shows what the commands print, and each figure opens down to the corpus."""

import threading

from PySide6.QtCore import Qt

from tests.support.texts import sample_lines
from tests.support.window import Key, column_of, names_in, wait_until
from workbench.gui.views.audit import state
from workbench.gui.views.audit.parallel_dialog import ParallelDialog
from workbench.gui.views.audit.report_dialog import ReportDialog


def page(user, title):
    for summary in user.session.state.contents.tokenizers:
        user.session.state.tick(summary.id, True)
    return user.go(title)


def click_cell(user, table, row, column):
    user.click(
        table.view.viewport(), table.view.visualRect(table.model.index(row, column)).center()
    )


def test_a_figure_opens_to_its_causes_words_and_lines(user, cli):
    shown = page(user, "Scorecard")
    rows = cli.json("audit", "bytes")
    assert column_of(shown.matrix, "bytes") == [row["fertility"] for row in rows]
    assert shown.matrix.title.text() == "Tokens per word, on text seen in training"
    click_cell(user, shown.matrix, 2, 1)
    (why,) = cli.json("why", "bytes", "--corpus", "ko")
    assert shown.why.title.text() == "Why bytes cuts ko so"
    assert names_in(shown.why.causes)[0] == "Split into bytes"
    words = [word["text"] for word in why["causes"][0]["words"]]
    assert column_of(shown.why.words, "Word")[:10] == words
    user.click_row(shown.why.words.view, 0)
    assert (user.window.inspector.text.text(), user.session.state.summary.name) == (
        words[0],
        "bytes",
    )
    user.click(shown.why.lines)
    assert user.window.corpus.isVisible() and user.session.state.corpus.name == "ko"


def test_every_form_of_the_scorecard(user, cli):
    shown, rows = page(user, "Scorecard"), cli.json("audit", "bytes", "unigram", "bpe")
    user.pick(shown.figure, "Tokens")
    user.click_tab(shown.forms, "Chart")
    assert [y for s in shown.chart.series for y in s.y] == [row["tokens"] for row in rows]
    user.click_tab(shown.forms, "All figures")
    heading, *saved = user.saved_csv(shown.everything)
    assert [line[heading.index("Token types")] for line in saved] == [str(r["types"]) for r in rows]
    user.click_tab(shown.forms, "Baselines")
    assert {"words", "bytes", "bpe"} <= set(column_of(shown.baselines, "Cut by"))


def test_findings_follow_the_scope_and_the_filter(user, cli):
    shown = page(user, "Findings")

    def sentences():
        return [shown.list.item(row).text() for row in range(shown.list.count())]

    assert [sentence.split()[0] for sentence in sentences()[:3]] == ["bytes", "unigram", "bpe"]
    while folded := [row for row, text in enumerate(sentences()) if "Show all" in text]:
        shown.list.setCurrentRow(folded[0])
        user.press(shown.list, Key.Key_Return)
    told = [text for text, line in zip(sentences(), shown.list.lines, strict=True) if line.level]
    expected = [f["sentence"] for f in cli.json("findings", "bytes", "unigram", "bpe")]
    assert sorted(told[3:]) == sorted(expected)
    first, *others = user.session.state.contents.tokenizers
    user.session.state.select_run(first)
    for summary in others:
        user.session.state.tick(summary.id, False)
    user.settle()
    user.type(shown.filter, "hangul")
    expected = [f["sentence"] for f in cli.json("findings", "bytes") if "Hangul" in f["sentence"]]
    assert sentences() == expected != []
    assert shown.why.title.text() == "Why bytes cuts ko so"
    for row in range(3):
        user.window.sidebar.corpora.topLevelItem(row).setCheckState(0, Qt.CheckState.Unchecked)
    assert shown.empty.isVisible() and not shown.bar.report.isEnabled()


def test_marking_corpora_as_parallel_brings_the_premium(user, cli):
    for name in ("en", "de"):
        user.add(cli.write(f"{name}.txt", "\n".join(sample_lines(name)[:30])))
    shown = page(user, "Scorecard")
    user.click(shown.bar.parallel)
    dialog = user.dialog(ParallelDialog)
    for row in range(5):
        ticked = Qt.CheckState.Checked if row in (0, 3, 4) else Qt.CheckState.Unchecked
        dialog.list.topLevelItem(row).setCheckState(0, ticked)
    assert "not parallel" in dialog.problem.text() and not dialog.mark.isEnabled()
    dialog.list.topLevelItem(0).setCheckState(0, Qt.CheckState.Unchecked)
    user.pick(dialog.reference, "de")
    user.click(dialog.mark)
    user.pick(shown.figure, "Premium")
    assert cli.json("parallel") == {"corpora": ["de", "en"]}
    assert column_of(shown.matrix, "bpe") == [r["premium"] or "" for r in cli.json("audit", "bpe")]


def test_variants_show_the_words_that_change_most(user, cli):
    shown = page(user, "Spelling")
    user.pick(shown.corpus, "fa")
    click_cell(user, shown.matrix, 2, 3)
    arabic = cli.json("variants", "bpe", "--corpus", "fa")[2]
    assert column_of(shown.matrix, "bpe")[2] == arabic["change"] > 0
    assert column_of(shown.words, "Respelled")[0] == arabic["worst"][0]["after"]


def test_measuring_can_be_stopped_and_taken_up_again(user, monkeypatch):
    score, let_go = state.measure_scorecard, threading.Event()
    monkeypatch.setattr(state, "measure_scorecard", lambda *given: let_go.wait() and score(*given))
    shown = user.window.audit.findings
    user.window.show_view("Findings")
    wait_until(shown.working.stop.isVisible)
    user.click(shown.working.stop, wait=False)
    let_go.set()
    user.settle()
    assert shown.working.text.text() == "Stopped." and not shown.list.isVisible()
    user.click(shown.working.again)
    assert shown.list.count() and not shown.working.isVisible()


def test_the_report_is_written_from_the_window(user):
    shown = page(user, "Findings")
    user.will_choose(user.folder / "audit.html")
    user.click(shown.bar.report)
    user.click(user.dialog(ReportDialog).web)
    assert "Audit of bytes, unigram and bpe" in (user.folder / "audit.html").read_text("utf-8")
    assert user.banner.startswith("Wrote")
