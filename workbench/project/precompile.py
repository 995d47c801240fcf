"""Filling the kernel cache, by running every kernel once on the sample.

`python -m workbench.project.precompile` compiles them all. With `ahead`, it compiles those that
the first comes to last, which then finds them in the cache.
"""

import sys
from itertools import product

import numpy as np

from workbench.analysis.audit.scope import measure_baselines, measure_scorecard, measure_variants
from workbench.analysis.inspection.usage import Usage
from workbench.core.packed.chunk_kernels import fingerprints
from workbench.core.packed.rows import gathered
from workbench.core.packed.string_kernels import character_places
from workbench.core.packed.strings import Strings
from workbench.core.precompiling import mark_precompiled
from workbench.core.progress import Progress
from workbench.core.scratch import scratch_folder
from workbench.corpus.stats import corpus_stats
from workbench.project.sample import with_sample_text
from workbench.tokenizer.models import MODELS
from workbench.training.replay import replay_run
from workbench.training.resolution import resolve
from workbench.training.trainers import TRAINERS
from workbench.training.typed import typed_tokenizer

# The switches that only imported tokenizers have, and that have kernels of their own.
_IMPORTED = {"ignore_merges": True, "sums_lines": True}


def precompile() -> None:
    progress = Progress()
    with scratch_folder() as folder:
        project = with_sample_text(folder / "precompile.workbench")
        corpora, names = list(project.corpora), list(TRAINERS)
        for name in names:
            settings = resolve(
                {"algorithm": name, "size": 4000, "normalize": ("whitespace", "nfd")}
            )
            run = project.train_with(name, settings, {}).run
            Usage.of(run.tokenizer, corpora, progress)
            if run.learned_by_merges:
                replay_run(run, corpora, progress).stepper.at(1, progress)
        fair = project.train_with("fair", resolve({"merges": 9, "balance": "parity"}), {}).run
        replay_run(fair, corpora, progress).stepper.at(1, progress)
        scope = project.scope(names)
        measure_baselines(scope, measure_scorecard(scope, progress), corpora[0], progress)
        measure_variants(scope, progress)
        fingerprints(Strings.of(["a line"]))
        character_places(Strings.of(["a"]), 1)
        corpus_stats(corpora[0], True, progress)
        _encoders()
        # A merge that respells an entry has a kernel of its own.
        (marks := folder / "marks.txt").write_text("##a ##a ba", "utf-8")
        project.add(marks)
        settings = resolve({"merges": 2, "boundary": "continuation", "split": "spaces"})
        project.train_with("respelling", settings, {"marks": 1})
    mark_precompiled()


def precompile_ahead() -> None:
    """The encoders first, as they need no corpus. By then the other child can read one."""
    _encoders()
    with scratch_folder() as folder:
        project = with_sample_text(folder / "precompile.workbench")
        for name in reversed(list(TRAINERS)):
            if not TRAINERS[name].learns_merges:
                project.train_with(name, resolve({"algorithm": name, "size": 2000}), {})


def _encoders() -> None:
    typed = typed_tokenizer("a b", "merges", {})
    entries, merges = typed.tokenizer.vocabulary, typed.history.steps
    word, first = Strings.of(["ab"]), np.zeros(1, np.int64)
    for model, options in product(reversed(list(MODELS.values())), ({}, _IMPORTED)):
        made = model.from_dict(options, entries, merges, np.full(len(entries), -1.0))
        made.batch_encoder()(word)
        made.batch_sampler(0.1)(word, first, first)
    gathered(word, first, np.arange(2))


if __name__ == "__main__":
    if sys.argv[1:] == ["ahead"]:
        precompile_ahead()
    else:
        precompile()
