"""A damaged file of the kernel cache costs a compile, and nothing else."""

import runpy

import pytest

SOURCE = "from workbench.core.kernel import kernel\n@kernel\ndef double(x):\n    return 2 * x\n"
DAMAGES = [
    lambda _: b"",
    lambda data: data[: len(data) // 2],
    lambda data: bytes(len(data)),
    lambda data: data[:-200] + b"x" * 20 + data[-180:],
]


@pytest.mark.parametrize("ending", ["nbi", "nbc"])
def test_it_is_compiled_again(tmp_path, ending):
    (source := tmp_path / "small.py").write_text(SOURCE)

    def use():
        double = runpy.run_path(source, run_name="workbench")["double"]
        return double(21), sum(double.stats.cache_hits.values())

    assert use() == (42, 0)
    (file,) = tmp_path.rglob(f"*.{ending}")
    for damage in DAMAGES:
        file.write_bytes(damage(file.read_bytes()))
        assert [use(), use()] == [(42, 0), (42, 1)]
