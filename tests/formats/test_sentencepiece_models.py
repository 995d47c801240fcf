"""Models that SentencePiece trained, imported and exported again."""

import io
from random import Random

import pytest
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

from tests.support import files
from tests.support.runs import batch_ids
from tests.support.texts import hostile_lines, sample_lines
from workbench.core.errors import WorkbenchError
from workbench.core.packed.chunks import cut_line

AS_LLAMA = {
    "byte_fallback": True,
    "normalization_rule_name": "identity",
    "remove_extra_whitespaces": False,
    "allow_whitespace_only_pieces": True,
}
OPTIONS = {
    "usual": {},
    "llama": AS_LLAMA,
    "gemma": AS_LLAMA | {"add_dummy_prefix": False, "user_defined_symbols": ["<turn>", "▁▁", "bc"]},
    "across-words": {"split_by_whitespace": False, "normalization_rule_name": "nfkc_cf"},
    "symbols": {"user_defined_symbols": ["<turn>", "th"], "control_symbols": ["<go>"]},
}


def trained(folder, **options):
    model, lines = io.BytesIO(), sample_lines("en", "fa", "ko") + hostile_lines(Random(0), 200)
    SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        vocab_size=1500,
        hard_vocab_limit=False,
        minloglevel=2,
        num_threads=1,
        **options,
    )
    (path := folder / "trained.model").write_bytes(model.getvalue())
    return path


@pytest.mark.parametrize("kind", ["unigram", "bpe"])
@pytest.mark.parametrize("name", OPTIONS)
def test_its_ids(kind, name, tmp_path):
    path = trained(tmp_path, model_type=kind, **OPTIONS[name])
    ours, theirs = files.read_and_keep(path, tmp_path), SentencePieceProcessor(model_file=str(path))
    lines = sample_lines("de", "fa", "ja") + hostile_lines(
        Random(1), 1000, ["<turn>", "<go>", "<s>"]
    )
    expected = theirs.encode(lines)
    for line, from_kernels, ids in zip(lines, batch_ids(ours, lines), expected, strict=True):
        assert ours.encode(line).ids == from_kernels == ids, line
        if ours.pipeline.works_on_chunks:
            chunks = (ours.words(chunk, initial=not k) for k, chunk in enumerate(cut_line(line)))
            by_chunks = [word.aligned.text for words in chunks for word in words]
            assert by_chunks == [word.aligned.text for word in ours.words(line)], line
    again = files.write(ours, "sentencepiece", tmp_path / "again.model")
    assert SentencePieceProcessor(model_file=str(again)).encode(lines) == expected


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"model_type": "char"}, "model type char"),
        ({"treat_whitespace_as_suffix": True}, "as_suffix"),
    ],
)
def test_what_cannot_be_reproduced_is_named(options, named, tmp_path):
    with pytest.raises(WorkbenchError, match=named):
        files.read(trained(tmp_path, **options))
