"""Commands that compare tokenizers, corpora and sizes."""

import click

COMMANDS: list[click.Command] = []
