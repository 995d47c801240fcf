"""Scripts keep working: each released command still has its arguments, in order, and its flags."""

from pathlib import Path

import click
import pytest

from workbench.cli.main import workbench

RELEASED = Path(__file__).with_name("released_commands.txt").read_text("utf-8").splitlines()


@pytest.mark.parametrize("line", RELEASED, ids=lambda line: line.split()[0])
def test_a_released_command_is_still_offered(line):
    name, *words = line.split()
    parameters = workbench.commands[name].get_params(click.Context(workbench))
    arguments = [p.name.upper() for p in parameters if isinstance(p, click.Argument)]
    flags = {flag for p in parameters for flag in (*p.opts, *p.secondary_opts)}
    assert arguments == [word for word in words if word.isupper()]
    assert flags >= {word for word in words if word.startswith("-")}
