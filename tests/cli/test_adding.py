"""Archives, notes, texts added twice, and the corpus check."""

import gzip
import io
import stat
import unicodedata
import zipfile

import pytest

from tests.support.data import corpus_lines, corpus_path
from tests.support.office import docx, paragraphs, xlsx, zipped
from tests.support.texts import sample_lines

LINES = sample_lines("ko")[:20]
TEXT = "\n".join(LINES) + "\n"
MARKED = "".join(f"<p>{line}</p>" for line in LINES)


def test_every_kind_of_file_gives_the_same_corpus_and_is_noticed(cli):
    clean = cli.add(TEXT, "clean")
    files = {
        "한 글.DOCX": docx(paragraphs(LINES)),
        "word-without-ending": docx(paragraphs(LINES)),
        "page.htm.gz": gzip.compress(MARKED.encode("cp949")),
        "edition.xml": f"<TEI><text>{MARKED}</text></TEI>",
        "sheet.xlsx": xlsx([["text"], *zip(LINES)]),
        "table.tsv": "A title\t\n\nid\tText\n" + "".join(f"1\t{line}\n" for line in LINES),
        "both.zip": zipped(
            {"b/2.docx": docx(paragraphs(LINES[5:])), "a.txt": "\r".join(LINES[:5])}
        ),
    }
    for name, content in files.items():
        added = cli.json("add", cli.write(name, content))
        assert added["sha256"] == clean["sha256"], name
        assert "same text as the corpus “clean”" in added["notes"][-1]


def test_a_file_that_comes_twice_is_named(cli):
    first, other = cli.write("a.txt", "one\n"), cli.write("b.txt", "two\n")
    copy = cli.write("copy.txt", "two\r\n".encode("utf-16"))
    added = cli.json("add", first, other, copy)
    assert added["notes"] == ["copy.txt has the same text as b.txt, so it is there twice."]
    assert "same text as a.txt in “a”" in cli.json("add", first, "--name", "again")["notes"][0]
    assert cli.add("three")["notes"] == []


def test_each_file_has_its_own_encoding_and_it_is_told(cli):
    cli.write("texts/new.txt", "새 글")
    cli.write("texts/old.txt", TEXT.encode("cp949"))
    added = cli.json("add", cli.folder / "texts")
    assert [file["encoding"] for file in added["files"]] == ["utf-8", "cp949"]
    assert "old.txt as Korean (CP949)" in added["notes"][0]


def test_bad_bytes_are_replaced_only_when_asked(cli):
    path = cli.write("a.txt", TEXT.encode() + b"a\xffb")
    assert "line 21 holds the byte FF" in cli.refused("add", path)
    added = cli.json("add", path, "--replace-bad-bytes")
    assert "1 place (line 21" in added["notes"][0]
    assert [(f["kind"], f["examples"][0]["shown"]) for f in added["check"]] == [
        ("mojibake", "a\ufffdb")
    ]


def test_nothing_leaves_an_archive(cli):
    outside = cli.write("outside.txt", "outside")
    link = zipfile.ZipInfo("link.txt")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr(link, str(outside))
        for name in ("../outside.txt", str(outside), "__MACOSX/._a.txt", "~$a.docx", "inner.zip"):
            archive.writestr(zipfile.ZipInfo(name), "inside")
    path = cli.write("in/a.zip", packed.getvalue())
    added = cli.json("add", path)
    assert cli.json("corpus", "a")["commonest"] == [{"word": "inside", "count": 2}]
    assert "Left out 4 files" in added["notes"][0] and outside.read_text() == "outside"
    assert {p for p in cli.folder.rglob("*") if p.is_file()} == {outside, path, cli.project}


def test_metadata_in_a_folder_is_passed_over(cli):
    for name in ("a.txt", "info.json", "speakers.tsv", "mets.xml"):
        cli.write(f"texts/{name}", "<mets/>")
    cli.write("texts/more.zip", zipped({"b.xml": "<TEI><text>two</text></TEI>"}))
    added = cli.json("add", cli.folder / "texts")
    assert [file["format"] for file in added["files"]] == ["text", "tei"]
    assert "info.json, mets.xml, speakers.tsv" in added["notes"][0]


