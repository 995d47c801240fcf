"""The audit's commands, against what `encode` and plain Python make of the same lines."""

import html
import json
import re
import shutil
import unicodedata
from html.parser import HTMLParser

import pytest

from tests.support.cli import Cli
from tests.support.texts import sample_lines
from workbench.core.packed.chunks import is_held_out

LINES = {"en": sample_lines("en")[:60], "fa": sample_lines("fa")[:60]}
LINES["ko"] = sample_lines("ko")[:50]
TRAP = "<s>=1+1<script>"


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("audited"))
    for name, lines in LINES.items():
        cli.add("\n".join(lines), name)
    cli.train("bytes", "--preset", "gpt2", "--size", 400, "--corpus", "en", "--hold-out")
    cli.train("latin", "--size", 300, "--corpus", "en", "--no-byte-fallback")
    return cli.project


@pytest.fixture
def cli(cli, prepared):
    shutil.copy(prepared, cli.project)
    return cli


def ids_of(cli, name, lines):
    printed = cli.lines("encode", name, "--json", stdin="\n".join(lines) + "\n")
    return [token for line in printed for token in json.loads(line)["ids"]]


def test_the_scorecard_counts_what_encode_gives(cli):
    rows = cli.json("audit", "bytes", "latin", "--corpus", "en", "--corpus", "fa", "--parallel")
    for row in rows:
        ids = ids_of(cli, row["tokenizer"], LINES[row["corpus"]])
        words = len(" ".join(LINES[row["corpus"]]).split())
        assert (row["tokens"], row["types"]) == (len(ids), len(set(ids)))
        assert row["fertility"] == len(ids) / words
    assert [row["text"] for row in rows] == ["seen", "held out"] * 2
    assert rows[1]["premium"] == rows[1]["tokens"] / rows[0]["tokens"]
    assert rows[3]["premium"] is None and "withheld" in rows[3]["warnings"]["premium"][0]


def test_held_out_lines_are_measured_alone(cli):
    spared, seen = cli.json("audit", "bytes", "latin", "--corpus", "en", "--held-out")
    assert spared["tokens"] == len(ids_of(cli, "bytes", filter(is_held_out, LINES["en"]))) > 0
    assert (spared["text"], seen["text"]) == ("held out", "seen")


def test_parallel_corpora_are_kept_and_need_equal_lines(cli):
    assert "60 lines and “ko” has 50" in cli.refused("parallel", "en", "ko")
    assert "not parallel" in cli.refused("audit", "bytes", "--parallel")
    cli.run("parallel", "fa", "en")
    premiums = {row["corpus"]: row["premium"] for row in cli.json("audit", "bytes")}
    assert premiums["fa"] == 1 and premiums["en"] < 1 and premiums["ko"] is None
    assert cli.json("parallel", "--clear") == {"corpora": []}


def test_fertility_counts_the_words_of_a_treebank(cli):
    words = ["図書館", "で", "日本語", "の", "本", "を", "読みました"]
    rows = [f"{n}\t{word}" + "\t_" * 7 + "\tSpaceAfter=No\n" for n, word in enumerate(words, 1)]
    cli.run("add", cli.write("ja.conllu", "".join(rows)))
    (row,) = cli.json("audit", "bytes", "--corpus", "ja")
    assert row["fertility"] == len("".join(words).encode()) / 7
    assert "fertility" not in row["warnings"] and "continued" in row["warnings"]


def test_bad_names_are_refused(cli):
    assert "fertility" in cli.refused("audit", "bytes", "--metric", "fertile")
    assert "named twice" in cli.refused("why", "bytes", "bytes")
    assert "nowhere" in cli.refused("findings", "bytes", "--corpus", "nowhere")


def test_why_ranks_causes_down_to_characters(cli):
    (found,) = cli.json("why", "bytes", "--corpus", "fa")
    first, text = found["causes"][0], "".join(LINES["fa"])
    assert sum(cause["total"] for cause in found["causes"]) == found["cuts"]
    assert first["cause"] == "bytes"
    assert (first["items"][0]["text"], first["items"][0]["total"]) == ("ا", text.count("ا"))
    assert "Split into bytes" in cli.run("why", "bytes", "--corpus", "fa")


