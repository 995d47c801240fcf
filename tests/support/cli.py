"""The command line, run in this process."""

import json
import sys
from contextlib import contextmanager

from click.testing import CliRunner

from workbench.cli.main import workbench


class _Runner(CliRunner):
    @contextmanager
    def isolation(self, *arguments, **options):
        with super().isolation(*arguments, **options) as streams:
            sys.stdout.reconfigure(newline="\n")  # as `main` does, for Windows
            yield streams


def invoke(*arguments, stdin=None):
    """click's result. An exception that a user would see as a traceback is raised."""
    return _Runner().invoke(workbench, list(map(str, arguments)), stdin, catch_exceptions=False)


class Cli:
    """Commands on one project, whose path goes in after the command's name."""

    def __init__(self, folder):
        self.folder = folder
        self.project = folder / "test.workbench"

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, command, *arguments, stdin=None):
        """What a successful command prints."""
        result = invoke(command, self.project, *arguments, stdin=stdin)
        assert result.exit_code == 0, result.stderr
        return result.stdout_bytes.decode()

    def json(self, command, *arguments, stdin=None):
        return json.loads(self.run(command, "--json", *arguments, stdin=stdin))

    def lines(self, command, *arguments, stdin=None):
        return self.run(command, *arguments, stdin=stdin).split("\n")[:-1]

    def refused(self, command, *arguments, stdin=None):
        """The message of a command that must fail and leave every file as it was."""
        before = self._files()
        result = invoke(command, self.project, *arguments, stdin=stdin)
        assert result.exit_code != 0, result.stdout
        assert result.stdout == ""
        assert self._files() == before
        return result.stderr

    def add(self, text, name="corpus", *options):
        return self.json("add", self.write(f"{name}.txt", text), *options)

    def train(self, name, *options):
        return self.json("train", "--name", name, *options)

    def tokens(self, name, text, *options):
        return self.json("encode", name, *options, stdin=text + "\n")["tokens"]

    def _files(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}