def locked(data):
    at = data.index(b"PK\x01\x02") + 8
    return data[:at] + b"\1" + data[at + 1 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"a.txt": TEXT})[:-30], "damaged or cut short"),
        (locked(zipped({"a.txt": TEXT})), "password"),
        (zipped({"a.png": "x"}), "holds no text files"),
        (zipped({"content.xml": "<a/>"}), "save it as .docx"),
        (gzip.compress(b"a".ljust(257, b"\0") + b"ustar\0"), "tar archive"),
    ],
    ids=range(5),
)
def test_an_archive_that_cannot_be_read(cli, content, cause):
    assert cause in cli.refused("add", cli.write("a.zip", content))


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("the\t9\nof\t5\nfox\t1\n", "counts", 15),
        ('{"text": "a b"}\n{"text": "c"}\n', "jsonl", 3),
        ("1\tHi" + "\t_" * 8 + "\n\n", "conllu", 1),
        ("<!DOCTYPE html><p>a <b>b</b></p>", "html", 2),
        ("Chapter 1\nChapter 2\nChapter 3\n", "text", 6),
        ("1 one\n2 two\n3 three\n", "text", 6),
    ],
)
def test_a_file_named_as_text_is_read_as_what_it_holds(cli, text, kind, words):
    added = cli.add(text)
    assert (added["files"][0]["format"], added["words"]) == (kind, words)
    assert cli.add(text, "plain", "--format", "text")["words"] == len(text.split())


def test_counts_and_text_do_not_make_one_corpus(cli):
    files = cli.write("a.txt", "some text"), cli.write("b.txt", "the 9\nof 5\nfox 1\n")
    assert "two corpora" in cli.refused("add", *files)


def test_a_tsv_file_without_a_heading_stays_text(cli):
    added = cli.json("add", cli.write("a.tsv", "book\tکتاب\ntext\tمتن\n"))
    assert added["words"] == 4 and "--format csv" in added["notes"][0]


def found(cli, name="corpus"):
    findings = cli.json("check", name, "--limit", 9)
    return {
        f["kind"]: (f["count"], [(e["line"], e["match"]) for e in f["examples"]]) for f in findings
    }


def test_the_check_finds_each_fault(cli):
    lines = ["آب", "کمی ا\u0653ب", "يک گل", "پاي\u0654یز", "a\x07b\tc", "", "", "آب", "می\u200cرود"]
    for text, encoding in (("café", "cp1252"), ("привет", "cp1251"), ("سلام", "cp1256")):
        lines.append(text.encode().decode(encoding))
    lines.append("привет".encode("cp1251").decode("cp1252"))
    cli.add("\n".join(lines))
    assert found(cli) == {
        "normalization": (2, [(2, "ا\u0653ب"), (4, "پاي\u0654یز")]),
        "arabic-letters": (1, [(3, "يک")]),
        "controls": (1, [(5, "\x07")]),
        "mojibake": (4, [(10, "Ã©"), *enumerate(lines[10:], 11)]),
        "repeats": (1, [(1, "آب")]),
    }
    assert "(probably “привет”)" in cli.run("check", "corpus")
    assert "a[U+0007]b" in cli.run("add", cli.write("again.txt", "a\x07b"))


def test_sound_text_has_no_findings(cli):
    others = ["ذهب الولد إلى المدرسة في الصباح", "„Gruß“, « café… »", "ړندې سترګې لري", "päätää"]
    cli.add("\n".join([*sample_lines("en", "de", "tr", "ko", "ja", "zh"), *others]))
    assert found(cli) == {}
    assert "found nothing" in cli.run("check", "corpus")


def test_the_check_of_a_table_counts_words(cli):
    cli.add("é\t5\ne\u0301\t4\né\t1\n", "corpus", "--format", "counts")
    assert found(cli) == {"normalization": (1, [(None, "e\u0301")])}


def test_a_large_corpus_is_checked_on_request(cli):
    assert cli.json("add", corpus_path("fa"))["check"] is None
    lines = enumerate(corpus_lines("fa"), 1)
    decomposed = [number for number, line in lines if unicodedata.normalize("NFC", line) != line]
    count, examples = found(cli, "fa")["normalization"]
    assert (count, [line for line, _ in examples]) == (len(decomposed), decomposed[:9])


def test_an_empty_file_is_refused_in_any_encoding(cli):
    assert "empty" in cli.refused("add", cli.write("none.txt", ""), "--encoding", "utf-16")
