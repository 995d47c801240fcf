"""Packed strings and the interner against Python's own strings and dictionaries."""

from random import Random

import numpy as np
import pytest

from workbench.core.packed.interner import Interner
from workbench.core.packed.strings import Strings


def random_texts(seed, count=400):
    """Long shared prefixes, so that comparisons must look past the first bytes."""
    random = Random(seed)
    heads, letters = ["", "abcdefg", "a" * 16, "می" * 6], "ab\0é中🦊" + "\n" * (seed % 2)
    return [
        random.choice(heads) + "".join(random.choices(letters, k=random.randrange(9)))
        for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_strings_survive_packing_taking_and_joining(seed):
    texts = random_texts(seed)
    strings = Strings.of(texts)
    assert strings.tolist() == list(strings) == texts
    parts = [strings.take(slice(None, None, -3)), Strings.of(["", "x"])]
    assert Strings.join(parts).tolist() == [*texts[::-3], "", "x"]
    assert [text for rows in strings.batches(50) for text in strings.take(rows)] == texts


@pytest.mark.parametrize("seed", range(4))
def test_sorting_is_stable_and_by_code_point(seed):
    texts = random_texts(seed)
    expected = sorted(range(len(texts)), key=texts.__getitem__)
    assert Strings.of(texts).sort_order().tolist() == expected


@pytest.mark.parametrize("needle", ["a", "ba", "🦊a", "中é", "\0\0", "x", "a" * 100])
@pytest.mark.parametrize("count", [1, 400])
def test_a_match_never_spans_two_strings(needle, count):
    texts = random_texts(0, count)
    assert Strings.of(texts).containing(needle.encode()).tolist() == [needle in t for t in texts]


def test_the_interner_numbers_by_first_appearance():
    interner, numbers, random = Interner(), {}, Random(0)
    for seed, count in enumerate([0, 1, 50, 3000, 70_000]):
        keys = [(text, random.random() < 0.5) for text in random_texts(seed, count)]
        strings = Strings.of(text for text, _ in keys)
        flags = np.array([flag for _, flag in keys], np.bool_)
        assert interner.find(strings, flags).tolist() == [numbers.get(key, -1) for key in keys]
        expected = [numbers.setdefault(key, len(numbers)) for key in keys]
        assert interner.add(strings, flags).tolist() == expected
    assert interner.strings.tolist() == [text for text, _ in numbers]
