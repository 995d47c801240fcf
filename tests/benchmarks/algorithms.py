"""The time of WordPiece under each score, and of Unigram, as a multiple of our own BPE's.

python tests/benchmarks/algorithms.py FOLDER    (the folder holds en.txt)
"""

import argparse
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.actions import adding, training, warming
from workbench.base.progress import Progress
from workbench.project.file import Project
from workbench.tokenizer.resolve import resolve
from workbench.tokenizer.settings import CHOICES

METHODS = {
    "bpe": {},
    **{f"wordpiece {s}": {"algorithm": "wordpiece", "score": s} for s in CHOICES["score"]},
    "unigram": {"algorithm": "unigram"},
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", type=int, default=32_000)
    given = parser.parse_args()
    warming.warm()
    times = {name: [] for name in METHODS}
    with TemporaryDirectory() as folder:
        project = Project.create(Path(folder, "benchmark.workbench"))
        text = given.folder / "en.txt"
        adding.add_corpus(project, [text], "en", adding.Reading(), False, Progress())
        for turn in range(3):
            for name, choices in METHODS.items():
                settings, began = resolve({"size": given.size, **choices}), time.perf_counter()
                training.train(project, f"{name} {turn}", settings, {}, Progress())
                times[name].append(time.perf_counter() - began)
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    for name, seconds in medians.items():
        print(f"{name:22} {seconds:6.2f} s {seconds / medians['bpe']:6.2f} × BPE")


if __name__ == "__main__":
    main()
