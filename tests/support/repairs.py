"""Edits made and read back without a command."""

import numpy as np

from tests.support.runs import source_of, texts_of
from workbench.core.progress import Progress
from workbench.editing import removing
from workbench.editing.draft import Draft
from workbench.editing.scope import ScriptScope
from workbench.editing.suggesting import Suggester
from workbench.project.project import load_tokenizer
from workbench.training.words import count_words


def extended(run, lines, budget, scope="any", skipped=(), min_count=2):
    """A draft, from a run or from another draft."""
    draft = run if isinstance(run, Draft) else Draft.of(run)
    words = count_words(draft.tokenizer.pipeline, [source_of(lines)], "raw", Progress())
    chosen = ScriptScope.of(scope, [texts_of(lines)])
    return Suggester(words, chosen, min_count, skipped, Progress()).extend(draft, budget)


def pruned(draft, lines):
    ids = [token_id for line in ids_of(draft.tokenizer, lines) for token_id in line]
    return removing.prune(draft, np.bincount(ids, minlength=len(draft.vocabulary)), Progress())


def saved_tokenizer(cli, name):
    return load_tokenizer(cli.project, name)


def ids_of(tokenizer, lines):
    """From the readable references, not the kernels."""
    return [tokenizer.encode(line).ids for line in lines]


def tokens_of(tokenizer, lines):
    return [tokenizer.encode(line).tokens for line in lines]
