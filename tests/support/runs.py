"""Training and bulk encoding without a project file."""

import json

from workbench.core.packed.chunks import Texts
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.formats.common.joiners import lines_with_joiners, with_joiners
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.batch.encodings import EncodingWriter
from workbench.tokenizer.batch.places import Placer
from workbench.training.resolution import resolve
from workbench.training.start import prepare
from workbench.training.train import learn
from workbench.training.words import TrainingText


def texts_of(lines):
    return Texts.of_lines(Strings.of(lines))


def source_of(lines, weight=1.0):
    return TrainingText(texts_of(lines), sum(len(line.split()) for line in lines), weight)


def train_texts(settings, texts, progress, observe=None, guide=None):
    return learn(prepare(settings, texts, progress, guide), progress, observe)


def train_lines(lines, **given):
    """A `SavedTokenizer`. The keywords are settings, as in `preset="plain", merges=3`."""
    return train_texts(resolve(given), [source_of(lines)], Progress())


def merges_of(run):
    """(left, right, count, score, tied) for each merge."""
    tokens, steps = run.tokenizer.vocabulary.tokens, run.history.steps
    rows = steps[["left", "right", "count", "score", "tied"]].tolist()
    return [(tokens[left], tokens[right], *rest) for left, right, *rest in rows]


def batch_ids(tokenizer, lines):
    """The ids of each line, from the kernels."""
    rows = BatchEncoder(tokenizer).line_ids(Strings.of(lines))
    return [rows[row] for row in range(len(rows))]


def check_places(tokenizer, lines):
    """Offsets and joiners from the kernels are those of each line on its own."""
    packed = Strings.of(lines)
    written = EncodingWriter(tokenizer, template=True)(packed).decode().split("\n")
    plain = [vars(tokenizer.encode(line, template=True)) for line in lines]
    assert written == [*(json.dumps(each, ensure_ascii=False) for each in plain), ""]
    joined = lines_with_joiners(packed, Placer(tokenizer).lines(packed))
    assert joined.decode().split("\n") == [
        *(with_joiners(t, tokenizer.place(t)) for t in lines),
        "",
    ]
