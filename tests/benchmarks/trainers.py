"""Each side's training, to be run by `frame.call`. Each imports only what it needs."""

import shutil
from pathlib import Path

from tests.benchmarks.frame import THREADS, timed


def ours_in_application(project, copy, choices):
    """From an indexed corpus to a saved run, in a process that has loaded its kernels."""
    from workbench.project import sample
    from workbench.project.project import Project
    from workbench.training.resolution import resolve

    small = Path(copy).with_suffix(".sample.workbench")
    warm = sample.with_sample_text(small)
    warm.train_with("warm", resolve({**choices, "size": 4000}), {})
    small.unlink()
    opened = Project.open(Path(shutil.copyfile(project, copy)))
    with timed():
        opened.train_with("t", resolve(choices), {}, observe=lambda snapshot: None)


def gigabpe(text, output, size, preset):
    import gigabpe

    settings = {
        "plain": {"pretokenizer": "whitespace", "special_tokens": ["<unk>"], "min_frequency": 1},
        "gpt2": {
            "pretokenizer": "bytelevel",
            "special_tokens": ["<|endoftext|>"],
            "min_frequency": 2,
        },
    }
    gigabpe.train_tokenizer([text], size, output, threads=THREADS, **settings[preset])


def tokenizers_wordpiece(text, output, size):
    """With the settings of the preset `bert`."""
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

    tokenizer = Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=False, strip_accents=False)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    specials = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    trainer = trainers.WordPieceTrainer(
        vocab_size=size, min_frequency=2, special_tokens=specials, show_progress=False
    )
    tokenizer.train([text], trainer)
    tokenizer.save(output)


def sentencepiece_unigram(text, prefix, size):
    """With the settings of the preset `sentencepiece`."""
    import sentencepiece

    sentencepiece.SentencePieceTrainer.train(
        input=text,
        model_prefix=prefix,
        vocab_size=size,
        normalization_rule_name="identity",
        byte_fallback=True,
        character_coverage=1.0,
        split_by_unicode_script=False,
        split_by_number=False,
        remove_extra_whitespaces=False,
        max_sentence_length=1 << 20,
        num_threads=THREADS,
        minloglevel=2,
    )
