"""A copied command trains the same tokenizer again."""

from random import Random

import pytest

from tests.support.cli import invoke
from tests.support.texts import random_settings, sample_lines
from workbench.project import command_lines
from workbench.project.project import Project
from workbench.training.resolution import resolve


@pytest.mark.parametrize("seed", range(8))
def test_the_command_gives_the_same_settings_and_entries(cli, seed):
    cli.add("\n".join(sample_lines("de")[:20]), "corpus", "--name", "a: b")
    project = Project.open(cli.project)
    settings = resolve(random_settings(Random(seed)) | {"size": 900})
    kept = project.train_with("first", settings, {"a: b": 1.5})
    summary, run = kept.summary, kept.run
    assert invoke(*command_lines.making_command(project, summary)).exit_code == 0
    again = project.tokenizers.load("first-2")
    assert (again.settings, again.corpora) == (run.settings, run.corpora)
    assert again.tokenizer.vocabulary.tokens == run.tokenizer.vocabulary.tokens
