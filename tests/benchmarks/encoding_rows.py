"""Counting, encoding and sampling under published tokenizers, against the libraries.

The functions that `call` runs import only what they need.
"""

import sys
import time
from functools import partial
from itertools import islice
from pathlib import Path

from tests.benchmarks.frame import THREADS, Line, call, peer, timed, timing, workbench

LINES_AT_ONCE = 10_000  # a whole text's encodings would take many gigabytes
CHANCE = 0.1  # dropout's p, and Unigram's α
MOST_TIES = 5  # lines in which only rounding decides between two cuts, as in `]]]` under XLM-R


def our_counts(project, name):
    """In a running application: the tokenizer and the kernels are loaded, and nothing else."""
    from workbench.analysis.inspection.usage import entry_counts
    from workbench.core.packed.chunks import Texts
    from workbench.core.packed.strings import Strings
    from workbench.core.progress import Progress
    from workbench.project.project import Project
    from workbench.tokenizer.batch.encode import BatchEncoder

    opened = Project.open(Path(project))
    tokenizer = opened.tokenizers.load(name).tokenizer
    BatchEncoder(tokenizer).encode(Texts.of_lines(Strings.of(["warm"])), Progress())
    with timed():
        corpus = opened.corpora["text"]
        return int(entry_counts(tokenizer, corpus, Progress()).sum())


def our_file(bench, project, name, text):
    with bench.fresh("ids.txt").open("wb") as output:
        return workbench("encode", project, name, text, output=output)


def encode_batch(path, text, ours):
    """Only the calls count, not loading, reading or looking at what they return.

    Returns the number of tokens, and of lines whose ids differ in the file `ours`, if given.
    """
    from tokenizers import Tokenizer

    tokenizer, tokens, differing, seconds, cpu = Tokenizer.from_file(path), 0, 0, 0.0, 0.0
    with Path(ours or text).open() as ids:
        for lines in batches_of(text):
            began = time.perf_counter(), time.process_time()
            encodings = tokenizer.encode_batch(lines, add_special_tokens=False)
            seconds += time.perf_counter() - began[0]
            cpu += time.process_time() - began[1]
            tokens += sum(map(len, encodings))
            for encoding in encodings if ours else ():
                differing += list(map(int, next(ids).split())) != encoding.ids
    timed.spent = seconds, cpu
    return tokens, differing


def gigatoken_file(path, text):
    """It keeps the ids in memory, and writes nothing. None for a model that it does not take."""
    import awkward
    import gigatoken

    try:
        tokenizer = gigatoken.Tokenizer.from_json(Path(path).read_bytes())
    except RuntimeError as error:
        if "Unsupported model type" not in str(error):
            raise
        return None
    ids = tokenizer.encode_files(gigatoken.TextFileSource([text], separator=b"\n"))
    return int(awkward.sum(awkward.num(ids)))


def batches_of(text):
    with Path(text).open(encoding="utf-8", newline="\n") as file:
        while lines := [line.removesuffix("\n") for line in islice(file, LINES_AT_ONCE)]:
            yield lines


def tokenizers_dropout(path, text):
    """Like the next, it returns the number of tokens and writes nothing."""
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path)
    tokenizer.model.dropout = CHANCE
    encode = partial(tokenizer.encode_batch_fast, add_special_tokens=False)
    return sum(len(each) for lines in batches_of(text) for each in encode(lines))


def sentencepiece_sampling(path, text):
    from sentencepiece import SentencePieceProcessor

    options = {"enable_sampling": True, "alpha": CHANCE, "nbest_size": -1, "num_threads": THREADS}
    encode = partial(SentencePieceProcessor(path).encode, **options)
    return sum(len(each) for lines in batches_of(text) for each in encode(lines))


def tokenizers_1(release, path, text):
    """`release` is the folder that holds it. It writes nothing."""
    sys.path.insert(0, release)
    from tokenizers import Tokenizer

    encode = partial(Tokenizer.from_file(path).compile().encode_batch, add_special_tokens=False)
    return sum(len(each) for lines in batches_of(text) for each in encode(lines))


def tokens_in(path):
    with path.open("rb") as file:
        return sum(len(line.split()) for line in file)


