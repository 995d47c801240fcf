"""What goes into a project file comes out again."""

import json
import os
import shutil
import sqlite3
import zlib
from collections import Counter
from contextlib import closing
from dataclasses import replace
from random import Random

import pytest

from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, random_settings
from workbench.core.errors import Cancelled
from workbench.core.packed.chunks import cut_line
from workbench.core.progress import Progress
from workbench.corpus.readers.detection import Reading
from workbench.project.project import Project
from workbench.training.origin import CorpusUse


@pytest.mark.parametrize("seed", range(20))
def test_a_run_is_loaded_as_it_was_saved(tmp_path, seed):
    random = Random(seed)
    lines = hostile_lines(random, 100, extra=["\0", "<s>"])
    run = train_lines(lines, size=650, **random_settings(random))
    run = replace(run, corpora=(CorpusUse("c", "0" * 64, 0.5),))
    project = Project.create(tmp_path / "p.workbench")
    project.tokenizers.keep("t", run)
    loaded = project.tokenizers.load("t")

    def facts(run):
        tokenizer, history = run.tokenizer, run.history
        return (
            vars(run) | {"tokenizer": None, "history": None, "counts": run.counts.tolist()},
            vars(history) | {"steps": history.steps.tolist()},
            (tokenizer.pipeline, tokenizer.decoder, tokenizer.vocabulary.tokens),
            [tokenizer.encode(line) for line in lines],
        )

    assert facts(loaded) == facts(run)


def test_lines_chunks_and_their_cache_all_hold_the_corpus(cli):
    lines = hostile_lines(Random(0), 25_000, extra=["\n", "\r"])
    cli.run("add", cli.write("c.jsonl", "\n".join(json.dumps({"text": x}) for x in lines)))
    counts, held = Counter(), Counter()
    for line in lines:
        chunks = [(chunk, not at) for at, chunk in enumerate(cut_line(line))]
        counts.update(chunks)
        held.update(chunks if zlib.crc32(line.encode()) % 20 == 1 else [])
    expected = [(*chunk, count, held[chunk]) for chunk, count in counts.items()]
    project = Project.open(cli.project)
    corpus = project.corpora["c"]

    def stored():
        found = corpus.store.chunks()
        columns = (found.chunks.strings, found.chunks.initial, found.chunks.counts, found.held_out)
        return list(zip(*(column.tolist() for column in columns), strict=True))

    assert [line for block in corpus.store.lines(2) for line in block] == lines
    assert stored() == expected
    with project.write() as db:
        assert db.execute("delete from chunk_cache").rowcount > 1
    assert stored() == expected


def test_a_project_is_one_file_that_needs_no_other(cli):
    cli.add("red fox\nred hen\n")
    cli.train("t", "--merges", 3)
    (cli.folder / "corpus.txt").unlink()
    assert list(cli.folder.iterdir()) == [cli.project]
    name = "a #1 % کتاب" if os.name == "nt" else "a #1 ?% کتاب"
    cli.project = shutil.move(cli.project, cli.folder / f"{name}.workbench")
    cli.train("again", "--like", "t")
    assert cli.json("merges", "again") == cli.json("merges", "t")


def test_removing_leaves_no_rows_behind(cli):
    cli.add("red fox\nred hen\n")
    cli.train("t", "--merges", 3)
    cli.run("remove", "corpus", "corpus")
    cli.run("remove", "tokenizer", "t")
    tables = ["sources", "blocks", "chunks", "chunk_cache", "entries", "merges", "run_corpora"]
    with closing(sqlite3.connect(cli.project)) as db:
        assert [table for table in tables if db.execute(f"select * from {table}").fetchall()] == []


def test_a_cancelled_addition_changes_nothing(cli):
    cli.add("red fox\n")
    before, path = cli.project.read_bytes(), cli.write("more.txt", "red hen\n")
    progress = Progress(lambda status: progress.cancel())
    with pytest.raises(Cancelled):
        Project.open(cli.project).corpora.add([path], "more", Reading(), False, progress)
    assert cli.project.read_bytes() == before
