"""Tables for a paper."""

import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from workbench.core.table import FigureCell, Figures, Shares, Table, name_column, number_column
from workbench.core.table_styles import Grid, as_html, as_latex, as_markdown
from workbench.core.unicode.display import Surface, display_text, without_isolates

NAMES = [
    "a_b 5% #1 $x$ & {y} ~^\\",
    "<s>|**bold** `code` &amp;",
    "[x](y)",
    "*first",
    "کتاب\u200cها را نمی\u200cخوانیم",
    "gpt2 on زبان فارسی 2",
    "한국어",
]
TOKENS = [display_text(each) for each in ("▁کتاب", Surface("ها\u200c".encode(), "##"), " ɛ̃")]


def table_of(names):
    count = len(names)
    columns = [
        name_column("Name_#", names),
        number_column("Tokens", "", [12345.678] * (count - 1) + [None]),
        Shares("Share %", "", np.full(count, 1 / 3)),
    ]
    return Table(count, columns, title="50% of فارسی")


def cells_in(page):
    rows = ElementTree.fromstring(f"<div>{page}</div>").iter("tr")
    return [[without_isolates("".join(cell.itertext())) for cell in row] for row in rows]


@pytest.mark.parametrize(
    "as_page", [as_html, lambda grid: MarkdownIt("js-default").render(as_markdown(grid))]
)
def test_a_parser_reads_back_the_text_and_the_rounded_figures(as_page):
    heading, *rows = cells_in(as_page(Grid.of(table_of(NAMES))))
    assert heading == ["Name_#", "Tokens", "Share %"]
    assert [row[0] for row in rows] == NAMES
    assert rows[0][1:] == ["12,346", "33.3%"] and rows[-1][1] == "–"


def test_a_line_break_stays_in_its_cell_and_a_warning_is_explained():
    figures = Figures("F", "", [FigureCell(1.0, "1.00×", ["unknown tokens"])])
    lines = as_markdown(Grid.of(Table(1, [name_column("N", ["a\nb"]), figures]))).split("\n")
    assert lines[2] == r"| a\[U+000A\]b | ⚠ 1.00× |" and "may mislead" in lines[-1]


def test_latex_asks_for_fonts_only_when_it_needs_them():
    plain = as_latex(Grid.of(table_of(NAMES[:4]), title="Plain"))
    assert r"a\_b 5\% \#1 \$x\$ \& \{y\}" in plain and r"& 12,346 & 33.3\% \\" in plain
    assert "fontspec" not in plain
    persian = as_latex(Grid.of(table_of(NAMES)))
    assert r"gpt2 on \inRightToLeft{\inArabic{زبان} \inArabic{فارسی}} 2" in persian


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("xelatex"), reason="XeLaTeX is not installed")
def test_latex_compiles_with_the_packages_that_it_names_and_lacks_no_letter(tmp_path):
    tables = [as_latex(Grid.of(table_of(rows))) for rows in (NAMES + TOKENS, NAMES * 7, ["x" * 90])]
    packages = "".join(re.search(r"\\usepackage\{.*?\}", each)[0] for each in tables)
    source = [rf"\documentclass{{article}}{packages}\begin{{document}}", *tables, r"\end{document}"]
    (tmp_path / "t.tex").write_text("\n".join(source), "utf-8")
    subprocess.run(["xelatex", "-halt-on-error", "t.tex"], cwd=tmp_path, check=True, input=b"")
    assert b"Missing character" not in (tmp_path / "t.log").read_bytes()
