"""Adding, listing, tidying and searching corpora."""

import gzip

import pytest

from tests.support.data import data_path


def test_add_counts_lines_words_and_characters(cli):
    added = cli.add("\ufeffred  fox\r\n\r\nمی\u200cرم 🦊")
    assert [added[key] for key in ("name", "lines", "words", "characters")] == ["corpus", 3, 4, 15]


def test_a_counts_table_is_weighted_and_has_no_lines_to_show(cli):
    added = cli.add("red\t10\nox\t5\n", "table", "--format", "counts")
    assert [added[key] for key in ("words", "characters", "held_out_lines")] == [15, 40, 0]
    assert "no lines" in cli.refused("concordance", "table", "red")


def test_a_folder_is_one_corpus_and_what_is_left_out_is_named(cli):
    cli.write("books/a.txt", "one")
    cli.write("books/deep/b.txt.gz", gzip.compress(b"two\n"))
    cli.write("books/c.jsonl", '{"text": "three\\nfour"}')
    cli.write("books/d.csv", "id,text\n1,five")
    cli.write("books/cover.png", b"\x89PNG")
    cli.write("books/.git/e.txt", "hidden")
    added = cli.json("add", cli.folder / "books")
    assert (added["name"], added["lines"], added["words"]) == ("books", 4, 5)
    assert [file["format"] for file in added["files"]] == ["text", "jsonl", "csv", "text"]
    assert "cover.png" in added["notes"][0]


def test_a_real_treebank(cli):
    assert (
        cli.json("add", data_path("gold/conllu/fa_seraji-ud-test.first200.conllu"))["lines"] == 200
    )


def test_rename_mark_and_remove(cli):
    cli.add("red fox", "a")
    cli.add("red hen", "b")
    cli.train("t", "--merges", 1)
    cli.json("rename", "corpus", "a", "کتاب")
    cli.json("rename", "tokenizer", "t", "u")
    cli.json("mark", "کتاب", "evaluation")
    cli.json("remove", "corpus", "b")
    listed = cli.json("list")
    assert [(c["name"], c["evaluation"]) for c in listed["corpora"]] == [("کتاب", True)]
    assert [tokenizer["name"] for tokenizer in listed["tokenizers"]] == ["u"]
    assert "evaluation" in cli.run("list")
    assert "no longer in the project" in cli.refused("train", "--name", "v", "--like", "u")


def test_the_sample_has_seven_parallel_corpora(cli):
    assert len(cli.json("sample")["corpora"]) == 7
    assert len({corpus["lines"] for corpus in cli.json("list")["corpora"]}) == 1


def test_the_word_list_and_the_scripts(cli):
    cli.add("red fox, red\nمن red")
    found = cli.json("corpus", "corpus", "--limit", 2)
    assert found["commonest"] == [{"word": "red", "count": 3}, {"word": "fox", "count": 1}]
    assert found["types"] == 4
    assert found["scripts"] == {"Latin": 12, "White space": 3, "Arabic": 2, "Punctuation": 1}
    assert "fox," in cli.run("corpus", "corpus", "--keep-punctuation")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (["cat"], [(1, "a ", "cat", ", cats"), (1, "a cat, ", "cat", "s")]),
        (["cat", "--whole-word"], [(1, "a ", "cat", ", cats")]),
        (["京"], [(3, "東", "京", "都")]),
        (["آب"], [(4, "", "ا\u0653ب", " می\u200cخورم")]),
        (["می", "--whole-word"], []),
        (["."], []),
        (["cats\n"], []),
    ],
)
def test_concordance(cli, query, expected):
    cli.add("a cat, cats\n\n東京都\nا\u0653ب می\u200cخورم\n")
    hits = cli.json("concordance", "corpus", *query)["hits"]
    assert [(h["line"], h["before"], h["match"], h["after"]) for h in hits] == expected


def test_concordance_numbers_lines_across_blocks_and_says_when_there_is_more(cli):
    cli.add(("some filler text\n" * 19_999 + "needle\n") * 3)
    for limit, complete in ((2, False), (3, True)):
        found = cli.json("concordance", "corpus", "needle", "--limit", limit)
        assert [hit["line"] for hit in found["hits"]] == [20_000, 40_000, 60_000][:limit]
        assert found["complete"] == complete
    assert cli.lines("concordance", "corpus", "needle")[0] == "corpus:20000: «needle»"
