"""The same corpus and settings give the same file, whatever the threads and the hash seed."""

import os
import subprocess
import sys

from tests.support.data import ROOT

# Enough text for several batches in each threaded step.
SCRIPT = """
import hashlib, random
from tests.support.runs import train_lines
from workbench.formats.tokenizer_json import dumps

draw = random.Random(0)
lines = ["".join(draw.choices("aabcdeéی中  ", k=60)) for _ in range(20_000)]
for given in ({}, {"boundary": "continuation"}, {"algorithm": "unigram", "min_count": 20}):
    run = train_lines(lines, size=600, **given)
    record = dumps(run.tokenizer), run.counts.tolist(), run.history.rounds
    print(hashlib.sha256(repr(record).encode()).hexdigest())
"""


def digests(number):
    environment = os.environ | {"WORKBENCH_THREADS": number, "PYTHONHASHSEED": number}
    command = [sys.executable, "-c", SCRIPT]
    return subprocess.check_output(command, cwd=ROOT, env=environment).split()


def test_threads_and_hash_seeds_change_nothing():
    first = digests("1")
    assert len(set(first)) == 3
    assert digests("3") == first
