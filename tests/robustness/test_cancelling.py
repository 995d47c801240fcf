"""Cancelling at any point changes nothing, or keeps a tokenizer that works."""

from itertools import count
from random import Random

import pytest

from tests.support.operations import OPERATIONS, PROJECT, contents, lay_out, renew, run
from tests.support.runs import train_lines
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress, current_progress
from workbench.project.project import Project


@pytest.mark.parametrize("operation", ["create", "add", "train", "extend", "export", "segment"])
def test_a_cancelled_command(operation, tmp_path, monkeypatch):
    template, folder, check = lay_out(tmp_path / "template"), tmp_path / "work", Progress.check

    def attempt(last):
        checks = count()

        def cancelling(progress):
            if progress is current_progress() and next(checks) == last:
                progress.cancel()
            check(progress)

        monkeypatch.setattr(Progress, "check", cancelling)
        return run(renew(folder, template), OPERATIONS[operation]).exit_code, next(checks)

    before, (_, checks) = contents(template), attempt(None)
    for last in {0, checks - 1, Random(operation).randrange(checks)}:
        if attempt(last)[0]:
            assert contents(folder) == before
        else:
            assert operation in ("train", "extend")
            tokenizer = Project.open(folder / PROJECT).tokenizers.load("new").tokenizer
            assert tokenizer.encode("the reader").ids
        assert not list(folder.rglob(".*"))


def test_saving_can_be_cancelled_unless_it_would_lose_a_finished_run(tmp_path):
    project = Project.create(tmp_path / PROJECT)
    large = train_lines(["".join(map(chr, range(0x4E00, 0x5E00)))], merges=0)
    with Progress().running() as progress:
        progress.cancel()
        with pytest.raises(Cancelled):
            project.tokenizers.keep("imported", large)
        progress.resume()
        progress.cancel()
        project.tokenizers.keep("trained", large)
    assert [run.name for run in project.contents().tokenizers] == ["trained"]
