"""Filling the kernel cache. Compiling holds the GIL, so the window has a child process do it.

Run as `python -m workbench.actions.warming`.
"""

import hashlib
import sys
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import cast

from platformdirs import user_cache_path

from workbench.base.paths import APPLICATION_ID, PACKAGE
from workbench.base.progress import Progress


def is_warm() -> bool:
    return _stamp().exists()


def _stamp() -> Path:
    """A file whose name changes with anything that makes numba compile again."""
    files = sorted((str(file), file.stat().st_mtime_ns) for file in PACKAGE.rglob("*.py"))
    digest = hashlib.sha256(repr((sys.version, version("numba"), files)).encode()).hexdigest()
    return user_cache_path(APPLICATION_ID) / f"kernels-{digest[:16]}"


def warm() -> None:
    """Run every kernel once, on the sample."""
    from workbench.actions import adding, auditing, browsing, catalog, sample, stepping, training
    from workbench.text.strings import Strings
    from workbench.tokenizer.bulk.bpe import BpeEncoder
    from workbench.tokenizer.bulk.unigram import UnigramEncoder
    from workbench.tokenizer.models.bpe import Bpe
    from workbench.tokenizer.models.unigram import Unigram
    from workbench.tokenizer.resolve import resolve

    progress = Progress()
    with TemporaryDirectory() as folder:
        project = sample.create_sample(Path(folder, "warming.workbench"), progress)
        choices: list[dict[str, object]] = [
            {"normalize": ("whitespace", "nfd")},
            {"algorithm": "unigram"},
            {"algorithm": "ngram"},
            {"algorithm": "wordpiece", "size": 4000},
        ]
        for number, given in enumerate(choices):
            settings = resolve({"size": 2000, **given})
            _, run = training.train(project, str(number), settings, {}, progress)
            index = browsing.index_usage(project, run, progress)
        scope = auditing.choose(project, list("0123"), ())
        auditing.baselines(scope, auditing.scorecard(scope, progress), scope.corpora[0], progress)
        auditing.variants(scope, progress)
        stepping.replay(project, run, progress).stepper.at(1, progress)
        browsing.census(project, index.corpora[0], True, progress)
        # Two switches that only imported tokenizers have.
        bpe, unigram = (catalog.load_run(project, name).tokenizer.model for name in "01")
        BpeEncoder(replace(cast(Bpe, bpe), ignore_merges=True))(Strings.of(["word"]))
        UnigramEncoder(replace(cast(Unigram, unigram), sums_lines=True))(Strings.of(["word"]))
        # A merge that respells an entry has a kernel of its own.
        marks = Path(folder, "marks.txt")
        marks.write_text("##a ##a ba", "utf-8")
        adding.add_corpus(project, [marks], "marks", adding.Reading(), False, progress)
        settings = resolve({"merges": 2, "boundary": "continuation", "split": "spaces"})
        training.train(project, "respelling", settings, {"marks": 1}, progress)
    with suppress(OSError):  # without the stamp, the next launch only looks again
        stamp = _stamp()
        stamp.parent.mkdir(parents=True, exist_ok=True)
        stamp.touch()


if __name__ == "__main__":
    warm()
