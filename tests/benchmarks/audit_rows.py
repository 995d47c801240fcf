"""The audit's time and memory, against tokenizers 1.0 merely encoding the same text."""

import json
import shutil
import sys
from functools import partial
from itertools import islice
from pathlib import Path

from tests.benchmarks.frame import Line, call, timing, workbench

PEER = "tokenizers 1.0"
LINES_AT_ONCE = 10_000


def audit(bench):
    from tests.support.data import GPT2, MBERT, T5, XLM_R, data_path, published

    project = bench.fresh("audit.workbench")
    tokenizers = {"gpt2": GPT2, "mbert": MBERT, "xlmr": XLM_R, "t5": T5}
    for file in sorted(data_path("parallel").glob("newstest*.txt")):
        workbench("add", project, file)
    for name, repository in tokenizers.items():
        workbench("import", project, published(repository), "--name", name)
    (ours,) = bench.in_turn(partial(first_audit, project, *tokenizers, "--parallel"))
    work = f"audit as a whole process, {len(json.loads(ours.result))} cells"
    notes = f"{ours.megabytes:,.0f} MB; CPU {ours.cpu_seconds:.1f} s"
    yield Line(work, ours.seconds, limit=10, notes=notes)


def encode_only(release, paths, texts):
    """The number of tokens. `release` is the folder of tokenizers 1.0."""
    sys.path.insert(0, release)
    from tokenizers import Tokenizer

    tokens = 0
    for path in paths:
        compiled = Tokenizer.from_file(path).compile()
        for text in texts:
            with Path(text).open(encoding="utf-8") as file:
                while lines := [line.removesuffix("\n") for line in islice(file, LINES_AT_ONCE)]:
                    tokens += sum(map(len, compiled.encode_batch(lines, add_special_tokens=False)))
    return tokens


def first_audit(project, *arguments):
    from tests.support.projects import run_sql

    run_sql(project, "delete from figures")
    return workbench("audit", project, *arguments, "--json")


def against_encoding(bench, project, texts, repositories):
    """Our first audit, the same once it is kept, and the peer."""
    from tests.support.data import published
    from tests.support.releases import installed_release

    paths = {name: published(repository) for name, repository in repositories.items()}
    for name, path in paths.items():
        workbench("import", project, path, "--name", name)
    return bench.in_turn(
        partial(first_audit, project, *paths),
        partial(workbench, "audit", project, *paths, "--json"),
        partial(call, encode_only, installed_release().name, list(paths.values()), texts),
    )


def counted(ours, theirs):
    tokens = sum(cell["tokens"] for cell in json.loads(ours.result))
    return f"{tokens:,} against {theirs.result:,} tokens"


def large(bench):
    from tests.support.data import GPT2

    for text in bench.texts("mixed.txt"):
        workbench("add", project := bench.fresh("audit.workbench"), text)
        ours, kept, theirs = against_encoding(bench, project, [text], {"gpt2": GPT2})
        yield timing(f"audit of GPT-2, {text.name}", ours, PEER, theirs, 3, counted(ours, theirs))
        yield Line("Its memory", ours.megabytes, "MB", limit=900)
        yield Line("The same audit again", kept.seconds, limit=1)


def languages(bench):
    from tests.support.data import GPT2, XLM_R, data_path

    project, folder = bench.fresh("audit.workbench"), bench.scratch / "ntrex"
    shutil.unpack_archive(data_path("NTREX-128.zip"), folder)
    texts = sorted(folder.rglob("newstest*.txt"))
    workbench("add", project, *texts, "--each", "--parallel")
    ours, kept, theirs = against_encoding(bench, project, texts, {"gpt2": GPT2, "xlmr": XLM_R})
    yield timing(
        "audit of GPT-2 and XLM-R, NTREX-128", ours, PEER, theirs, 1, counted(ours, theirs)
    )
    yield Line("The same audit again", kept.seconds)


def memory(bench):
    from tests.support.data import GPT2, published

    def peak(content):
        project, text = bench.fresh("audit.workbench"), bench.fresh("audited.txt")
        text.write_bytes(content)
        workbench("add", project, text)
        workbench("import", project, published(GPT2), "--name", "gpt2")
        return first_audit(project, "gpt2").megabytes

    for path in bench.texts("mixed.txt"):
        lines = path.read_bytes().splitlines(keepends=True)
        tenth = b"".join(lines[::10])
        work = f"Memory of an audit of ten copies of a tenth of {path.name}"
        yield Line(work, peak(tenth * 10), "MB", "one copy", peak(tenth), 1.2)
        line = b" ".join(b"".join(lines[::5]).split())[:30_000_000].rpartition(b" ")[0]
        yield Line("Memory of an audit of one 30 MB line", peak(line), "MB", limit=900)


ROWS = {"audit": audit, "audit-large": large, "audit-languages": languages, "audit-memory": memory}
