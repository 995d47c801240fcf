"""Training against gigabpe, SentencePiece and tokenizers, and our algorithms against each other."""

import json
import zlib
from functools import partial

from tests.benchmarks import trainers
from tests.benchmarks.frame import Line, call, peer, timing, workbench

BPE_PRESETS = ("plain", "gpt2")


def in_application(bench, text, **choices):
    copy, choices = bench.fresh("ours.workbench"), {"size": bench.size, **choices}
    return call(trainers.ours_in_application, bench.indexed(text), copy, choices)


def add_and_train(bench, text, preset):
    project = bench.fresh("ours.workbench")
    added = workbench("add", project, text)
    settings = ("--preset", preset, "--size", bench.size)
    return added.then(workbench("train", project, "--name", "t", *settings))


def gigabpe(bench, text, preset):
    return call(trainers.gigabpe, text, bench.fresh("theirs.json"), bench.size, preset)


def same_merges(bench):
    """A check that both sides did the same work in their last turn."""
    ours = json.loads(workbench("merges", bench.scratch / "ours.workbench", "t", "--json").result)
    theirs = json.loads((bench.scratch / "theirs.json").read_text("utf-8"))["model"]["merges"]
    shared = {(merge["left"], merge["right"]) for merge in ours} & set(map(tuple, theirs))
    return f"{len(shared) / len(ours):.1%} of merges the same"


def bpe(bench):
    against = peer("gigabpe")
    for text in bench.texts():
        for preset in BPE_PRESETS:
            ours, theirs = bench.in_turn(
                partial(in_application, bench, text, preset=preset),
                partial(gigabpe, bench, text, preset),
            )
            work = f"Indexed {text.name} to a saved run, {preset}"
            yield timing(work, ours, against, theirs, 0.5, same_merges(bench))


def bpe_processes(bench):
    against = peer("gigabpe")
    for text in bench.texts("mixed.txt"):
        for preset in BPE_PRESETS:
            ours, theirs = bench.in_turn(
                partial(add_and_train, bench, text, preset), partial(gigabpe, bench, text, preset)
            )
            work = f"add and train, {text.name}, {preset}"
            yield timing(work, ours, against, theirs, 0.5, same_merges(bench))
            yield Line("Its peak memory", ours.megabytes, "MB", against, theirs.megabytes, 1.5)


def unigram(bench):
    """Both sides learn from 19 lines in 20, and encode the others."""
    import sentencepiece

    against, prefix = peer("sentencepiece"), bench.scratch / "theirs"
    for text in bench.texts("en.txt"):
        seen, unseen = bench.fresh("seen.txt"), bench.fresh("unseen.txt")
        with text.open("rb") as lines, seen.open("wb") as kept, unseen.open("wb") as held:
            for line in lines:
                (held if zlib.crc32(line.rstrip(b"\n")) % 20 == 1 else kept).write(line)
        ours, theirs = bench.in_turn(
            partial(add_and_train, bench, seen, "sentencepiece"),
            partial(call, trainers.sentencepiece_unigram, seen, prefix, bench.size),
        )
        yield timing(f"add and train, {text.name}", ours, against, theirs, 0.15)
        ids = workbench("encode", bench.scratch / "ours.workbench", "t", unseen).result
        processor = sentencepiece.SentencePieceProcessor(f"{prefix}.model")
        their_ids = processor.encode(unseen.read_bytes().decode().split("\n")[:-1])
        tokens = len(ids.split()), sum(map(len, their_ids))
        yield Line("Its held-out lines", tokens[0], "tokens", against, tokens[1], 1)


def wordpiece(bench):
    against, output = peer("tokenizers"), bench.scratch / "theirs.json"
    for text in bench.texts():
        ours, theirs = bench.in_turn(
            partial(add_and_train, bench, text, "bert"),
            partial(call, trainers.tokenizers_wordpiece, text, output, bench.size),
        )
        yield timing(f"add and train, {text.name}", ours, against, theirs, 0.4)


def algorithms(bench):
    methods = {
        f"WordPiece by {score}": {"algorithm": "wordpiece", "score": score}
        for score in ("frequency", "ratio", "likelihood")
    } | {"Unigram": {"algorithm": "unigram"}}
    for text in bench.texts("en.txt"):
        sides = (partial(in_application, bench, text, **given) for given in ({}, *methods.values()))
        base, *others = bench.in_turn(*sides)
        for name, ours in zip(methods, others, strict=True):
            yield timing(f"{name}, indexed {text.name}", ours, "our BPE", base)


ROWS = {
    "bpe": bpe,
    "bpe-processes": bpe_processes,
    "unigram": unigram,
    "wordpiece": wordpiece,
    "algorithms": algorithms,
}
