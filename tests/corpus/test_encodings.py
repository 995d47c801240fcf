"""Encodings without a mark are recognised, or asked about. None is guessed in silence."""

import pytest

from tests.support.texts import sample_lines
from workbench.core.errors import WorkbenchError
from workbench.corpus import decoding
from workbench.corpus.decoding import BadBytes, UnsureEncoding

RUSSIAN = [
    "Утром мы пошли в библиотеку, где нас уже ждал старый учитель.",
    "Он показал нам словарь, который составлял больше двадцати лет.",
]


def lines_in(language, encoding):
    """The sample as that encoding can hold it. Windows writes Persian's yeh as the Arabic one."""
    lines = RUSSIAN if language == "ru" else sample_lines(language)[:40]
    lines = [line.replace("ی", "ي") if encoding == "cp1256" else line for line in lines]
    return [line.encode(encoding, "ignore").decode(encoding) for line in lines]


@pytest.mark.parametrize("language", ["en", "fa", "ko", "zh"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_wide_text_without_a_mark(read, language, encoding):
    lines = lines_in(language, encoding)
    for named in (None, encoding[:6]):
        assert read("text", "\r\n".join(lines).encode(encoding), encoding=named) == lines
    assert read("text", lines[0].encode(encoding)) == lines[:1]


@pytest.mark.parametrize(
    ("language", "encoding"),
    [
        ("de", "cp1252"),
        ("tr", "cp1254"),
        ("ru", "cp1251"),
        ("fa", "cp1256"),
        ("ko", "cp949"),
        ("ja", "cp932"),
        ("ja", "euc_jp"),
        ("ja", "iso2022_jp"),
        ("zh", "gb18030"),
        ("zh", "cp950"),
    ],
)
def test_old_encodings_are_recognised(read, language, encoding):
    lines = lines_in(language, encoding)
    assert read("text", "\r\n".join(lines).encode(encoding)) == lines
    assert read.stream.detected


def test_an_old_encoding_may_show_only_after_many_reads_of_ascii(read, monkeypatch):
    monkeypatch.setattr(decoding, "_READ_SIZE", 100)
    lines = ["plain"] * 500 + lines_in("ko", "cp949")
    assert read("text", "\n".join(lines).encode("cp949")) == lines


def test_too_few_bytes_are_asked_about(read):
    with pytest.raises(UnsureEncoding, match=r"line 2 holds the byte E9.*--encoding"):
        read("text", b"tea\ncaf\xe9")
    assert read("text", b"tea\ncaf\xe9", encoding="cp1252") == ["tea", "café"]


@pytest.mark.parametrize("size", [7, 1 << 20])
@pytest.mark.parametrize("language", ["de", "fa", "zh"])
def test_a_few_bad_bytes_leave_it_utf8(read, monkeypatch, size, language):
    monkeypatch.setattr(decoding, "_READ_SIZE", size)
    lines = lines_in(language, "utf-8")
    bad = {20: b"\xff", 31: b"\xe9"}
    data = b"\r\n".join(line.encode() + bad.get(k, b"") for k, line in enumerate(lines, 1))
    places = "line 20 holds the byte FF, line 31 holds the byte E9"
    first = places if size > len(data) else places.partition(",")[0]  # it stops at that block
    with pytest.raises(BadBytes, match=f"{first}.*--replace-bad-bytes.*--encoding"):
        read("text", data)
    expected = [line + "\ufffd" * (k in bad) for k, line in enumerate(lines, 1)]
    assert read("text", data, replace=True) == expected
    assert places in read.notes and read.stream.encoding == "utf-8"


def test_stray_bytes_in_ascii_do_not_make_an_encoding(read):
    lines = [line.encode("ascii", "ignore") for line in sample_lines("en")]
    for at, stray in enumerate([b"\xff", b"\xfe", b"\x80", b"\xc3", b"\xf8", b"\xa4"]):
        lines[9 * at + 5] += stray
    with pytest.raises(BadBytes, match="line 6 holds the byte FF"):
        read("text", b"\n".join(lines))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_file_cut_inside_its_last_character(read, encoding):
    with pytest.raises(BadBytes, match="line 2 holds"):
        read("text", "سلام\nسلام".encode(encoding)[:-1])


def test_a_stray_nul_is_a_bad_byte(read):
    lines = [*sample_lines("en")[:5], "a\0b"]
    with pytest.raises(BadBytes, match=r"line 6 holds a NUL byte.*--replace-bad-bytes"):
        read("text", "\n".join(lines))
    assert read("text", "\n".join(lines), replace=True)[-1] == "a\ufffdb"
    assert "in 1 place (line 6 holds a NUL byte)" in read.notes


def test_many_bad_lines_are_not_all_listed(read):
    with pytest.raises(BadBytes, match="line 5 holds the byte 81, and there are more"):
        read("text", b"a\x81\n" * 50, encoding="cp1252")


def test_only_line_feeds_and_returns_end_lines(read):
    assert read("text", "a\fb\x0bc\x1cd\u2029\r\r\n\n\r") == ["a\fb\x0bc\x1cd\u2029", "", "", ""]


@pytest.mark.parametrize("order", ["le", "be"])
def test_short_chinese_in_utf16_is_never_read_in_the_wrong_order(read, order):
    text = "一个人在一天里看了一本书"
    with pytest.raises(WorkbenchError, match="--encoding utf-16"):
        read("text", text.encode(f"utf-16-{order}"))
    assert read("text", text.encode(f"utf-16-{order}"), encoding="utf-16") == [text]
