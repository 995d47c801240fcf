"""What would grow without end is refused at a stated limit."""

import gzip

import pytest

ROW = "1\tword\tword\t_\t_\t_\t_\t_\t_\t_\n"


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        (("inspect", "t", "a", "--best", 10**9), "10000"),
        (("inspect", "t", "a", "--samples", 10**9), "100000"),
        (("inspect", "t", "a" * 10_000, "--best", 1000), "500,000"),
        (("inspect", "t", "a" * 10_000, "--samples", 1000), "500,000"),
        (("step", "t", "--best", 10**9), "10000"),
        (("concordance", "corpus", "a", "--limit", 10**9), "1000000"),
        (("sizes", "t", "--sizes", ",".join(map(str, range(300, 500)))), "100 sizes"),
    ],
)
def test_too_much_is_asked_for(cli, arguments, limit):
    cli.add("a aa aaa aaaa\n" * 3)
    cli.train("t", "--algorithm", "unigram", "--size", 270)
    assert limit in cli.refused(*arguments)


@pytest.mark.parametrize("command", ["add", "gold"])
def test_a_sentence_that_never_ends(cli, command):
    assert "100,000 rows" in cli.refused(command, cli.write("t.conllu", ROW * 100_001))


@pytest.mark.parametrize("filler", ["a\n", '","\n', "a" * 999 + "\n"])
def test_a_row_that_never_ends(cli, monkeypatch, filler):
    monkeypatch.setattr("workbench.corpus.readers.grids.MAX_ROW_LINES", 5000)
    monkeypatch.setattr("workbench.corpus.readers.grids.MAX_LINE_BYTES", 1 << 20)
    message = cli.refused("add", cli.write("t.csv", 'id,text\n1,"' + filler * 6000 + '"\n'))
    assert "line 2: a row may hold at most 1 MB and 5,000 lines" in message


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("t.xml", "<TEI><text><!--" + ("a" * 99 + "\n") * 30_000, "at most 1 MB"),
        ("t.xml", "<TEI><text>" + "<hi>\n" * 100_001, "100,000 deep"),
        ("t.html", "<svg>\n" * 100_001, "100,000 deep"),
    ],
    ids=["comment", "tei", "html"],
)
def test_markup_that_never_ends(cli, monkeypatch, name, text, limit):
    monkeypatch.setattr("workbench.corpus.readers.paragraphs.MAX_LINE_BYTES", 1 << 20)
    assert limit in cli.refused("add", cli.write(name, text))


def test_a_gold_file_has_a_limit_and_a_treebank_counts_its_distinct_words(cli, monkeypatch):
    endless = cli.write("g.tsv.gz", gzip.compress(b"ab\ta @@b\n" * 2_000_001, 1))
    assert "2,000,000 rows" in cli.refused("gold", endless)
    monkeypatch.setattr("workbench.corpus.gold.reading.MAX_GOLD_ROWS", 1000)
    rows = [f"1\ta{k}\ta+{k}\t_\t_\t_\t_\t_\t_\t_\n\n" for k in range(1001)]
    assert "1,000 rows" in cli.refused("gold", cli.write("all.conllu", "".join(rows)))
    assert cli.json("gold", cli.write("few.conllu", "".join(rows[:9] * 200)))["rows"] == 9
