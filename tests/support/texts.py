"""Seeded random text and settings that are hard on a tokenizer."""

from workbench.core.errors import WorkbenchError
from workbench.core.paths import resource
from workbench.training.choices import BOUNDARY_NAMES, NORMALIZERS
from workbench.training.resolution import all_options, applies, resolve

ORDINARY = [*"aabbcAB12.,'-", "ab", "the", "'s", "'LL", "1234", *" " * 12]
AWKWARD = [
    *"\t\u00a0\u3000\u2000\u2028\x85\x01\x1c\u200b\u200c\u200d\u00ad\ufeff\ufffd",
    *"\u0301\u0323\u0653\u093f\uff9e¨´▁éİΣßſﬁ①½²ｶㅋ한中يكا🦊абс",
    *("  ", " \u0301", "\u1112\u1161", "\u11ab", "\ufdfa", "##", "</w>", "<0x41>"),
]
SPECIALS = ["<s>", "</s>", "<unk>", "<|endoftext|>", "<s"]
CHOICES = {name: option.choices for name, option in all_options().items() if option.choices}
SPLITS = [*CHOICES["split"], r"regex:\p{L}+|\p{N}"]
# Tables that hold spaces, marks and deletions, at either side.
TABLES = [
    (("a", "b"), ("bb", "ß")),
    (("\u200c", ""), ("-", "")),
    (("\u200c", " "), (",", " , ")),
    (("a b", "ab"), ("  ", " ")),
    ((" ", "_"),),
    ((" ", "\t"), (".", " ")),
    (("\u0301", ""), ("c", "\u0323")),
    (("\t", "\u0301"), ("\u00a0", "x")),
    (("▁", "_"), ("1", "▁")),
    (("2", "\u2000"), ("the", "<s>")),
]
PROTECTED = [("ab",), ("the", "he", "中"), ("a b", "1234"), ("'s", "한", ".")]


def hostile_lines(random, count, extra=SPECIALS):
    def line():
        awkward = random.choice([0.05, 0.3, 0.7])
        kinds = [[*AWKWARD, *extra], ORDINARY]
        parts = random.choices(kinds, [awkward, 1 - awkward], k=random.randrange(14))
        return "".join(map(random.choice, parts))

    return [line() for _ in range(count)]


def random_settings(random, algorithms=("bpe", *CHOICES["algorithm"]), **fixed):
    """Given settings that do not conflict, without a size."""
    algorithm = random.choice(algorithms)
    while True:
        given = {
            "algorithm": algorithm,
            "base": random.choice(["chars", "chars", "bytes"]),
            "boundary": random.choice(["prefix", *BOUNDARY_NAMES]),
            "split": random.choice(SPLITS),
            "split_digits": random.random() < 0.3,
            "normalize": tuple(random.sample(list(NORMALIZERS), random.randrange(3))),
            "replacements": random.choice([(), random.choice(TABLES)]),
            "protected": random.choice([(), (), random.choice(PROTECTED)]),
            "start_token": random.choice(["", "<s>", "[go]"]),
            "end_token": random.choice(["", "</s>"]),
            "byte_fallback": random.random() < 0.5,
            "coverage": random.choice([1.0, 1.0, 0.95]),
            "score": random.choice(list(CHOICES["score"])),
            "ties": random.choice(list(CHOICES["ties"])),
            "word_counts": random.choice(["raw", *CHOICES["word_counts"]]),
            "transliterate": random.random() < 0.15,
            "ngram": random.randint(1, 3),
            "shortlist": random.choice([0, 10]),
        }
        given = {name: value for name, value in given.items() if applies(name, algorithm)} | fixed
        try:
            resolve(given)
        except WorkbenchError:
            continue
        return given


def sample_lines(*languages):
    paths = (resource("sample", f"{language}.txt") for language in languages)
    return [line for path in paths for line in path.read_text("utf-8").splitlines()]
