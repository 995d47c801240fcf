"""Archives, Word documents and workbooks made in memory."""

import io
import zipfile
from xml.sax.saxutils import escape

from openpyxl import Workbook

_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_CHOICES = "http://schemas.openxmlformats.org/markup-compatibility/2006"


def zipped(members):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def paragraphs(lines):
    return "".join(f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in lines)


def docx(body, prolog="", **other_parts):
    def part(content):
        spaces = f'xmlns:w="{_WORD}" xmlns:mc="{_CHOICES}"'
        return f"{prolog}<w:document {spaces}><w:body>{content}</w:body></w:document>"

    parts = {f"word/{name}.xml": part(text) for name, text in other_parts.items()}
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": part(body), **parts})


def xlsx(rows=None, formats=None, **sheets):
    book = Workbook()
    book.remove(book.active)
    for title, content in (sheets or {"Sheet1": rows}).items():
        sheet = book.create_sheet(title)
        for row in content:
            sheet.append(list(row))
        for cell, shape in (formats or {}).items():
            sheet[cell].number_format = shape
    book.save(out := io.BytesIO())
    members = members_of(out.getvalue())
    del members["docProps/core.xml"]  # it holds the time, and seeded damage must repeat
    return zipped(members)
