"""The benchmark's frame, without any timing."""

import sys

import pytest

from tests.benchmarks.frame import Bench, Line, Sample, python


def test_sides_take_turns_and_each_figure_is_a_median(tmp_path):
    samples = iter([Sample(s, 2 * s, 10 - s, s) for s in (1, 7, 9, 8, 2, 3)])
    ours, theirs = Bench(tmp_path, tmp_path, 1, 3, None).in_turn(*[lambda: next(samples)] * 2)
    assert (ours, theirs) == (Sample(2, 4, 8, 2), Sample(7, 14, 3, 3))


def test_a_limit_bounds_the_ratio_to_a_peer_or_else_the_figure():
    lines = [Line("", 3, theirs=theirs, limit=0.5) for theirs in (6, 5, None)]
    assert [line.missed for line in [*lines, Line("", 3)]] == [False, True, True, False]


@pytest.mark.skipif(sys.platform == "win32", reason="The benchmark needs wait4.")
def test_peak_memory_is_the_measured_process_alone():
    small, large = (python("-S", "-c", f"b'x' * {size}") for size in (1, 100_000_000))
    assert small.megabytes < 40
    assert large.megabytes - small.megabytes == pytest.approx(100, abs=10)
