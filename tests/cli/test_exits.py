"""The exit code and the last words of a command that is interrupted, or cannot write."""

import os
import signal
import subprocess
import sys

import pytest

from tests.support.child import cap_files, needs_fork
from tests.support.cli import invoke
from tests.support.data import ROOT
from tests.support.projects import current_project
from tests.support.texts import sample_lines
from workbench.project.project import Project
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.training.unigram.estimator import UnigramEstimator


@pytest.fixture(autouse=True)
def _ctrl_c_is_heard():
    """A shell starts a background job with it ignored, and the command respects that."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupt_after(monkeypatch, owner, name):
    original = getattr(owner, name)

    def interrupted(*given):
        monkeypatch.setattr(owner, name, original)
        result = original(*given)
        signal.raise_signal(signal.SIGINT)
        return result

    monkeypatch.setattr(owner, name, interrupted)


@pytest.mark.parametrize("when", [(UnigramEstimator, "advance"), (BatchEncoder, "__init__")])
def test_interrupted_training_keeps_the_size_and_exits_130(cli, monkeypatch, when):
    cli.add("\n".join(lines := sample_lines("fa")))
    interrupt_after(monkeypatch, *when)
    result = invoke("train", cli.project, "--name", "u", "--algorithm", "unigram", "--size", 500)
    assert (result.exit_code, result.stdout) == (130, "Trained “u”: 500 entries.\n")
    assert len(cli.tokens("u", lines[0])) < len(lines[0])


@pytest.mark.parametrize("command", ["remove tokenizer bpe", "rename tokenizer bpe new"])
def test_finished_work_is_reported_although_ctrl_c_follows(cli, monkeypatch, command):
    verb, *rest = command.split()
    current_project(cli.project)
    interrupt_after(monkeypatch, sys.modules["workbench.cli.output"], "print_result")
    result = invoke(verb, cli.project, *rest)
    assert (result.exit_code, result.stderr) == (130, "") and "“bpe”" in result.stdout


def test_ctrl_c_before_any_change_stops_the_command(cli, monkeypatch):
    current_project(cli.project)
    interrupt_after(monkeypatch, Project, "open")
    result = invoke("remove", cli.project, "tokenizer", "bpe")
    assert (result.exit_code, result.stderr) == (130, "Stopped.\n")
    assert cli.json("show", "bpe")


def test_ctrl_c_at_start_up_is_quiet():
    script = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda e, a: e == "import" and a[0] == "click" and signal.raise_signal(2))
runpy.run_module("workbench", run_name="__main__")
"""
    ended = subprocess.run([sys.executable, "-c", script, "-h"], cwd=ROOT, capture_output=True)
    assert (ended.returncode, ended.stderr) == (130, b"")


def test_a_file_that_ends_early_is_not_called_aborted(cli, monkeypatch):
    def fail(_):
        raise EOFError("Ran out of input")

    monkeypatch.setattr(Project, "open", fail)
    assert "ended too early" in cli.refused("list")


def start(*arguments, unbuffered="", **options):
    command = [sys.executable, "-m", "workbench", *map(str, arguments)]
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    return subprocess.run(command, cwd=ROOT, env=environment, stderr=subprocess.PIPE, **options)


@needs_fork
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_output_that_falls_short_is_an_error(cli, unbuffered):
    text = cli.write("text.txt", "the reader reads\n" * 9000)
    encode = ("encode", current_project(cli.project), "bpe", text)
    for command, room in ((encode, 40_000), (["--version"], 5)):
        with (cli.folder / "out").open("wb") as out:
            cap = lambda room=room: cap_files(room)  # noqa: E731
            ended = start(*command, unbuffered=unbuffered, stdout=out, preexec_fn=cap)
        assert ended.returncode == 1
        assert ended.stderr == b"Error: The output could not be written whole: File too large.\n"


def test_a_closed_pipe_is_quiet(cli):
    reading, writing = os.pipe()
    os.close(reading)
    ended = start("list", current_project(cli.project), stdout=writing)
    os.close(writing)
    assert ended.returncode and not ended.stderr
