"""Every corpus format, packing, encoding and line end."""

import bz2
import gzip
import json
import lzma

import pytest

from workbench.core.errors import WorkbenchError
from workbench.corpus import decoding

TEXT = "one می\u200cرم\n\nthree\u2028x\x85y\n"


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text(read, pack, encoding, end):
    assert read("text", pack(TEXT.replace("\n", end).encode(encoding))) == TEXT.split("\n")[:-1]


@pytest.mark.parametrize("size", [4, 5, 7])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_characters_and_line_ends_may_straddle_reads(read, monkeypatch, size, encoding):
    monkeypatch.setattr(decoding, "_READ_SIZE", size)
    text = (TEXT * 9 + "no end").replace("\n", "\r\n")
    assert read("text", text.encode(encoding)) == text.split("\r\n")


def test_a_named_encoding(read):
    assert read("text", "سلام\n".encode("cp1256"), encoding="cp1256") == ["سلام"]


def test_a_line_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(decoding, "_READ_SIZE", 8)
    monkeypatch.setattr(decoding, "MAX_LINE_BYTES", 20)
    with pytest.raises(WorkbenchError, match="line 2: a line may hold at most"):
        read("text", "a\n" + "b" * 21)


def test_counts(read):
    table = "of\t3000000000\nox 5\n\nNew York\t2 \n"
    assert read("counts", table) == [("of", 3_000_000_000), ("ox", 5), ("New York", 2)]


def test_jsonl(read):
    records = [{"text": "a\nb", "title": "T"}, {"text": "", "title": "🦊"}]
    content = "\n\n".join(map(json.dumps, records))
    assert read("jsonl", content) == ["a\nb", ""]
    assert read("jsonl", content, "title") == ["T", "🦊"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv(read, delimiter):
    content = 'id|Text\r\n1|"a|""b""\r\nc"\r\n\r\n2|d\r\n'.replace("|", delimiter)
    assert read("csv", content) == [f'a{delimiter}"b"\nc', "d"]
    assert read("csv", content, "id") == ["1", "2"]


def test_csv_layout_is_not_text(read):
    assert read("csv", 'id, "text"\n1, "a, b"\n,\n  \n2, c\n') == ["a, b", "c"]
    assert read("csv", "id,text\n1, a\n") == [" a"]
    assert read("csv", "") == []


def test_conllu_prefers_the_text_comment_and_keeps_multiword_tokens_whole(read):
    def row(number, form, misc="_"):
        return "\t".join([number, form, *"_" * 7, misc])

    rows = ["# text = Hi!", "# text_en = no", row("1", "Hi"), row("2", "!"), ""]
    rows += [row("1-2", "zum"), row("1", "zu"), row("2", "dem"), row("2.1", "empty")]
    rows += [row("3", "Haus", "SpaceAfter=No"), row("4", ".")]
    assert read("conllu", "\n".join(rows)) == ["Hi!", "zum Haus."]


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("text", b"ok\ncaf\xe9\n", "not UTF-8 text: line 2 holds the byte E9"),
        ("text", b"ok\n\0", "line 2 holds a NUL"),
        ("text", b"%PDF-1.7", "PDF"),
        ("text", gzip.compress(b"some text\n" * 9, mtime=0)[:-9], "damaged"),
        ("counts", "a\t1\nb\t-2\n", "line 2: expected a word"),
        ("counts", "a\t1.5\n", "line 1: expected a word"),
        ("counts", "red 1 200\n", "several numbers"),
        ("counts", f"a\t{10**19}\n", "the counts pass"),
        ("jsonl", '{"text": "a"}\n{"text"\n', "line 2: this is not valid JSON"),
        ("jsonl", '{"body": "a"}\n', "from: body"),
        ("jsonl", '{"text": "\\ud800"}\n', "surrogate"),
        ("jsonl", '{"text": null, "id": "1"}\n', "Give it a string"),
        ("csv", "id,body\n1,a\n", "first row: id, body"),
        ("csv", "id,text\n1,a,b\n", "line 2: the row has 3 cells"),
        ("csv", 'id,text\n1,"a\n', "not valid CSV"),
        ("conllu", "1 a b\n", "ten tab-separated columns"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place_and_cause(read, kind, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read(kind, content)
