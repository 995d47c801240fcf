"""Parity-aware BPE against tokenizers' trainer, on the corpora and parallel text of shared/data."""

import gzip
import shutil
from functools import partial

from tests.benchmarks.frame import ROOT, Line, call, peer, timing, workbench

DATA = ROOT.parent / "shared" / "data"
PARALLEL = {
    "en": "src.eng",
    "fa": "ref.fas",
    "ko": "ref.kor",
    "tr": "ref.tur",
    "de": "ref.deu",
    "fi": "ref.fin",
    "hi": "ref.hin",
    "ja": "ref.jpn",
    "ru": "ref.rus",
    "zh": "ref.zho-CN",
}
FOUR, STEERING = ("en", "fa", "ko", "tr"), 1000
SETTINGS = ("--preset", "gpt2", "--split", "words")


def parallel_path(tag):
    return DATA / "parallel" / f"newstest2019-{PARALLEL[tag]}.txt"


def parallel_lines(tag):
    return parallel_path(tag).read_bytes().decode().split("\r\n")[:-1]


def index(path, tags):
    from workbench import open_project

    project = open_project(path)
    for tag in tags:
        project.add(DATA / "corpora" / f"{tag}.txt.gz", name=tag, language=tag)
        project.add(parallel_path(tag), name=f"{tag}-parallel", language=tag, evaluation=True)
    project.corpora.mark_parallel([f"{tag}-parallel" for tag in tags])


def tokenizers_parity(ours, output, tags, merges):
    """With the pipeline of our tokenizer.json."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    tokenizer = Tokenizer.from_file(str(ours))
    tokenizer.model = models.BPE()
    trainer = trainers.ParityBpeTrainer(
        num_merges=merges,
        min_frequency=2,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    texts = [gzip.decompress((DATA / "corpora" / f"{tag}.txt.gz").read_bytes()) for tag in tags]
    trainer.train_from_iterator(
        tokenizer,
        [text.decode().split("\n")[:-1] for text in texts],
        dev_iterators=[parallel_lines(tag)[:STEERING] for tag in tags],
    )
    tokenizer.save(str(output))


def held_out_tokens(path, tags):
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(str(path))
    encoded = (tokenizer.encode_batch(parallel_lines(tag)[STEERING:]) for tag in tags)
    return [sum(len(line.ids) for line in lines) for lines in encoded]


def worst_over_best(path, tags):
    tokens = held_out_tokens(path, tags)
    return max(tokens) / min(tokens)


def parity(bench):
    against, tags, merges = peer("tokenizers"), list(PARALLEL), 16_000
    indexed, exported, output = map(bench.fresh, ("ten.workbench", "ours.json", "theirs.json"))
    call(index, indexed, tags)

    def train(balance):
        copy = shutil.copyfile(indexed, bench.fresh(f"{balance}.workbench"))
        return workbench(
            "train", copy, "--name", "t", "--merges", merges, "--balance", balance, *SETTINGS
        )

    train("parity")
    workbench("export", bench.scratch / "parity.workbench", "t", "--out", exported)
    ours, classic, theirs = bench.in_turn(
        partial(train, "parity"),
        partial(train, "none"),
        partial(call, tokenizers_parity, exported, output, tags, merges),
    )
    ratios = [worst_over_best(path, tags) for path in (exported, output)]
    fairness = "held-out worst/best {:.3f} against {:.3f}".format(*ratios)
    yield timing("train, ten languages, 16,000 merges", ours, against, theirs, 0.15, fairness)
    yield Line("Its peak memory", ours.megabytes, "MB", "our BPE", classic.megabytes, 1.5)


ROWS = {"parity": parity}
