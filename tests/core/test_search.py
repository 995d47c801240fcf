"""Searching many strings at once must equal searching each."""

import random

import pytest
import regex

from tests.support.texts import hostile_lines
from workbench.core.packed import search
from workbench.core.packed.strings import Strings

PATTERNS = ["^a", "b$", "^$", r"(.)\1", "(?i)^A|ß", r"a\s", "[^a]{9}", "(?<=a)b", r"(?s)a.", r"b\Z"]
PATTERNS += ["(?<!a|1)b", "a(?!b)", "(?<![^a])b", r"a(?=\s)"]


@pytest.mark.parametrize("pattern", PATTERNS)
def test_a_regex_finds_the_same_in_batches(pattern, monkeypatch):
    monkeypatch.setattr(search, "_BATCH_BYTES", 200)
    texts = ["a\nb", "b\0", *hostile_lines(random.Random(0), 400), "\n", "b\n"]
    wanted = [bool(regex.search(pattern, text)) for text in texts]
    assert search.matching(Strings.of(texts), pattern, True).tolist() == wanted
