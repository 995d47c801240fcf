"""The window explains whole words, reads typing as text, and shows no figure that misleads."""

import unicodedata

from tests.gui.test_audit_view import click_cell, page
from tests.support.texts import sample_lines
from tests.support.window import column_of, ids_in


def test_a_word_is_explained_whole_and_decoded_once(user, cli):
    inspector = user.window.inspector
    shown = page(user, "Scorecard")
    click_cell(user, shown.matrix, 2, 1)
    words = column_of(shown.why.words, "Word")
    row, word = next((row, word) for row, word in enumerate(words) if word.endswith("다."))
    user.click_row(shown.why.words.view, row)
    assert inspector.why.text() == f"Why  {word}  is cut so"
    cuts, reasons = inspector.cards[user.session.state.summary.id]
    assert set(ids_in(cuts.chips)) <= set(ids_in(reasons.figure))
    user.go("Pipeline")
    drawn = user.window.pipeline.figure.drawing.texts
    assert not any("…" in text for text in drawn) and any(word[:-1] in text for text in drawn)
    user.click(inspector.find_word)
    assert user.window.corpus.query.text() == word[:-1]
    user.type(user.window.corpus.query, "다")
    user.click_row(user.window.corpus.lines.view, 0)
    assert "다" in inspector.why.text()


def test_typing_is_text_however_it_is_composed(user):
    user.click_row(user.window.sidebar.runs, 0)
    user.go("Mend")
    mend = user.window.mend
    user.click_tab(mend.tabs, "Add")
    user.enter(mend.add.entries, "čaj Ġunju")
    assert {"čaj", "Ġunju"} <= set(column_of(mend.results.entries, "Entry"))
    assert "␣unju" in mend.notes.text()
    user.click_row(user.window.sidebar.runs, 2)
    user.entries_by_id()
    table = user.window.vocabulary.list
    user.type(table.filter, unicodedata.normalize("NFD", "다"))
    found = user.session.state.run.tokenizer.spell(table.model.order.tolist())
    assert (
        found == [t for t in user.session.state.run.tokenizer.vocabulary.tokens if "다" in t] != []
    )


def test_a_premium_is_charted_with_its_tokens_and_empty_scores_are_dashes(launch, prepared, cli):
    cli.project.write_bytes(prepared.read_bytes())
    for name in ("en", "fa"):
        cli.add("\n".join(sample_lines(name)[:30]), f"news-{name}", "--evaluation")
    cli.run("parallel", "news-en", "news-fa")
    cli.run("gold", cli.write("g.tsv", "went\tgo @@ed\nbook\tbook\n"))
    user = launch()
    user.open(cli.project)
    shown = page(user, "Scorecard")
    assert shown.figure.currentText() == "Tokens"
    user.pick(shown.figure, "Premium")
    corpora = ("--corpus", "news-en", "--corpus", "news-fa")
    tokens = [row["tokens"] for row in cli.json("audit", "bytes", "unigram", "bpe", *corpora)]
    assert column_of(shown.matrix, "unigram, tokens") == tokens[2:4]
    assert "languages within one tokenizer" in shown.meaning.text()
    click_cell(user, shown.matrix, 1, 4)
    assert shown.why.title.text() == "Why unigram cuts news-fa so"
    user.click_tab(shown.forms, "Chart")
    rows = cli.json("audit", "bytes", "unigram", "bpe", *corpora)
    assert [y for each in shown.chart.series for y in each.y] == [row["premium"] for row in rows]
    assert (shown.chart.level, shown.chart.series[1].low[1]) == (1, rows[3]["premium_low"])
    assert shown.chart.series[1].remarks[1] == f"({tokens[3]:,} tokens)"

    scores = page(user, "Morphology").scores
    assert [column.text(0) for column in scores.model.table.columns[1:4]] == ["–"] * 3
    assert user.saved_csv(scores)[1][1:4] == [""] * 3
