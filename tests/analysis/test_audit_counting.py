"""The audit's kernels and its streaming, against plain Python."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
import regex

from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, sample_lines
from workbench.analysis.audit import measure
from workbench.analysis.audit.counting.characters import character_traits, grapheme_clusters
from workbench.analysis.audit.counting.resampling import resample
from workbench.analysis.audit.counting.sums import PairSums
from workbench.analysis.audit.counting.units import LineSource, Spelled, Units
from workbench.core.errors import WorkbenchError
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.chunker import Chunker

# One of each kind that the rules for clusters tell apart.
KINDS = (
    "a\0\n\u0301\u200d\u200c\u093e\u0600\U0001f1e9\u1100\u1161\u11a8가각क\u094d\u1cf5😀\U0001f3fb"
)


def test_grapheme_clusters_are_those_of_the_regex_library():
    random = Random(1)
    texts = list(map("".join, product(KINDS, repeat=3)))
    for _ in range(5000):
        texts.append("".join(random.choices(random.sample(KINDS, 4), k=8)))
    text = Spelled.of(Strings.of(texts))
    begins = np.diff(grapheme_clusters(text, character_traits(text)), prepend=0) > 0
    for row, each in enumerate(texts):
        expected = [found.start() for found in regex.finditer(r"\X", each.replace("\u200c", "\0"))]
        own = begins[text.bounds[row] : text.bounds[row + 1]]
        assert np.flatnonzero(own).tolist() == expected, ascii(each)


def test_pair_sums_survive_growing():
    random, sums, expected = np.random.default_rng(1), PairSums(1), Counter()
    for size in (0, 1, 10, 1000, 70_000):
        rows = random.integers(0, 50_000, (size, 2))
        sums.add(rows)
        for key, amount in rows.tolist():
            expected[key] += amount
    assert sorted(map(tuple, sums.rows().tolist())) == sorted(expected.items())


@pytest.fixture(scope="module")
def auditor():
    return measure.Auditor(train_lines(sample_lines("en", "fa"), size=400, preset="bert").tokenizer)


def units_of(lines, at_once):
    batches = [Strings.of(lines[at : at + at_once]) for at in range(0, len(lines), at_once)]
    return Units.counted(LineSource.of_batches(batches, len(lines)), Chunker(), Progress())


def figures(auditor, units, held_only=False):
    with np.printoptions(threshold=10**6):
        found = auditor.measure(units, held_only, Progress())
        return repr(replace(found, totals=sorted((+found.totals).items())))


@pytest.mark.parametrize("held_only", [False, True])
def test_figures_depend_on_neither_batches_nor_threads(auditor, held_only, monkeypatch):
    lines = sample_lines("en", "fa", "ko") + hostile_lines(Random(1), 200)
    monkeypatch.setenv("WORKBENCH_THREADS", "1")
    expected = figures(auditor, units_of(lines, len(lines)), held_only)
    monkeypatch.setenv("WORKBENCH_THREADS", "3")
    monkeypatch.setattr(measure, "_BATCH_BYTES", 1000)
    units = units_of(lines, 37)
    streamed = replace(units, lines=units.lines._replace(in_memory=False))
    assert figures(auditor, streamed, held_only) == expected


def test_streamed_lines_are_resampled_as_whole_ones_are(auditor):
    random = Random(1)
    lines = [" ".join(["word"] * random.randrange(6)) for _ in range(4321)]
    found = auditor.measure(units_of(lines, 500), False, Progress()).resampled_words
    assert (found.sums == resample(np.array([len(line.split()) for line in lines])).sums).all()


def test_chunks_that_do_not_fit_the_lines_are_counted_again(auditor):
    units = units_of(sample_lines("en"), 50)
    other = replace(units_of(sample_lines("de"), 50), lines=units.lines)
    assert figures(auditor, other) == figures(auditor, units)


def test_a_corpus_that_is_removed_meanwhile_gives_no_figures(auditor):
    units = units_of(sample_lines("en"), 50)
    with pytest.raises(WorkbenchError, match="removed"):
        figures(auditor, replace(units, lines=units.lines._replace(read=list)))


def test_a_changed_line_is_shown_around_its_first_difference(auditor):
    line = "با " * 100 + "t  m" + " با" * 100
    found = auditor.measure(units_of([line], 1), False, Progress())
    assert found.changed_examples == [(line[272:332], line.replace("  ", " ")[272:332])]


@pytest.mark.parametrize(("between", "remedy"), [(" ", "a part of it"), ("", "longest lines")])
def test_a_corpus_past_the_memory_budget_is_refused(cli, monkeypatch, between, remedy):
    cli.add("a small text", "small")
    cli.train("bpe", "--merges", 2)
    cli.add(between.join(map(str, range(6000))), "large")
    monkeypatch.setenv("WORKBENCH_MEMORY_MB", "1")
    assert cli.json("audit", "bpe", "--corpus", "small")
    assert remedy in cli.refused("audit", "bpe", "--corpus", "large")
