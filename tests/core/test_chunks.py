"""Cutting lines into chunks, and choosing the held-out lines."""

import unicodedata
import zlib
from random import Random

import regex

from tests.support.texts import hostile_lines
from workbench.core.packed.chunk_kernels import cut_lines, held_out
from workbench.core.packed.chunks import FRAGILE, MARKS, cut_line, is_held_out
from workbench.core.packed.strings import Strings

LINES = hostile_lines(Random(0), 4000)


def test_a_line_is_cut_before_single_spaces_between_solid_characters():
    assert cut_line("the cat  sat é\u0301 on \u0301it ") == [
        "the",
        " cat  sat",
        " é\u0301",
        " on \u0301it ",
    ]


def test_the_kernel_cuts_and_counts_as_python_does():
    cut = cut_lines(Strings.of(LINES))
    found = zip(cut.line_of.tolist(), cut.chunks, cut.initial.tolist(), strict=True)
    assert list(found) == [
        (row, chunk, not at)
        for row, line in enumerate(LINES)
        for at, chunk in enumerate(cut_line(line))
    ]
    assert cut.characters.tolist() == list(map(len, LINES))
    assert cut.words.tolist() == [len(regex.findall(r"\S+", line)) for line in LINES]


def test_no_unicode_form_turns_the_ends_of_a_solid_character_into_space():
    everything = "".join(map(chr, range(0x30000)))
    for character in regex.findall(f"[^{FRAGILE}{MARKS}]", everything):
        normal = unicodedata.normalize("NFKD", character)
        assert normal == normal.strip(), hex(ord(character))


def test_the_held_out_lines_follow_the_crc32_of_their_text():
    expected = [zlib.crc32(line.encode()) % 20 == 1 for line in LINES]
    assert held_out(Strings.of(LINES)).tolist() == list(map(is_held_out, LINES)) == expected
