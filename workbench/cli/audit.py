"""Commands that measure tokenizers on corpora."""

import click

COMMANDS: list[click.Command] = []
