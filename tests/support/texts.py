"""Seeded random text and settings that are hard on a tokenizer."""

from workbench.base.errors import WorkbenchError
from workbench.base.paths import resource
from workbench.tokenizer.resolve import resolve
from workbench.tokenizer.settings import CHOICES

ORDINARY = [*"aabbcAB12.,'-", "ab", "the", "'s", "'LL", "1234", *" " * 12]
AWKWARD = [
    *"\t\u00a0\u3000\u2000\u2028\x85\x01\x1c\u200b\u200c\u200d\u00ad\ufeff\ufffd",
    *"\u0301\u0323\u0653\u093f\uff9e¨´▁éİΣßſﬁ①½²ｶㅋ한中يكا🦊",
    *("  ", " \u0301", "\u1112\u1161", "\u11ab", "\ufdfa", "##", "</w>", "<0x41>"),
]
SPECIALS = ["<s>", "</s>", "<unk>", "<|endoftext|>", "<s"]
SPLITS = [*CHOICES["split"], r"regex:\p{L}+|\p{N}"]


def hostile_lines(random, count, extra=SPECIALS):
    def line():
        awkward = random.choice([0.05, 0.3, 0.7])
        kinds = [[*AWKWARD, *extra], ORDINARY]
        parts = random.choices(kinds, [awkward, 1 - awkward], k=random.randrange(14))
        return "".join(map(random.choice, parts))

    return [line() for _ in range(count)]


def random_settings(random):
    """Given settings that do not conflict, without a size."""
    while True:
        given = {
            "algorithm": random.choice(["bpe", "bpe", "unigram"]),
            "base": random.choice(["chars", "chars", "bytes"]),
            "boundary": random.choice(["prefix", *CHOICES["boundary"]]),
            "split": random.choice(SPLITS),
            "split_digits": random.random() < 0.3,
            "normalize": tuple(random.sample(list(CHOICES["normalize"]), random.randrange(3))),
            "byte_fallback": random.random() < 0.5,
            "coverage": random.choice([1.0, 1.0, 0.95]),
        }
        try:
            resolve(given)
        except WorkbenchError:
            continue
        return given


def sample_lines(*languages):
    paths = (resource("sample", f"{language}.txt") for language in languages)
    return [line for path in paths for line in path.read_text("utf-8").splitlines()]
