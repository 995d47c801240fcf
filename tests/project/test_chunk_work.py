"""Work on a corpus's counted chunks must equal work on its lines, for every pipeline."""

import json
import zlib
from collections import Counter
from itertools import product
from random import Random

import pytest

from tests.support.cli import Cli
from tests.support.texts import CHOICES, PROTECTED, SPECIALS, SPLITS, TABLES, hostile_lines
from workbench.core.progress import Progress
from workbench.project.project import Project
from workbench.tokenizer.batch.words import WordCounter, respell
from workbench.training.assemble import assemble
from workbench.training.choices import BOUNDARY_NAMES, NORMALIZERS
from workbench.training.resolution import resolve

LINES = hostile_lines(Random(0), 250, extra=[*SPECIALS, "\n", "\r"])
NORMALIZERS = [
    (),
    *((name,) for name in NORMALIZERS),
    ("nfkc", "whitespace"),
    ("whitespace", "nfkd", "strip-accents"),
    ("bert", "whitespace"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("chunks"))
    cli.run("add", cli.write("c.jsonl", "\n".join(json.dumps({"text": x}) for x in LINES)))
    return Project.open(cli.project)


def check(project, pipeline, hold_out=False):
    counter = WordCounter(pipeline)
    texts = project.corpora["c"].texts(pipeline, "training" if hold_out else "all", Progress())
    list(counter.add(texts))
    spelled = respell(pipeline, counter.words)
    rows = zip(counter.words, spelled, counter.added.tolist(), counter.counts.tolist(), strict=True)
    found = Counter()
    for plain, word, added, count in rows:
        found[plain if added else word, added] += count
    lines = [x for x in LINES if not hold_out or zlib.crc32(x.encode()) % 20 != 1]
    expected = Counter((w.aligned.text, w.added) for x in lines for w in pipeline.words(x))
    assert (found - expected, expected - found) == ({}, {}), pipeline


@pytest.mark.parametrize("normalize", NORMALIZERS, ids="+".join)
@pytest.mark.parametrize("split", SPLITS)
def test_every_pipeline(project, normalize, split):
    given = {"normalize": normalize, "split": split}
    others = product(BOUNDARY_NAMES, CHOICES["base"])
    settings = (resolve(given | {"boundary": boundary, "base": base}) for boundary, base in others)
    for pipeline in dict.fromkeys(assemble(each)[0] for each in settings):
        check(project, pipeline)


@pytest.mark.parametrize(
    "own", [{"replacements": t} for t in TABLES] + [{"protected": p} for p in PROTECTED], ids=ascii
)
def test_replacement_tables_and_protected_strings(project, own):
    random = Random(ascii(own))
    for split, boundary in product(SPLITS, ["prefix", "none", "suffix"]):
        given = {"split": split, "boundary": boundary, "normalize": random.choice(NORMALIZERS)}
        pipeline = assemble(resolve(given | own))[0]
        if pipeline.works_on_chunks or random.random() < 0.2:
            check(project, pipeline)


@pytest.mark.parametrize(
    "given",
    [{}, {"split": "none"}, {"preset": "gpt2"}, {"split_digits": True}, {"specials": ("a b", "b")}],
)
def test_held_out_lines_are_left_out(project, given):
    check(project, assemble(resolve(given))[0], hold_out=True)
