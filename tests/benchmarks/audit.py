"""The time to score four published tokenizers on ten parallel files, beside merely encoding them.

python -m tests.benchmarks.audit
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tokenizers import Tokenizer

from tests.support.cli import Cli
from tests.support.data import GPT2, MBERT, T5, XLM_R, data_path, parallel_lines, published
from workbench.actions import warming

TOKENIZERS = {"gpt2": GPT2, "mbert": MBERT, "xlmr": XLM_R, "t5": T5}


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def encode_with_peer(lines):
    for repository in TOKENIZERS.values():
        Tokenizer.from_file(str(published(repository))).encode_batch(lines)


def main():
    warming.warm()
    lines = parallel_lines()
    with TemporaryDirectory() as folder:
        cli = Cli(Path(folder))
        for file in sorted(data_path("parallel").glob("newstest*.txt")):
            cli.run("add", file, "--name", file.stem)
        for name, repository in TOKENIZERS.items():
            cli.run("import", published(repository), "--name", name)
        command = [sys.executable, "-m", "workbench", "audit", cli.project, *TOKENIZERS]
        turns = [
            (
                seconds(lambda: subprocess.check_output([*command, "--parallel", "--json"])),
                seconds(lambda: encode_with_peer(lines)),
            )
            for _ in range(3)
        ]
    ours, peer = map(statistics.median, zip(*turns, strict=True))
    print(f"The whole process: {ours:.1f} s, {ours / peer:.1f} × encoding in tokenizers")


if __name__ == "__main__":
    main()