def compare(bench, text, name, path):
    project = bench.indexed(text)
    checked = iter([None] * (bench.repeats - 1) + [bench.scratch / "ids.txt"])  # in the last turn
    workbench("import", project, path, "--name", name)
    counted, written, theirs, giga = bench.in_turn(
        partial(call, our_counts, project, name),
        partial(our_file, bench, project, name, text),
        lambda: call(encode_batch, path, text, next(checked)),
        partial(call, gigatoken_file, path, text),
    )
    tokens, differing = theirs.result
    if counted.result != tokens or differing > MOST_TIES:
        raise SystemExit(f"The tokens of {text.name} under {name} are not those of tokenizers.")
    against, where = peer("tokenizers"), f"{text.name}, {name}"
    yield timing(f"Token counts, {where}", counted, against, theirs, 0.1, f"{tokens:,} tokens")
    notes = f"lines with other ids: {differing}"
    yield timing(f"encode as a whole process, {where}", written, against, theirs, 0.3, notes)
    if giga.result is None:
        yield Line("The same", written.seconds, notes=f"{peer('gigatoken')} refuses this model")
    else:
        yield timing("The same", written, peer("gigatoken"), giga, None, f"{giga.result:,} tokens")


def encoding(bench, name):
    from tests.support.data import GPT2, MBERT, XLM_R, published

    path = published({"gpt2": GPT2, "mbert": MBERT, "xlmr": XLM_R}[name])
    for text in bench.texts():
        yield from compare(bench, text, name, path)


def own_project(bench, text, path):
    project = bench.fresh("own.workbench")
    workbench("add", project, text, "--name", "text")
    workbench("import", project, path, "--name", "published")
    return project


def fastest(bench):
    from tests.support.data import GPT2, published
    from tests.support.releases import installed_release

    path = published(GPT2)
    for text in bench.texts("mixed.txt"):
        ours, *others = bench.in_turn(
            partial(our_file, bench, own_project(bench, text, path), "published", text),
            partial(call, tokenizers_1, installed_release().name, path, text),
            partial(call, gigatoken_file, path, text),
        )
        if {other.result for other in others} != {tokens_in(bench.scratch / "ids.txt")}:
            raise SystemExit(f"The peers find another number of tokens in {text.name}.")
        peers = zip(("tokenizers 1.0", peer("gigatoken")), others, strict=True)
        (against, theirs), (other, slower) = sorted(peers, key=lambda each: each[1].seconds)
        notes = f"{other} takes {slower.seconds:.2f} s"
        yield timing(f"encode, {text.name}, GPT-2", ours, against, theirs, 1, notes)
        yield Line("Its peak memory", ours.megabytes, "MB", limit=400)


def sampling(bench, path, flag, package, sample):
    for text in bench.texts("mixed.txt"):
        command = ("segment", own_project(bench, text, path), "published", "--corpus", "text")
        segment, out = partial(workbench, *command, flag, CHANCE), bench.fresh("cut.txt")
        joiners, ids, theirs = bench.in_turn(
            partial(segment, "--out", out),
            partial(segment, "--out", out, "--style", "ids"),
            partial(call, sample, path, text),
        )
        work = f"segment {flag} {CHANCE}, {text.name}"
        notes = f"{tokens_in(out):,} against {theirs.result:,} tokens"
        yield timing(f"{work}, as ids", ids, peer(package), theirs, 0.5, notes)
        yield timing(f"{work}, with joiners", joiners, peer(package), theirs, 0.5)


def dropout(bench):
    from tests.support.data import GPT2, published

    return sampling(bench, published(GPT2), "--dropout", "tokenizers", tokenizers_dropout)


def unigram_sampling(bench):
    from tests.support.data import XLM_R, published

    path = published(XLM_R, "sentencepiece.bpe.model")  # a Unigram model, despite its name
    return sampling(bench, path, "--alpha", "sentencepiece", sentencepiece_sampling)


ROWS = {
    **{f"encode-{name}": partial(encoding, name=name) for name in ("gpt2", "mbert", "xlmr")},
    "encode-fastest": fastest,
    "sample-dropout": dropout,
    "sample-unigram": unigram_sampling,
}
