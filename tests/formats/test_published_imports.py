"""Published tokenizers, imported, against the libraries that they were made for."""

import json
import re
import shutil
from base64 import b64encode
from random import Random

import pytest
import tiktoken
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from tests.support import files
from tests.support.data import (
    BERT,
    GPT2,
    MBERT,
    ROBERTA,
    SMOL,
    T5,
    XLM_R,
    compared_lines,
    parallel_lines,
    published,
)
from tests.support.releases import ids_in_tokenizers_1
from tests.support.runs import batch_ids, check_places
from tests.support.texts import hostile_lines
from workbench.formats.interface import Unsupported
from workbench.tokenizer.line_encoding import encode_to_json
from workbench.tokenizer.spelling import symbols_to_bytes

SPECIALS = ["<s>", " <mask> ", "[MASK]", "<|endoftext|>", "<extra_id_3>", "<|im_end|>", "\x04"]


def awkward():
    return hostile_lines(Random(0), 1500, SPECIALS)


@pytest.mark.parametrize("model", [GPT2, ROBERTA, BERT, MBERT, T5, XLM_R, SMOL])
def test_the_ids_and_offsets_of_tokenizers(model, tmp_path):
    path, lines = published(model), compared_lines()
    ours, theirs = files.read_and_keep(path, tmp_path), Tokenizer.from_file(str(path))
    expected = theirs.encode_batch(lines)
    written = b"".join(encode_to_json(ours, ["\n".join([*lines, ""]).encode()], True))
    encodings = map(json.loads, written.splitlines())
    for line, found, known in zip(lines, encodings, expected, strict=True):
        assert found["ids"] == known.ids, line
        assert list(map(tuple, found["offsets"])) == known.offsets, line
    for line, known in list(zip(lines, expected, strict=True))[::20]:
        assert ours.encode(line, template=True).offsets == known.offsets, line
        assert ours.decode(known.ids) == theirs.decode(known.ids, skip_special_tokens=False), line

    start, end = ours.template_ids
    assert [start + ids + end for ids in batch_ids(ours, lines)] == [each.ids for each in expected]

    lines = awkward()
    bare = [each.ids for each in theirs.encode_batch_fast(lines, add_special_tokens=False)]
    assert batch_ids(ours, lines) == bare
    assert [ours.encode(line).ids for line in lines] == bare
    check_places(ours, lines)

    again = Tokenizer.from_str(files.dumps(ours))
    for line in parallel_lines()[::80] + lines[::8]:
        before, after = theirs.encode(line, "two"), again.encode(line, "two")
        assert (after.ids, after.type_ids, after.offsets) == (
            before.ids,
            before.type_ids,
            before.offsets,
        )


@pytest.mark.parametrize(
    ("model", "name"), [(T5, "spiece.model"), (XLM_R, "sentencepiece.bpe.model")]
)
def test_the_ids_of_sentencepiece(model, name, tmp_path):
    path, lines = published(model, name), compared_lines() + awkward()
    ours = files.read_and_keep(path, tmp_path)
    expected = SentencePieceProcessor(model_file=str(path)).encode(lines)
    assert batch_ids(ours, lines) == expected
    check_places(ours, lines[::40])
    for number, (line, ids) in enumerate(zip(lines, expected, strict=True)):
        # A letter three times over can be cut in two ways that only rounding tells apart.
        if not number % 10 or re.search(r"(.)\1\1", line):
            assert ours.encode(line).ids == ids, line
    again = files.write(ours, "sentencepiece", tmp_path / "again.model")
    assert SentencePieceProcessor(model_file=str(again)).encode(lines) == expected


@pytest.mark.parametrize(
    ("model", "names"),
    [
        (GPT2, ["vocab.json", "merges.txt"]),
        (ROBERTA, ["vocab.json", "merges.txt"]),
        (BERT, ["vocab.txt"]),
        (MBERT, ["vocab.txt"]),
    ],
)
def test_bare_files_get_the_right_guesses(model, names, tmp_path):
    for name in names:
        shutil.copy(published(model, name), tmp_path / name)
    ours, theirs = files.read(tmp_path), Tokenizer.from_file(str(published(model)))
    lines = [*parallel_lines()[::10], "a<s>b[MASK]c" + "<|endoftext|>" * (model == GPT2)]
    expected = theirs.encode_batch_fast(lines, add_special_tokens=False)
    assert batch_ids(ours, lines) == [each.ids for each in expected]


def test_gpt2_as_tiktoken_ranks(tmp_path):
    gpt2, lines = files.read(published(GPT2)), parallel_lines()[::5]
    ranks = {symbols_to_bytes(token): k for k, token in enumerate(gpt2.vocabulary.tokens[:-1])}
    path = files.write(gpt2, "tiktoken", tmp_path / "gpt2.tiktoken")
    assert path.read_bytes() == b"".join(b"%b %d\n" % (b64encode(t), k) for t, k in ranks.items())
    pattern = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
    theirs = tiktoken.Encoding("t", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    expected = theirs.encode_ordinary_batch(lines)
    assert batch_ids(gpt2, lines) == expected
    for split in (None, f"regex:{pattern}"):
        assert batch_ids(files.read(path, split=split), lines) == expected


def test_robertas_ids_are_not_in_the_order_that_tiktoken_needs(tmp_path):
    with pytest.raises(Unsupported, match="another order"):
        files.write(files.read(published(ROBERTA)), "tiktoken", tmp_path / "roberta")


def test_version_2_files(tmp_path):
    lines, saved = parallel_lines()[::20], tmp_path / "tokenizer.json"
    for model in (ROBERTA, BERT, T5, SMOL):
        expected = ids_in_tokenizers_1(published(model), lines, save_as=saved)
        assert json.loads(saved.read_bytes())["version"] == "2.0"
        ours, first = files.read(saved), files.read(published(model))
        assert batch_ids(ours, lines) == expected, model
        assert ours.template_ids == first.template_ids
        assert [ours.decode(ids) for ids in expected] == [first.decode(ids) for ids in expected]
