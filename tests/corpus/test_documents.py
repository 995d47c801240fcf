"""Word documents, web pages and TEI editions."""

import pytest

from tests.support.office import docx, paragraphs, xlsx
from workbench.core.errors import WorkbenchError

WORD = """
<w:p><w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr>
  <w:r><w:t>می</w:t></w:r>
  <w:r><w:t xml:space="preserve">\u200cروم </w:t><w:tab/><w:t>a&amp;b</w:t></w:r>
</w:p>
<w:p/>
<w:p><w:r><w:br w:type="page"/><w:t>one</w:t><w:br/><w:t>x</w:t><w:noBreakHyphen/></w:r>
  <w:del><w:r><w:delText>old</w:delText><w:tab/></w:r></w:del><w:ins><w:r><w:t>ray</w:t></w:r></w:ins>
  <w:r><w:instrText>PAGE</w:instrText></w:r></w:p>
<w:tbl><w:tr><w:tc><w:p><w:r><w:ruby><w:rt><w:r><w:t>ほん</w:t></w:r></w:rt>
  <w:rubyBase><w:r><w:t>本</w:t></w:r></w:rubyBase></w:ruby></w:r></w:p></w:tc></w:tr></w:tbl>
<w:p><w:r><w:t>out</w:t><mc:AlternateContent>
  <mc:Choice><w:p><w:r><w:t>box</w:t></w:r></w:p></mc:Choice>
  <mc:Fallback><w:p><w:r><w:t>box</w:t></w:r></w:p></mc:Fallback>
</mc:AlternateContent><w:t>side</w:t></w:r></w:p>
"""
PAGE = """<!DOCTYPE html><html><head><title>Tab</title><style>p {}</style>
<script>if (a < b) write("<p>no</p>")</script><body><h1>A  <b>bo</b>ld
title</h1><!-- no --><p>می&zwnj;روم&nbsp;&lt;s&gt;<br>next
<p><ruby>本<rp>(<rt>ほん<rp>)</ruby>を
  読む<ul><li>one<li>two</ul><pre>
 a  b
c</pre>end"""
EDITION = """<?xml version="1.0"?><!DOCTYPE TEI SYSTEM "tei.dtd">
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Header</title></teiHeader>
<text><body><head>One</head><p>It was <hi>ve</hi>ry
   cold<note>An <p>aside</p>.</note>&mdash;said <choice> <sic>teh</sic> <corr>the</corr> </choice>
   ea<pb n="2"/>rl, walk
   <lb break="no"/>ing<lb/>home.</p><lg><l>A verse</l><l><![CDATA[<b>]]></l></lg>
</body></text></TEI>
"""


def test_word(read):
    lines = ["می\u200cروم \ta&b", "", "one", "x\u2011ray", "本", "box", "outside"]
    assert read("docx", docx(WORD, footnotes=paragraphs(["aside"]), header1="<w:p/>")) == lines
    assert read.notes == "file: left out its footnotes."


def test_html(read):
    lines = ["A bold title", "می\u200cروم\xa0<s>", "next", "本を読む", "one", "two", " a  b", "c"]
    assert read("html", PAGE) == [*lines, "end"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_tei(read, encoding):
    lines = ["One", "It was very cold—said teh earl, walking home.", "A verse", "<b>"]
    assert read("tei", EDITION.encode(encoding)) == lines
    assert "1 “note”, 1 “corr”" in read.notes


@pytest.mark.parametrize(
    ("kind", "markup"),
    [
        ("html", '<meta charset="windows-1251"><p>да</p>'),
        ("tei", '<?xml version="1.0" encoding="windows-1251"?><TEI><text>да</text></TEI>'),
    ],
)
@pytest.mark.parametrize("encoding", ["cp1251", "utf-8"])
def test_a_declared_encoding_counts_unless_the_file_was_saved_anew(read, kind, markup, encoding):
    assert read(kind, markup.encode(encoding)) == ["да"]


@pytest.mark.parametrize("definition", ['"text"', 'SYSTEM "{file}"'])
def test_entities_are_never_expanded(read, tmp_path, definition):
    (file := tmp_path / "other.txt").write_text("text")
    prolog = f"<!DOCTYPE x [<!ENTITY e {definition.format(file=file)}>]>"
    documents = {
        "tei": f"{prolog}<TEI><text>&e;</text></TEI>",
        "docx": docx("<w:p><w:r><w:t>&e;</w:t></w:r></w:p>", prolog),
    }
    for kind, content in documents.items():
        with pytest.raises(WorkbenchError, match="XML entity “e” is not expanded"):
            read(kind, content)


def test_a_dtd_is_not_loaded(read, tmp_path):
    (file := tmp_path / "tei.dtd").write_text('<!ENTITY e "text">')
    with pytest.raises(WorkbenchError, match="XML entity “e”"):
        read("tei", f'<!DOCTYPE TEI SYSTEM "{file}"><TEI><text>&e;</text></TEI>')


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("tei", "<TEI><text>\n<p></text></TEI>", "not well-formed XML.*line 2"),
        pytest.param("html", "<p>a\n" + "<a " * 999, "line 2: .* never closed", id="open"),
        ("tei", "<rss/>", "not TEI.*--format text"),
        ("docx", "plain", "not a Word document"),
        ("docx", b"\xd0\xcf\x11\xe0\xa1\xb1", "old or password-protected"),
        ("docx", xlsx([["a"]]), "Excel workbook"),
        ("csv", docx(""), "Word document, not a table"),
        ("text", r"{\rtf1\ansi text}", "RTF"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_another_kind_of_file_is_named(read, kind, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read(kind, content)
