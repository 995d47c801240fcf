"""Commands that repair a vocabulary."""

import click

COMMANDS: list[click.Command] = []