def test_findings_hold_for_trained_tokenizers_too(cli):
    found = cli.json("findings", "bytes", "latin", "--corpus", "ko")
    assert [(f["tokenizer"], f["kind"]) for f in found[:2]] == [
        ("latin", "illusion"),
        ("bytes", "bytes"),
    ]
    assert "seems to beat bytes" in found[0]["sentence"]


def test_baselines_equal_plain_counting(cli):
    def grams(n):
        return lambda line: [
            "^" * (not at) + word[at : at + n]
            for word in line.split()
            for at in range(0, len(word), n)
        ]

    rows = {row["name"]: row for row in cli.json("baselines", "bytes", "--corpus", "fa")}
    cuts = {"characters": list, "words": str.split}
    cuts |= {"character bigrams": grams(2), "character trigrams": grams(3)}
    for name, cut in cuts.items():
        held, rest = (
            [token for line in LINES["fa"] if is_held_out(line) == side for token in cut(line)]
            for side in (True, False)
        )
        expected = len(held + rest), len({*held, *rest}), sum(token not in rest for token in held)
        assert (rows[name]["tokens"], rows[name]["types"], rows[name]["unknown"]) == expected


def test_variants_cost_what_the_respelled_text_does(cli):
    respellings = {
        ("ko", "decomposed"): lambda line: unicodedata.normalize("NFD", line),
        ("fa", "arabic-letters"): lambda line: line.replace("ی", "ي").replace("ک", "ك"),
        ("fa", "zwnj-as-space"): lambda line: line.replace("\u200c", " "),
        ("fa", "zwnj-absent"): lambda line: line.replace("\u200c", ""),
        ("en", "upper-case"): str.upper,
    }
    rows = {(row["corpus"], row["variant"]): row for row in cli.json("variants", "bytes")}
    for key, respell in respellings.items():
        assert rows[key]["respelled"] > 0
        assert rows[key]["tokens"] == len(ids_of(cli, "bytes", map(respell, LINES[key[0]])))
    assert rows["en", "zwnj-absent"]["respelled"] == 0


def test_quotes_are_curled_by_their_place(cli):
    cli.add("\"it's 'so'\"", "quoted")
    rows = cli.json("variants", "bytes", "--corpus", "quoted")
    (curly,) = (row for row in rows if row["variant"] == "curly-quotes")
    assert {word["after"] for word in curly["worst"]} == {"“it’s", "‘so’”"}


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.names, self.addresses = set(), []
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]


def test_the_web_report_is_whole_and_text_stays_text(cli, qapp):
    cli.run("rename", "tokenizer", "latin", TRAP)
    cli.run("gold", cli.write("gold.tsv", "cats\tcat @@s\n<b>x\t<b> @@x\n"))
    cli.run("judge", "bytes", "e", "--as", "junk", "--note", "<img src=x>")
    cli.run("report", "bytes", TRAP, "--out", cli.folder / "report.html")
    page = (cli.folder / "report.html").read_text("utf-8")
    tags = Tags(page)
    assert not tags.names & {"s", "script", "link"}
    assert all(address.startswith(("#", "data:image/png")) for address in tags.addresses)
    for text in (TRAP, "<img src=x>", "cut everywhere", "Rényi efficiency", "size 400"):
        assert html.escape(text) in page
    assert all(corpus["sha256"] in page for corpus in cli.json("list")["corpora"])
    assert all(f"{row['tokens']:,}<" in page for row in cli.json("audit", "bytes"))


def test_the_pdf_has_pages_and_carries_its_fonts(cli, qapp):
    cli.run("report", "bytes", "--corpus", "fa", "--out", cli.folder / "report.pdf")
    data = (cli.folder / "report.pdf").read_bytes()
    assert len(re.findall(rb"/Type /Page\b", data)) > 2
    assert data.startswith(b"%PDF") and b"/FontFile" in data


def test_a_report_that_cannot_be_written_is_refused_first(cli):
    assert ".html or .pdf" in cli.refused("report", "bytes", "--out", cli.folder / "report.doc")
    assert "no folder" in cli.refused("report", "bytes", "--out", cli.folder / "no" / "r.pdf")
