"""The first launch must compile every kernel, or the window would freeze on one later."""

import subprocess
import sys

from tests.support.data import ROOT

# A process of its own, in which no other test has used a kernel.
SCRIPT = """
import importlib, pathlib, sys
from workbench.core import precompiling
from workbench.project import precompile

precompiling._stamp = lambda: pathlib.Path(sys.argv[1])
assert not precompiling.is_precompiled()
precompile.precompile()
assert precompiling.is_precompiled() and not precompiling.start_precompiling()
precompile.precompile_ahead()  # which must bring no signature of its own
for path in pathlib.Path("workbench").rglob("*.py"):
    if "\\n@kernel" in path.read_text("utf-8"):
        module = importlib.import_module(".".join(path.with_suffix("").parts))
        for name, value in vars(module).items():
            options = getattr(value, "targetoptions", None)
            if options and not options.get("no_cpython_wrapper"):
                print(f"{value.__module__}.{name}", len(value.signatures))
"""


def test_it_compiles_each_kernel_for_one_signature(tmp_path):
    command = [sys.executable, "-c", SCRIPT, tmp_path / "stamp"]
    printed = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    signatures = dict(map(str.split, printed.stdout.splitlines()))
    assert len(signatures) > 15
    assert signatures.pop("workbench.tokenizer.batch.unigram._encode") == "2"  # 64 and 32 bits
    assert {name: count for name, count in signatures.items() if count != "1"} == {}
