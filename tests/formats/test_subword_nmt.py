"""Preset `subword-nmt` against the tool itself."""

import gc
import io
from collections import Counter

import pytest
from subword_nmt.apply_bpe import BPE, read_vocabulary
from subword_nmt.learn_bpe import learn_bpe

from tests.support.cli import Cli
from tests.support.data import corpus_lines

# The tool is slow: so each whole corpus to the first merges, and its start far into the ties.
RUNS = [(name, *run) for name in ("ko", "fa_ud", "de") for run in ((None, 100), (300, 600))]


def their_codes(lines, merges):
    codes = io.StringIO()
    gc.disable()  # it would spend much of its time there
    try:
        learn_bpe(lines, codes, merges)
    finally:
        gc.enable()
    return codes.getvalue()


def segmented(cli, name, lines, *options):
    """In subword-nmt's notation."""
    path = cli.write("lines.txt", "\n".join(lines) + "\n")
    return [
        " ".join(t[:-4] if t.endswith("</w>") else t + "@@" for t in line.split(" ") if t)
        for line in cli.lines("encode", name, path, "--tokens", *options)
    ]


@pytest.fixture(scope="module", params=RUNS, ids=str)
def trained(request, tmp_path_factory):
    language, length, merges = request.param
    cli, lines = Cli(tmp_path_factory.mktemp("nmt")), corpus_lines(language)[:length]
    cli.add("\n".join(lines))
    assert cli.train("t", "--preset", "subword-nmt", "--merges", merges)["merges"] == merges
    return cli, lines, their_codes(lines, merges)


def test_the_merges_are_the_same(trained):
    cli, _, codes = trained
    ours = [f"{merge['left']} {merge['right']}" for merge in cli.json("merges", "t")]
    assert ours == codes.split("\n")[1:-1]


def test_the_segmentation_is_the_same(trained):
    cli, lines, codes = trained
    assert segmented(cli, "t", lines) == list(map(BPE(io.StringIO(codes)).segment, lines))


def test_its_codes_can_be_imported(trained):
    cli, lines, codes = trained
    options = ("--preset", "subword-nmt", "--alphabet", "".join(set("".join(lines)) - {" "}))
    cli.run("import", cli.write("codes", codes), "--name", "c", "--format", "merges", *options)
    assert segmented(cli, "c", lines[:300]) == segmented(cli, "t", lines[:300])


def test_the_vocabulary_threshold_is_the_same(cli):
    german, finnish = corpus_lines("de")[:300], corpus_lines("fi")[:300]
    cli.add("\n".join(german), "de")
    cli.add("\n".join(finnish), "fi")
    cli.train("t", "--preset", "subword-nmt", "--merges", 500)
    codes = their_codes(german + finnish, 500)
    plain = list(map(BPE(io.StringIO(codes)).segment, german))
    counts = Counter(piece for line in plain for piece in line.split(" "))
    for threshold in (2, 20):
        vocabulary = read_vocabulary([f"{piece} {n}" for piece, n in counts.items()], threshold)
        expected = list(map(BPE(io.StringIO(codes), vocab=vocabulary).segment, german + finnish))
        assert expected[:300] != plain
        assert segmented(cli, "t", german + finnish, "--threshold", threshold, "de") == expected
