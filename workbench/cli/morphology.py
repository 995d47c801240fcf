"""Commands around gold morphology."""

import click

COMMANDS: list[click.Command] = []
