"""Commands that judge a vocabulary's entries."""

import click

COMMANDS: list[click.Command] = []
