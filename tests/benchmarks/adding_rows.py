"""Adding a parallel set of 129 languages, against adding the same text as one corpus."""

from tests.benchmarks.frame import Line, workbench


def parallel_set(bench):
    from tests.support.data import data_path

    def add(*options):
        return lambda: workbench(
            "add", bench.fresh("parallel.workbench"), data_path("NTREX-128.zip"), *options
        )

    ours, one = bench.in_turn(add("--each", "--parallel"), add("--name", "all"))
    yield Line(
        "add NTREX-128.zip --each --parallel",
        ours.seconds,
        against="as one corpus",
        theirs=one.seconds,
        limit=2,
    )


ROWS = {"parallel-set": parallel_set}
