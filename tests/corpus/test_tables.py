"""Tables of counts, of text and of gold, as programs and spreadsheets save them."""

import csv
import datetime
import io
import json

import pytest

from tests.support.data import data_path
from tests.support.office import members_of, xlsx, zipped
from workbench.core.errors import WorkbenchError
from workbench.corpus.decoding import TextStream
from workbench.corpus.readers import READERS

COUNTS = [("the", 1234567), ("nan", 23456), ("null", 1200), ("010", 999), ('"', 45), (",", 12)]
COUNTS += [("می\u200cرود", 7), (";", 3), ("count", 2), ("the", 1)]
GOLD = [("unkind", "un|kind"), ("nan", "nan"), ("010", "010"), ('"', '"'), ("null", "null")]
GOLD += [("کتاب\u200cها", "کتاب\u200c|ها"), ("힘겨운", "힘겹|ㄴ"), ("walked", "walk|ed")]
TOPS = {
    "bare": [],
    "known": [["HEAD"]],
    "unknown": [["OTHER"]],
    "titled": [["Survey of 2024"], [], ["HEAD"]],
    "titled like a heading": [["Word frequency"], ["Word segmentation"], [], ["HEAD"]],
    "described": [["Exported", "2024-05-01"], ["Rows", 10], [], ["HEAD"]],
    "titled unknown": [["My list"], [], ["OTHER"]],
}


def table(rows, top, headings, flipped):
    above = [headings.get(row[0], row) if row else row for row in TOPS[top]]
    return [row[::-1] if flipped else row for row in [*above, *rows]]


