"""The report's first page, its sections and its size."""

import hashlib
import html
import json
import re
import shutil
import subprocess

import pytest

from tests.support.cli import invoke
from tests.support.texts import sample_lines
from workbench.core.table import Table, name_column, number_column
from workbench.project.project import Project
from workbench.render.report.blocks import ReportTable
from workbench.render.report.parts import table_blocks


@pytest.fixture
def cli(cli, qapp):
    for code in ("en", "fa", "ko"):
        cli.add("\n".join(sample_lines(code)[:40]), code)
    cli.run("parallel", "en", "fa", "ko")
    cli.train("english", "--preset", "gpt2", "--size", 400, "--corpus", "en")
    cli.train("all", "--size", 900)
    return cli


def written(cli, *arguments):
    cli.run("report", *arguments, "--out", cli.folder / "r.html")
    return (cli.folder / "r.html").read_text("utf-8")


def headings(page):
    return re.findall("<h2[^>]*>(.*?)</h2>", page)


def test_the_summary_gives_the_audits_answer_its_cause_and_a_cure(cli):
    page = written(cli, "english", "all", "--section", "none", "--title", "<i>Fair?")
    summary, rows = page[: page.index("<nav>")], cli.json("audit", "english")
    worst = max(rows, key=lambda row: row["premium"])
    assert "<h1>&lt;i&gt;Fair?</h1>" in summary
    assert f"{worst['premium']:.1f}×" in summary and "split into bytes" in summary
    assert "Add entries" in summary
    assert "text flatters english." in summary and summary.count("which flatters it") == 1
    charted = "{corpus}, english: {premium:.2f}× [{premium_low:.2f}–{premium_high:.2f}]"
    assert all(charted.format(**row) in summary for row in rows[1:])
    assert headings(page) == ["Methods", "Tokenizers and corpora"]


def test_the_sources_can_be_checked(cli):
    page = written(cli, "all", "--section", "none")
    tokens = list(Project.open(cli.project).tokenizer("all").vocabulary.tokens)
    assert hashlib.sha256(json.dumps(tokens).encode()).hexdigest() in page
    assert all(corpus["sha256"] in page for corpus in cli.json("list")["corpora"])
    assert "fa.txt" in page and str(cli.folder) not in page
    assert "120 lines" in page and "bootstrap" in page


def test_other_commands_results_are_sections(cli):
    edit = Project.open(cli.project).extend("english", "fa", 30, "mended")
    chosen = [f"--section={key}" for key in ("repairs", "sizes", "fairness", "comparisons")]
    page = written(cli, "english", "mended", *chosen)
    assert headings(page)[:-2] == ["Comparisons", "Size curves", "Fairness", "Repairs"]
    compared = cli.json("compare", "english", "mended", "--corpus", "fa", "--all-lines")
    assert html.escape(compared["sentence"]) in page
    assert f"{cli.json('audit', 'mended')[0]['gini']:.3f}" in page
    before, after = next(each for each in edit.corpora if each.name == "fa").effect.tokens
    assert f'>{before:,}</td><td class="number">{after:,}<' in page
    assert "Suggested size" in page and "added 30 entries" in page
    assert headings(written(cli, "english", "--section", "repairs"))[0] == "Methods"


def test_a_balanced_tokenizer_is_set_against_an_unbalanced_one(cli):
    cli.train("even", "--size", 900, "--balance", "equal")
    page, measured = written(cli, "even", "--section", "fairness"), cli.json("fairness", "even")
    assert all(f">{each['unbalanced_cost']:.2f}<" in page for each in measured["languages"])


def test_a_wide_long_table_loses_no_column_and_says_what_it_leaves_out():
    names = [f"c{k}" for k in range(20)]
    columns = [name_column("Name", ["x"] * 50), *(number_column(n, "", range(50)) for n in names)]
    *tables, note = table_blocks(Table(50, columns, ranked=True))
    assert all(isinstance(each, ReportTable) and each.headings[0] == "Name" for each in tables)
    assert [name for each in tables for name in each.headings[1:]] == names
    assert f"first {len(tables[0].rows)} of 50" in note.text


def test_more_corpora_bring_no_more_pictures(cli):
    pictures = []
    for numbers in (range(9), range(9, 18)):
        for number in numbers:
            cli.add("\n".join(sample_lines("fa")[number : number + 2]), f"more{number}")
        page = written(cli, "english", "--section", "causes", "--section", "samples")
        pictures.append(page.count("<img"))
    assert pictures[1] <= pictures[0] and "8 of the 21 corpora" in page and "more17" in page


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_the_summary_keeps_to_its_page_with_many_tokenizers(cli):
    names = [f"a-tokenizer-with-a-long-name-{number}" for number in range(12)]
    for number, name in enumerate(names):
        cli.train(name, "--preset", "gpt2", "--size", 300 + number, "--corpus", "en")
    cli.run("report", *names, "--section", "none", "--out", out := cli.folder / "r.pdf")
    text = subprocess.run(["pdftotext", out, "-"], capture_output=True, check=True).stdout.decode()
    first, second, *_ = text.split("\f")
    assert "as a multiple of en" in first and "Add entries" in first
    assert second.startswith("The other tokenizers") and names[-1] in second


def test_any_commands_tables_can_be_printed_for_a_paper(cli):
    printed = invoke("--tables", "latex", "audit", cli.project, "all").stdout
    assert printed.startswith("% Needs") and printed.rstrip().endswith(r"\end{table}")
    assert all(f"& {row['tokens']:,} &" in printed for row in cli.json("audit", "all"))
