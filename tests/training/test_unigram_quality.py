"""Our Unigram against SentencePiece's, in tokens needed for unseen lines."""

import io
import zlib

import pytest
import sentencepiece

from tests.support.data import corpus_lines, corpus_path

SIZE = 8000


def their_tokens(training, unseen):
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(training),
        model_writer=model,
        vocab_size=SIZE,
        normalization_rule_name="identity",
        byte_fallback=True,
        character_coverage=1.0,
        split_by_unicode_script=False,
        split_by_number=False,
        remove_extra_whitespaces=False,
        max_sentence_length=1 << 20,
        num_threads=2,
        minloglevel=2,
    )
    processor = sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())
    return sum(map(len, processor.encode(unseen)))


@pytest.mark.parametrize("language", ["en", "fa", "ko"])
def test_it_needs_at_most_one_percent_more_tokens(cli, language):
    training, unseen = [], []
    for line in corpus_lines(language):
        (unseen if zlib.crc32(line.encode()) % 20 == 1 else training).append(line)
    assert cli.json("add", corpus_path(language))["held_out_lines"] == len(unseen)
    assert cli.train("t", "--preset", "sentencepiece", "--size", SIZE, "--hold-out")["size"] == SIZE
    ours = len(cli.run("encode", "t", stdin="\n".join(unseen)).split())
    theirs = their_tokens(training, unseen)
    print(f"{language}: {ours} / {theirs} = {ours / theirs:.4f}")
    assert ours <= 1.01 * theirs
