"""Pipelines built with Hugging Face's library, imported, give that library's ids."""

import json
from functools import cache
from random import Random

import pytest
from tokenizers import AddedToken, Regex, Tokenizer, decoders, models, processors, trainers
from tokenizers import normalizers as norm
from tokenizers import pre_tokenizers as pre

from tests.support import files
from tests.support.data import parallel_lines
from tests.support.runs import batch_ids, check_places
from tests.support.texts import hostile_lines, sample_lines
from workbench.core.packed.chunks import cut_line

BYTES = [f"<0x{byte:02X}>" for byte in range(256)]
LLAMA_3 = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
EXTRA = ["<s>", " <mask> ", "<turn>", "Tool", "TOOL", "xy", " xy ", "\n", "\r\n", "▁▁"]
ADDED = [
    AddedToken("<mask>", lstrip=True, special=True),
    AddedToken("<turn>", rstrip=True, normalized=False),
    AddedToken("Tool", normalized=True),
    AddedToken("xy", single_word=True, normalized=False),
]


def learned(normalizer, pre_tokenizer, alphabet=(), **options):
    """The vocabulary and merges that the library learns from the sample."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    trainer = trainers.BpeTrainer(vocab_size=2500, initial_alphabet=list(alphabet), **options)
    tokenizer.train_from_iterator(
        sample_lines("en", "fa", "ko") + hostile_lines(Random(1), 200), trainer
    )
    model = json.loads(tokenizer.to_str())["model"]
    return model["vocab"], list(map(tuple, model["merges"]))


def over_bytes(normalizer, pattern, ignore_merges):
    split = pre.Sequence(
        [pre.Split(Regex(pattern), "isolated"), pre.ByteLevel(False, use_regex=False)]
    )
    vocab, merges = learned(normalizer, split, pre.ByteLevel.alphabet())
    # With merges missing, only `ignore_merges` reaches some entries.
    kept = [merge for rank, merge in enumerate(merges) if rank % 7 != 6]
    tokenizer = Tokenizer(models.BPE(vocab, kept, ignore_merges=ignore_merges))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, split
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def with_fallback(normalizer, pre_tokenizer, strips):
    specials = ["<unk>", "<s>", *BYTES]
    vocab, merges = learned(None, pre.Metaspace(), special_tokens=specials, limit_alphabet=300)
    vocab["▁▁"] = len(vocab)
    model = models.BPE(
        vocab, [*merges, ("▁", "▁")], unk_token="<unk>", fuse_unk=True, byte_fallback=True
    )
    tokenizer = Tokenizer(model)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, pre_tokenizer
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse()]
    tokenizer.decoder = decoders.Sequence(steps + [decoders.Strip(" ", 1)] * strips)
    return tokenizer


STYLES = {
    "llama-2": lambda: with_fallback(
        norm.Sequence([norm.Prepend("▁"), norm.Replace(" ", "▁")]), None, True
    ),
    "llama-2-metaspace": lambda: with_fallback(None, pre.Metaspace("▁", "first", False), True),
    "llama-3": lambda: over_bytes(None, LLAMA_3, True),
    "qwen": lambda: over_bytes(norm.NFC(), LLAMA_3.replace("{1,3}", ""), False),
    "gemma": lambda: with_fallback(
        norm.Replace(" ", "▁"), pre.Split(" ", "merged_with_previous"), False
    ),
}


def agree(theirs, lines, folder):
    theirs.save(str(folder / "tokenizer.json"))
    ours = files.read_and_keep(folder / "tokenizer.json", folder)
    again = Tokenizer.from_str(files.dumps(ours))
    check_places(ours, lines)
    for line, from_kernels in zip(lines, batch_ids(ours, lines), strict=True):
        expected = theirs.encode(line).ids
        assert ours.encode(line, template=True).ids == expected == again.encode(line).ids, line
        assert from_kernels == theirs.encode(line, add_special_tokens=False).ids, line
    return ours


@pytest.mark.parametrize("style", STYLES)
def test_the_styles_of_recent_models(style, tmp_path):
    theirs = STYLES[style]()
    theirs.add_special_tokens(["<s>"])
    theirs.add_tokens(ADDED)
    template = processors.TemplateProcessing(
        "<s> $A", special_tokens=[("<s>", theirs.token_to_id("<s>"))]
    )
    theirs.post_processor = processors.Sequence(
        [processors.ByteLevel(trim_offsets=False), template]
    )
    lines = parallel_lines()[::25]
    ours = agree(theirs, lines + hostile_lines(Random(2), 800, EXTRA), tmp_path)
    for line in lines:
        ids = ours.encode(line).ids
        assert ours.decode(ids) == theirs.decode(ids, skip_special_tokens=False)


BEHAVIORS = ["isolated", "removed", "merged_with_previous", "merged_with_next", "contiguous"]
PATTERNS = [
    r"\p{N}{1,2}+",
    r"\w+",
    r"^a|b$",
    r"[a-c&&[^b]]",
    r"\h+",
    r"\b",
    r"[\x{200C}|~]",
    "b*",
    r"\W",
]


def random_normalizer(random):
    return random.choice(
        [
            *(norm.NFC(), norm.NFD(), norm.NFKC(), norm.NFKD(), norm.Lowercase(), norm.Nmt()),
            *(
                norm.StripAccents(),
                norm.Prepend("▁"),
                norm.Replace(" ", "▁"),
                norm.Replace("ab", ""),
            ),
            norm.Strip(*random.choices([True, False], k=2)),
            norm.Replace(Regex(" {2,}"), " "),
            norm.BertNormalizer(*random.choices([True, False], k=4)),
        ]
    )


def random_splitter(random):
    behavior, invert = random.choice(BEHAVIORS), random.random() < 0.3
    return random.choice(
        [
            *(pre.Whitespace(), pre.WhitespaceSplit(), pre.BertPreTokenizer()),
            *(pre.Digits(invert), pre.Punctuation(behavior), pre.CharDelimiterSplit(".")),
            pre.Metaspace("▁", random.choice(["always", "first", "never"]), not invert),
            pre.Split(Regex(random.choice(PATTERNS)), behavior, invert),
            pre.Split(Regex(random.choice(PATTERNS)), behavior, invert),
            pre.Split(random.choice([" ", ".", "ab"]), behavior, invert),
        ]
    )


@cache
def model_of(kind):
    vocab, merges = learned(
        None, None, special_tokens=["<unk>"], limit_alphabet=300, max_token_length=4
    )
    marked = {token: k for k, token in enumerate(sorted({*vocab, *(f"##{t}" for t in vocab)}))}
    return {
        "bpe": lambda: models.BPE(vocab, merges, unk_token="<unk>"),
        "fusing": lambda: models.BPE(vocab, merges, unk_token="<unk>", fuse_unk=True),
        "dropping": lambda: models.BPE(vocab, merges),
        "wordpiece": lambda: models.WordPiece(
            marked, unk_token="<unk>", max_input_chars_per_word=9
        ),
        "unigram": lambda: models.Unigram(
            [(t, -1 - k / 64) for t, k in sorted(vocab.items(), key=lambda e: e[1])], 0
        ),
        "word": lambda: models.WordLevel(vocab, "<unk>"),
    }[kind]()


@pytest.mark.parametrize("seed", range(120))
def test_any_pipeline(seed, tmp_path):
    random = Random(seed)
    theirs = Tokenizer(
        model_of(["bpe", "fusing", "dropping", "wordpiece", "unigram", "word"][seed % 6])
    )
    theirs.normalizer = norm.Sequence([random_normalizer(random) for _ in range(seed % 4)])
    pre_tokenizers = [random_splitter(random) for _ in range(random.randrange(3))]
    if random.random() < 0.2:
        pre_tokenizers.append(pre.ByteLevel(random.random() < 0.5, use_regex=random.random() < 0.5))
    theirs.pre_tokenizer = pre.Sequence(pre_tokenizers)
    theirs.add_tokens(
        [AddedToken("<unk>", special=True), *random.sample(ADDED, random.randrange(4))]
    )
    lines = hostile_lines(random, 150, EXTRA)
    pipeline = agree(theirs, lines, tmp_path).pipeline
    plain = [line for line in lines if not any(word.added for word in pipeline.words(line))]
    for line in plain if pipeline.works_on_chunks else ():
        chunks = [pipeline.words(chunk, not k) for k, chunk in enumerate(cut_line(line))]
        by_chunks = [word.aligned.text for words in chunks for word in words]
        assert by_chunks == [word.aligned.text for word in pipeline.words(line)], line
