"""Filling the kernel cache. Compiling holds the GIL, so the window has child processes do it.

`python -m workbench.actions.warming` compiles every kernel. With `ahead`, it compiles those that
the first comes to last, which then finds them in the cache.
"""

import platform
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import cast

from workbench.base import children
from workbench.base.kernel_cache import cache_folder, fingerprint
from workbench.base.progress import Progress
from workbench.base.scratch import scratch_folder
from workbench.base.threads import thread_count


def start() -> "list[subprocess.Popen[bytes]]":
    """The children that fill the cache: none if it is full, or if there can be none."""
    if _stamp() is None or is_warm():
        return []
    parts = [(), ("ahead",)][: thread_count()]
    return [children.start(children.WARMING, *part) for part in parts]


def is_warm() -> bool:
    stamp = _stamp()
    try:
        return stamp is not None and stamp.read_bytes() == _made_for()
    except OSError:
        return False


def _stamp() -> Path | None:
    """It lies with the kernels, so that whatever clears them away takes it too."""
    folder = cache_folder()
    return folder and folder / "kernels-ready"


def _made_for() -> bytes:
    # Kernels are compiled for one processor, and a home folder may serve several machines.
    return ascii((fingerprint(), platform.node())).encode()


def warm() -> None:
    """Run every kernel once, on the sample."""
    from workbench.actions import adding, auditing, browsing, catalog, sample, stepping, training
    from workbench.text.chunk_kernels import fingerprints
    from workbench.text.strings import Strings
    from workbench.tokenizer.bulk.bpe import BpeEncoder
    from workbench.tokenizer.bulk.unigram import UnigramEncoder
    from workbench.tokenizer.models.bpe import Bpe
    from workbench.tokenizer.models.unigram import Unigram
    from workbench.tokenizer.resolve import resolve

    progress = Progress()
    with scratch_folder() as folder:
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
        fingerprints(Strings.of(["a line"]))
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
    if stamp := _stamp():
        with suppress(OSError):  # without the stamp, the next launch only looks again
            stamp.write_bytes(_made_for())


def warm_ahead() -> None:
    """The encoders first, as they need no corpus. By then `warm` has compiled what reads one."""
    import numpy as np

    from workbench.actions import importing, sample, training
    from workbench.text.strings import Strings
    from workbench.tokenizer.bulk.bpe import BpeEncoder
    from workbench.tokenizer.bulk.grams import GramEncoder
    from workbench.tokenizer.bulk.unigram import UnigramEncoder
    from workbench.tokenizer.bulk.wordpiece import WordPieceEncoder
    from workbench.tokenizer.models.bpe import Bpe
    from workbench.tokenizer.models.grams import Ngrams
    from workbench.tokenizer.models.unigram import Unigram
    from workbench.tokenizer.models.wordpiece import WordPiece
    from workbench.tokenizer.resolve import resolve

    words, progress = Strings.of(["ab"]), Progress()
    bpe = cast(Bpe, importing.typed_run("a b", "merges", {}).tokenizer.model)
    entries = bpe.vocabulary
    for sums_lines in (False, True):
        UnigramEncoder(Unigram(entries, np.full(len(entries), -1.0), sums_lines))(words)
    WordPieceEncoder(WordPiece(entries))(words)
    GramEncoder(Ngrams(entries, 2))(words)
    BpeEncoder(replace(bpe, ignore_merges=True))(words)
    with scratch_folder() as folder:
        project = sample.create_sample(folder / "warming.workbench", progress)
        training.train(project, "0", resolve({"size": 2000, "algorithm": "unigram"}), {}, progress)


if __name__ == "__main__":
    if sys.argv[1:] == ["ahead"]:
        warm_ahead()
    else:
        warm()
