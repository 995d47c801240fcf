"""Our BPE against the `BpeTrainer` of Hugging Face tokenizers, on the same text and settings.

python tests/benchmarks/training.py FOLDER    (the folder holds en.txt and mixed.txt)
"""

import argparse
import json
import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import tokenizers
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from workbench.actions import adding, training, warming
from workbench.base.progress import Progress
from workbench.formats import tokenizer_json
from workbench.project.file import Project
from workbench.tokenizer.resolve import resolve
from workbench.tokenizer.spelling import BYTE_TOKENS

PRESETS = ("plain", "gpt2", "default")


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def document_of(run):
    return tokenizer_json.write(run.tokenizer, Progress()).files[""].decode()


def train_theirs(run, path):
    """With the normalizer and the pre-tokenizer of our own export."""
    settings, exported = run.settings, Tokenizer.from_str(document_of(run))
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer, tokenizer.pre_tokenizer = exported.normalizer, exported.pre_tokenizer
    trainer = trainers.BpeTrainer(
        vocab_size=settings.size,
        min_frequency=settings.min_count,
        special_tokens=[*settings.specials, *(BYTE_TOKENS if settings.byte_fallback else ())],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet() if settings.base == "bytes" else [],
        show_progress=False,
    )
    # Its own file reader would keep the line ends, and so learn from another text.
    with path.open(encoding="utf-8", newline="\n") as file:
        tokenizer.train_from_iterator((line.rstrip("\r\n") for line in file), trainer)
    return tokenizer


def merges_of(document):
    return {tuple(pair) for pair in json.loads(document)["model"]["merges"]}


def compare(path, presets, size, folder):
    project = Project.create(folder / f"{path.stem}.workbench")
    add, _ = timed(adding.add_corpus, project, [path], "text", adding.Reading(), False, Progress())
    for preset in presets:
        settings = resolve({"preset": preset, "size": size})
        train, (_, run) = timed(training.train, project, preset, settings, {}, Progress())
        theirs, tokenizer = timed(train_theirs, run, path)
        ours = merges_of(document_of(run))
        shared = len(ours & merges_of(tokenizer.to_str())) / len(ours)
        print(
            f"{path.name:10} {preset:8} {add:6.1f} {train:8.1f} {theirs:13.1f} "
            f"{theirs / train:8.1f} {theirs / (add + train):14.1f} {shared:12.2%}",
            flush=True,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", nargs="+", default=["en.txt", "mixed.txt"])
    parser.add_argument("--presets", nargs="+", default=PRESETS, choices=PRESETS)
    parser.add_argument("--size", type=int, default=32_000)
    given = parser.parse_args()
    warming.warm()
    print(f"{given.size:,} entries, tokenizers {tokenizers.__version__}, {os.cpu_count()} cores")
    print("file       preset   add, s train, s tokenizers, s ÷ train ÷ (add + train) same merges")
    with TemporaryDirectory() as folder:
        for name in given.files:
            compare(given.folder / name, given.presets, given.size, Path(folder))


if __name__ == "__main__":
    main()
