"""The same corpus and settings give the same file, whatever the threads and the hash seed."""

import os
import subprocess
import sys

from tests.support.data import ROOT

# Enough text for several batches in each threaded step.
SCRIPT = """
import hashlib, random
from tests.support.runs import train_lines
from tests.support.files import dumps

def hash_of(text):
    return hashlib.sha256(text.encode()).hexdigest()

draw = random.Random(0)
lines = ["".join(draw.choices("aabcdeéی中  ", k=60)) for _ in range(20_000)]
others = [{"preset": "bert", "score": "likelihood"}, {"ngram": 3, "shortlist": 50}]
for given in ({}, *others, {"algorithm": "unigram", "min_count": 20}):
    run = train_lines(lines, size=600, **given)
    model = run.tokenizer.vocabulary.tokens if "ngram" in given else dumps(run.tokenizer)
    record = model, run.counts.tolist(), run.history.rounds
    print(hash_of(repr(record)))
for _ in range(15):  # every pair ties
    run = train_lines(["ab ac ad ae"], preset="bert", min_count=1, merges=2)
    print(hash_of(dumps(run.tokenizer)))
"""


def digests(number):
    environment = os.environ | {"WORKBENCH_THREADS": number, "PYTHONHASHSEED": number}
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, cwd=ROOT, env=environment).split()


def test_threads_and_hash_seeds_change_nothing():
    first = digests("1")
    assert (len(first), len(set(first))) == (4 + 15, 4 + 1)
    assert digests("3") == first
