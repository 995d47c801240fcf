"""Scoring four published tokenizers on ten parallel files."""

import json
from functools import partial

from tests.benchmarks.frame import Line, workbench


def audit(bench):
    from tests.support.data import GPT2, MBERT, T5, XLM_R, data_path, published

    project = bench.fresh("audit.workbench")
    tokenizers = {"gpt2": GPT2, "mbert": MBERT, "xlmr": XLM_R, "t5": T5}
    for file in sorted(data_path("parallel").glob("newstest*.txt")):
        workbench("add", project, file)
    for name, repository in tokenizers.items():
        workbench("import", project, published(repository), "--name", name)
    (ours,) = bench.in_turn(
        partial(workbench, "audit", project, *tokenizers, "--parallel", "--json")
    )
    work = f"audit as a whole process, {len(json.loads(ours.result))} cells"
    notes = f"{ours.megabytes:,.0f} MB; CPU {ours.cpu_seconds:.1f} s"
    yield Line(work, ours.seconds, limit=10, notes=notes)


ROWS = {"audit": audit}
