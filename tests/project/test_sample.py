"""The shipped sample is what today's code would build, and shows a problem with its cure."""

import runpy

from tests.support.data import ROOT
from tests.support.projects import rows_of


def test_it_is_up_to_date_and_names_no_folder(cli):
    cli.run("sample")
    runpy.run_path(str(ROOT / "packaging" / "make_sample.py"))["build"](cli.folder / "new")
    assert str(ROOT).encode() not in cli.project.read_bytes()
    assert rows_of(cli.project) == rows_of(cli.folder / "new"), "Run packaging/make_sample.py."


def test_one_tokenizer_is_unfair_and_the_other_fair(cli):
    cli.run("sample")
    rows = cli.json("audit", "English-only", "Balanced")
    unfair, fair = (
        max(row["premium"] for row in rows if row["tokenizer"] == name)
        for name in ("English-only", "Balanced")
    )
    assert unfair > 4 and fair < 1.15
    assert cli.json("morphology", "Balanced", "--gold", "Turkish, model-labelled")["left_out"] == 0
