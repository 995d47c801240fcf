"""Languages, Aligned lines and Read, the cuts in the concordance, and a wide scorecard."""

import pytest
from PySide6.QtCore import Qt

from tests.support.texts import sample_lines
from tests.support.window import column_of, wait_until
from workbench.render.glyphs import font_warning
from workbench.render.passages import differences
from workbench.tokenizer.tokenizer import TokenSpan


def in_view(user, rows):
    wait_until(lambda: user.session.workers.idle and not rows.busy)
    return rows.in_view()


def tick_all(user):
    for summary in user.session.state.contents.tokenizers:
        user.session.state.tick(summary.id, True)
    user.settle()


def words(drawing):
    return list(dict.fromkeys(spot.target for spot in drawing.spots if spot.target))


@pytest.fixture
def translated(launch, prepared, cli):
    """With seven translations, and six tokenizers."""
    cli.project.write_bytes(prepared.read_bytes())
    tags = ("en", "fa", "ko", "de", "tr", "en-GB", "de-AT")
    for tag in tags:
        text = "\n".join(sample_lines(tag[:2])[:20]) + f" {tag}"
        cli.add(text, f"news-{tag}", "--evaluation", "--language", tag)
    cli.run("parallel", *(f"news-{tag}" for tag in tags))
    for merges in range(3):
        cli.train(f"a rather long name {merges}", "--preset", "gpt2", "--merges", merges)
    user = launch()
    user.open(cli.project)
    tick_all(user)
    return user


def test_a_language_is_found_ranked_and_mended(user, cli):
    cli.train("pieces", "--algorithm", "wordpiece", "--size", 2000, "--no-byte-fallback")
    user.session.state.show(user.session.state.project.contents())
    user.session.state.select_run(user.session.state.contents.tokenizers[-1])
    tick_all(user)
    view = user.go("Languages")
    assert "pieces cannot read" in view.headline.text()
    points = {spot.target.code: spot for spot in view.chart.drawing.spots}
    assert points["lo_Laoo"].area.top() == min(spot.area.top() for spot in points.values())
    user.click(view.chart.canvas.viewport(), points["en_Latn"].area.center().toPoint())
    assert view.detail.title.text() == "English"
    for plot in (view.chart, view.heat_map):
        plot.save(user.folder / "plot.pdf")
        assert "English" in plot.chart().body(600, 400, True).texts

    user.type(view.search, "hausa")
    assert column_of(view.list, "Code")[0] == "ha_Latn"
    ranked = cli.json("languages", "bytes", "unigram", "bpe", "pieces", "--language", "ha")
    assert [s.tokenizer for s in view.detail.ranking.standings] == [r["tokenizer"] for r in ranked]
    assert words(in_view(user, view.detail.rows))[0] == "Duk"
    requests = []
    user.session.edit_requested.connect(requests.append)
    user.click(view.detail.add_letters)
    assert "ƙ" in requests[0].characters and user.window.mend.isVisible()
    user.session.state.project.edit("pieces", requests[0], "mended")
    assert cli.json("languages", "mended", "--language", "ha")[0]["missing_letters"] == []


def test_a_script_without_a_font_is_named(user, monkeypatch):
    assert font_warning("abc") == ""
    monkeypatch.setattr("workbench.render.glyphs._can_show", str.isascii)
    assert "No font is installed for Lao, Toto," in font_warning("abc ລາວ \U0001e290")
    user.session.remember("language", "lo")
    said = " ".join(in_view(user, user.go("Languages").detail.rows).texts)
    assert "No font is installed for the Lao script" in said and "ກ" not in said


@pytest.mark.slow
def test_translations_in_every_view(translated, cli):
    user = translated
    user.window.aligned.show_corpus("bytes", "news-fa")
    view = user.go("Aligned lines")
    expected = cli.json("aligned", "bytes", "--corpus", "news-fa", "--limit", 20)
    assert column_of(view.lines, "bytes") == [row["ratio"] for row in expected]
    user.click_row(view.lines.view, 1)
    drawing, (english, persian) = in_view(user, view.rows), expected[1]["corpora"]
    assert {*english["text"].split(), persian["text"].split()[0]} <= set(words(drawing))
    assert f"{persian['count']} tokens" in " ".join(drawing.texts)
    assert view.rows.picture().texts[0] == drawing.texts[0]

    user.session.remember("language", "fa")
    standings = user.go("Languages").detail.ranking.standings
    audited = {r["tokenizer"]: r for r in cli.json("audit", "bytes") if r["corpus"] == "news-fa"}
    assert [s.premium.value for s in standings if s.tokenizer == "bytes"] == [
        audited["bytes"]["premium"]
    ]

    card = user.go("Scorecard")
    user.pick(card.figure, "Premium")
    assert card.matrix.model.columnCount() == 7
    assert card.matrix.view.horizontalScrollBar().maximum() == 0
    user.click_tab(card.forms, "Chart")
    assert card.dots.isVisible() and card.dots.chart().level == 1
    dearest = max(
        cli.json("audit", *card.state.result.card.tokenizers), key=lambda r: r["premium"] or 0
    )
    assert card.dots.names[0] == dearest["corpus"]


def test_a_corpus_is_read_with_its_cuts(user):
    view, lines = user.go("Read"), sample_lines("en", "de")
    drawing = in_view(user, view.rows)
    assert words(drawing)[:3] == lines[0].split()[:3]
    user.click_spot(view.rows, spot := drawing.spots[-1 if len(drawing.spots) < 9 else 8])
    assert user.window.inspector.text.text() == spot.target
    user.enter(view.line, 40)
    assert in_view(user, view.rows).texts[0] == "40"
    for key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
        user.press(view.rows, key)
        in_view(user, view.rows)
    assert view.line.value() == 40
    tick_all(user)
    user.click(view.beside)
    assert [name.text() for name in view.names] == ["bpe", "unigram"]
    assert in_view(user, view.rows).texts[0] == "40"


def test_a_very_long_line_is_drawn_in_order(user, cli):
    user.add(cli.write("long.txt", " ".join(map(str, range(9000)))))
    rows = user.go("Read").rows
    in_view(user, rows)
    user.press(rows, Qt.Key.Key_PageDown)
    seen = list(map(int, words(in_view(user, rows))))
    assert seen == list(range(seen[0], seen[-1] + 1)) and seen[0] > 0


def test_only_the_tokens_that_differ_are_marked():
    def tokens(*spans):
        return [TokenSpan(0, *span) for span in spans]

    spaced, bare = tokens((0, 2), (2, 5), (5, 7)), tokens((0, 2), (3, 7))
    assert differences("ab cdef", spaced, bare) == {3, 4, 5, 6}
    assert differences("ab cd", spaced[:2], tokens((0, 2), (2, 3), (3, 5))) == set()
    assert differences("é", tokens((0, 1), (0, 1)), tokens((0, 1))) == {0}


def test_the_concordance_shows_cuts(user):
    table = user.go("Corpus").lines
    user.type(user.window.corpus.query, "the")
    wait_until(lambda: 3 in table.drawn)
    hit, tokenizer = table.hits[0], user.session.state.run.tokenizer
    start, end = len(hit.before), len(hit.before) + 3
    tokens = tokenizer.place(hit.before + hit.match + hit.after)
    ids = [token.id for token in tokens if token.end > start and token.start < end]
    assert [int(s.tip.split("id ")[1].split()[0]) for s in table.drawn[0][1].spots] == ids
