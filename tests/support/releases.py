"""tokenizers 1.0, which cannot be installed beside 0.23, in a folder and a process of its own."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.data import missing

_RELEASE = "tokenizers==1.0.0"
_SCRIPT = """
import json, sys
sys.path.insert(0, sys.argv[1])
import tokenizers
assert tokenizers.__version__.startswith("1.")
tokenizer = tokenizers.Tokenizer.from_file(sys.argv[2])
if len(sys.argv) > 3:
    tokenizer.save(sys.argv[3])
compiled = tokenizer.compile()
lines = json.load(sys.stdin)
print(json.dumps([list(compiled.encode(line, add_special_tokens=False).ids) for line in lines]))
"""


@cache
def installed_release():
    folder = TemporaryDirectory()
    command = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--target",
        folder.name,
        _RELEASE,
    ]
    return folder if subprocess.run(command, capture_output=True).returncode == 0 else None


def ids_in_tokenizers_1(path, lines, save_as=None):
    """With `save_as`, that release also saves the file, as version 2.0."""
    if (folder := installed_release()) is None:
        missing(f"pip could not fetch {_RELEASE}.")
    arguments = [folder.name, *(str(Path(each)) for each in (path, save_as) if each)]
    done = subprocess.run(
        [sys.executable, "-c", _SCRIPT, *arguments],
        input=json.dumps(lines),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
