"""The main job in real processes, with names and text that Windows' own encodings cannot hold."""

import csv
import json
import os
import subprocess
import sys

import pytest

from tests.support.data import ROOT
from tests.support.texts import sample_lines

pytestmark = pytest.mark.slow


def test_from_notepad_files_to_an_export_and_a_report(tmp_path):
    (folder := tmp_path / "کار من #1 100%").mkdir()
    project, lines = "طرح ما.workbench", sample_lines("fa")
    texts = {"متن فارسی.txt": ("fa", "utf-8-sig"), "한국어 글.txt": ("ko", "utf-16")}
    for name, (code, encoding) in texts.items():
        (folder / name).write_text("\n".join(sample_lines(code)), encoding, newline="\r\n")

    def run(command, *arguments, stdin=b"", fails=False):
        done = subprocess.run(
            [sys.executable, "-m", "workbench", command, project, *arguments],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "cp1252"},
            input=stdin,
            capture_output=True,
        )
        assert done.returncode == fails, done.stderr.decode()
        assert b"\r" not in done.stdout + done.stderr
        return (done.stderr if fails else done.stdout).decode()

    run("add", "--each", *texts)
    run("train", "--name", "کره‌ای", "--corpus", "한국어 글", "--preset", "gpt2", "--size", "500")
    run("extend", "کره‌ای", "--corpus", "متن فارسی", "--add", "50", "--name", "هر دو")
    exported = json.loads(run("export", "هر دو", "--out", "واژگان نو.json", "--json"))
    assert exported["checked_with"].startswith("tokenizers") and not exported["mismatches"]
    run("import", "واژگان نو.json", "--name", "باز")

    typed = "".join(f"{line}\r\n" for line in lines).encode()
    ids = run("encode", "باز", stdin=typed)
    from tokenizers import Tokenizer

    theirs = Tokenizer.from_file(str(folder / "واژگان نو.json")).encode_batch(lines)
    assert [list(map(int, row.split())) for row in ids.splitlines()] == [e.ids for e in theirs]
    assert run("decode", "باز", stdin=ids.encode()).splitlines() == lines
    assert "한국어 글" in run("audit", "کره‌ای", "باز")
    assert "نیست.txt" in run("add", "نیست.txt", fails=True)

    run("export", "باز", "--format", "vocab-csv", "--out", "جدول.csv")
    with (folder / "جدول.csv").open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.reader(file))) == 1 + 550
    run("report", "باز", "--out", "گزارش.pdf")
    assert (folder / "گزارش.pdf").read_bytes().startswith(b"%PDF")
    left = {path.name for path in folder.iterdir()}
    assert left == {project, *texts, "واژگان نو.json", "جدول.csv", "گزارش.pdf"}