def saved(rows, style):
    if style == "xlsx":
        return xlsx(rows)
    how, delimiter = style
    if how == "joined":
        return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)
    quoting = csv.QUOTE_ALL if how == "all quoted" else csv.QUOTE_MINIMAL
    csv.writer(out := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    return out.getvalue()


STYLES = [(how, mark) for how in ("joined", "quoted", "all quoted") for mark in "\t,;"]
STYLES += [("joined", " "), "xlsx"]


@pytest.mark.parametrize("style", STYLES, ids=str)
@pytest.mark.parametrize("top", TOPS)
def test_counts_in_every_layout(read, style, top):
    for flipped in (False, True):
        headings = {"HEAD": ["Word", "Frequency"], "OTHER": ["sana", "määrä"]}
        assert read("counts", saved(table(COUNTS, top, headings, flipped), style)) == COUNTS
        assert ("left out" in read.notes) == (top not in ("bare", "known"))


@pytest.mark.parametrize("style", STYLES, ids=str)
@pytest.mark.parametrize("top", TOPS)
def test_gold_in_every_layout(gold, style, top):
    for flipped, mark in ((False, " @@"), (True, "+"), (False, "-")):
        rows = [(word, cut.replace("|", mark)) for word, cut in GOLD]
        headings = {"HEAD": ["Word", "Morphemes"], "OTHER": ["sana", "jako"]}
        assert gold(saved(table(rows, top, headings, flipped), style)) == GOLD
        assert ("left out" in gold.notes) == (top not in ("bare", "known"))


@pytest.mark.parametrize("delimiter", "\t; ")
@pytest.mark.parametrize("mark", ",.'\xa0\u202f٬")
def test_thousands(read, delimiter, mark):
    rows = [(word, f"{count:,}".replace(",", mark)) for word, count in COUNTS]
    assert read("counts", saved(rows, ("joined", delimiter))) == COUNTS


@pytest.mark.parametrize(
    ("content", "field", "note"),
    [
        ("a\t1 200\nb\t۳۴\n", None, ""),
        ('a,"1,200"\nb,34\n', None, "“1,200” as 1200"),
        ("a\t1200.0\nb\t34,00\n", None, ""),
        ("a\t1.2E+03\nb\t34\n", None, "“1.2E+03” as 1200"),
        ("   1200 a\n     34 b\n", None, ""),
        ("a, 1200\nb, 34\n", None, ""),
        ('"a" 1200\n"b" 34\n', None, ""),
        ("sep=;\na;1200;\n;;\nb;34;\n", None, ""),
        ("a\t1200\nb\t34\nTotal\t1234\n", None, "sum of the others"),
        ("1\ta\t1200\n2\tb\t34\n", None, "counts from column 3"),
        (",word,docs,count\n0,a,9,1200\n1,b,7,34\n", None, "counts from column 4"),
        ("N\ta\t1200\t0.97\nN\tb\t34\t0.03\n", None, "words from column 2"),
        ("w,x,y\na,9,1200\nb,7,34\n", "w,y", "w  x  y"),
        ("a,9,1200\nb,7,34\n", "1,3", ""),
        (xlsx([[], [None, "a", 1200], [None, "b", "34"]]), None, ""),
        (xlsx(Notes=[["Year", 2024]], Data=[["a", 1200], ["b", 34]]), None, "not “Notes”"),
    ],
    ids=lambda value: "xlsx" if isinstance(value, bytes) else None,
)
def test_other_ways_to_write_counts(read, content, field, note):
    assert read("counts", content, field) == [("a", 1200), ("b", 34)]
    assert note in read.notes and bool(note) == bool(read.notes)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("the 1,234\nof 5,678\n", [("the", 1234), ("of", 5678)]),
        ('"a"\t5\nb\t4\n', [('"a"', 5), ("b", 4)]),
        ('"\t5\nb\t4\n"\t3\n', [('"', 5), ("b", 4), ('"', 3)]),
        ("5,a\n4,said,\n3,b\n", [("a", 5), ("said,", 4), ("b", 3)]),
        ("010\t5\n2024\t4\n", [("010", 5), ("2024", 4)]),
        ("a\t1\nb\t1\ntotal\t2\nc\t1\n", [("a", 1), ("b", 1), ("total", 2), ("c", 1)]),
        ("word\t9\ncount\t8\n", [("word", 9), ("count", 8)]),
        (xlsx([[10, 5], [True, 4]], {"A1": "000"}), [("010", 5), ("TRUE", 4)]),
    ],
    ids=lambda value: "xlsx" if isinstance(value, bytes) else None,
)
def test_words_that_look_like_something_else(read, content, rows):
    assert read("counts", content) == rows


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\t1.234\nb\t5.678\n", "line 1: “1.234” may be a fraction"),
        ("a\t1.234\nb\t5,678\n", "may be a fraction"),
        ("a\t0.123\nb\t5\n", "line 1: expected"),
        ("a\tn/a\nb\t5\nc\t4\n", "line 1: expected"),
        ("a\t\nb\t5\nc\t4\n", "line 1: expected"),
        ("word\tcount\na\tmany\nb\t5\n", "line 2: expected"),
        ("sana\tmäärä\na\tmany\nb\t5\n", "expected"),
        ("a,1,234\nb,5\nc,4\n", "line 1: .* has 3 cells"),
        ("a,9,1200\nb,7,34\n", "several columns of numbers.*--field"),
        ("Once upon a time\nthere was a fox.\n", "line 1: expected"),
        (xlsx([["a", 5], ["b", 1.234]]), "row 2: expected"),
        (xlsx([["a", 5], [datetime.date(2024, 3, 1), 2]]), "row 2: the spreadsheet has turned"),
        (xlsx([["a", 5], ["#NAME?", 2]]), "turned a word into “#NAME"),
        (xlsx([["a", 5]])[:-40], "damaged"),
    ],
    ids=lambda value: "xlsx" if isinstance(value, bytes) else None,
)
def test_doubtful_counts_are_refused(read, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read("counts", content)


@pytest.mark.parametrize("part", ["xl/workbook.xml", "xl/worksheets/sheet1.xml"])
def test_a_workbook_may_define_no_entity(read, part):
    members = members_of(xlsx([["a", 5]]))
    members[part] = b'<!DOCTYPE x [<!ENTITY e "text">]>' + members[part]
    with pytest.raises(WorkbenchError, match="XML entity “e”"):
        read("counts", zipped(members))


def test_a_table_of_counts_is_streamed():
    file = io.BufferedReader(io.BytesIO(b"word\t5\n" * 1_000_000))
    next(READERS["counts"].read(TextStream(file, "file"), None))
    assert file.tell() < 3_000_000


TEXTS = ['"Well," she said; "no".', "nan", "", 'a 5" nail', "سلام، دنیا"]


@pytest.mark.parametrize("style", [s for s in STYLES if s[0] != "joined" or s[1] == "\t"], ids=str)
@pytest.mark.parametrize("top", ["known", "titled", "described"])
def test_a_column_of_text_in_every_layout(read, style, top):
    for flipped in (False, True):
        rows = table(list(enumerate(TEXTS)), top, {"HEAD": ["id", "Body "]}, flipped)
        assert read("csv", saved(rows, style), "body") == TEXTS


@pytest.mark.parametrize(
    ("content", "field"),
    [
        ("text\na, b\nc\n", None),
        ('text\n"a, b"\nc\n', None),
        ("1\ta, b\n2\tc\n", "2"),
        ('id,text\n1,"a, b",\n2,c,\n', None),
        ('sep=,\nid,text,\n1,"a, b",\n2,c,\n', None),
    ],
)
def test_other_columns_of_text(read, content, field):
    assert read("csv", content, field) == ["a, b", "c"]


def test_excel_escapes_control_characters(read):
    assert read("csv", xlsx([["text"], ["a_x000D_\nb_x0007_"]])) == ["a\nb\x07"]


def test_a_quotation_mark_far_down_a_tsv_file_is_text(read):
    texts = ["plain"] * 3000 + ['"Go', 'now," he said.']
    assert read("csv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts)) == texts


def test_a_cell_that_says_text_is_not_a_heading(read):
    with pytest.raises(WorkbenchError, match="first row: id, kind"):
        read("csv", "id,kind\n1,text\n2,sound\n")


def test_a_json_array_and_a_field_in_a_field(read):
    records = [{"translation": {"fa": text, "en": "x"}} for text in TEXTS]
    assert read("jsonl", json.dumps(records, indent=2), "translation.fa") == TEXTS
    with pytest.raises(WorkbenchError, match=r"record 1.*from: translation\.fa, translation\.en"):
        read("jsonl", json.dumps(records))


@pytest.mark.parametrize(
    "content",
    [
        "unkindly,un,kind,ly\nice cream,ice,cream,\nfox,fox,,\n",
        "unkindly un kind ly\nice cream ice cream\nfox fox\n",
        "1\t unkindly \tun+kind+ly \t010\n2\tice cream\tice+cream\t001\n3\tfox\tfox\t000\n",
        "gloss;analysis;form\nADV;un.kind.ly;unkindly\nN;ice.cream;ice cream\nN;fox;fox\n",
    ],
)
def test_other_ways_to_write_gold(gold, content):
    assert gold(content) == [("unkindly", "un|kind|ly"), ("ice cream", "ice|cream"), ("fox", "fox")]


def test_gold_that_does_not_spell_its_words_keeps_its_first_row(gold):
    rows = [("was", "be"), ("cats", "cat|s"), ("went", "go|ed"), ("me", "I")]
    assert gold("".join(f"{w}\t{cut.replace('|', '+')}\n" for w, cut in rows)) == rows


def test_gold_in_an_old_encoding(gold):
    rows = [
        ("도서관에서", "도서관|에서"),
        ("학생들이", "학생|들|이"),
        ("먹었습니다", "먹|었|습니다"),
    ]
    text = "".join(f"{word},{cut.replace('|', '+')}\r\n" for word, cut in rows)
    assert gold(text.encode("cp949")) == rows
    assert "CP949" in gold.notes


@pytest.mark.parametrize(
    "content", ["cats\tcat+s\ndogs\n", "cat @@s\t100\n", "Once upon a time\nthere was a fox\n"]
)
def test_what_is_no_gold_is_refused(gold, content):
    with pytest.raises(WorkbenchError, match="expected a word"):
        gold(content)


@pytest.mark.parametrize("name", ["fas.clitics.word.tsv", "sigmorphon2022/mon.word.test.gold.tsv"])
def test_real_gold_is_read_as_it_is_written(gold, name):
    text = data_path("gold", name).read_text(encoding="utf-8")
    rows = [line.split("\t") for line in text.split("\n")[:-1]]
    assert gold(text) == [(row[0], row[1].replace(" @@", "|")) for row in rows]
