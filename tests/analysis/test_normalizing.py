"""The preview of the normalizers against plain Python."""

import unicodedata
from collections import Counter
from functools import partial
from random import Random

import pytest
import regex
from tokenizers.normalizers import BertNormalizer

from tests.support.cli import Cli
from tests.support.texts import hostile_lines
from workbench.core.packed.chunks import cut_line

LINES = [line for line in hostile_lines(Random(0), 400) if line]


def strip_accents(text):
    parts = unicodedata.normalize("NFD", text)
    bare = "".join(c for c in parts if not unicodedata.category(c).startswith("M"))
    return unicodedata.normalize("NFC", bare)


REWRITES = {
    **{f: partial(unicodedata.normalize, f.upper()) for f in ("nfc", "nfd", "nfkc", "nfkd")},
    "bert": BertNormalizer(lowercase=False).normalize_str,
    "persian": lambda text: text.replace("ي", "ی").replace("ك", "ک"),
    "lowercase": lambda text: text.replace("İ", "i").lower(),  # its İ makes the text Turkish
    "strip-accents": strip_accents,
    "whitespace": lambda text: regex.sub(r"\s+", " ", text).strip(" "),
}


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    cli = Cli(tmp_path_factory.mktemp("normalizing"))
    cli.add("\n".join(["x", *LINES]))
    return cli


def test_the_words_that_each_changes_are_counted(cli):
    # After an x, the space that begins a chunk is no longer at the start of a line.
    chunks = ["x" * bool(n) + chunk for line in LINES for n, chunk in enumerate(cut_line(line))]
    effects = cli.json("normalizers", "corpus")
    assert {e["name"]: (e["changed"], e["total"], e["unit"]) for e in effects} == {
        name: (sum(rewrite(chunk) != chunk for chunk in chunks), len(chunks) + 1, "words")
        for name, rewrite in REWRITES.items()
    }


@pytest.mark.parametrize("name", ["persian", "lowercase", "bert"])
def test_each_change_is_counted_and_has_an_example(cli, name):
    (effect,) = cli.json("normalizers", "corpus", "--normalize", name, "--limit", 1000)
    found = Counter()
    for change in effect["changes"]:
        assert change["old"] in change["before"]
        assert any(change["before"] in line for line in LINES)
        for old in change["old"]:  # neighbours that are all deleted make one change
            found[old, change["new"]] += change["count"]
    pairs = ((c, REWRITES[name](c)) for line in LINES for c in line)
    assert found == Counter((old, new) for old, new in pairs if old != new)


def test_a_table_that_looks_across_spaces_is_counted_in_lines(cli):
    (effect,) = cli.json("normalizers", "corpus", "--replace", "b\\u0020a", "\\u200c")
    assert (effect["changed"], effect["unit"]) == (sum("b a" in line for line in LINES), "lines")
    changes = [(change["old"], change["new"], change["count"]) for change in effect["changes"]]
    assert changes == [("b a", "\u200c", sum(line.count("b a") for line in LINES))]
