"""The audit's arrays against plain Python, on hostile text under random settings."""

from collections import Counter
from random import Random

import pytest
import regex

from tests.support import naive_audit as naive
from tests.support.runs import train_lines
from tests.support.texts import hostile_lines, random_settings, sample_lines
from workbench.analysis.audit.causes import CAUSES
from workbench.analysis.audit.counting.units import LineSource, Units
from workbench.analysis.audit.measure import Auditor
from workbench.core.packed.chunks import is_held_out
from workbench.core.packed.strings import Strings
from workbench.core.progress import Progress
from workbench.tokenizer.batch.chunker import Chunker


def measured(tokenizer, lines, held_only=False):
    auditor, source = Auditor(tokenizer), LineSource.of_batches([Strings.of(lines)], len(lines))
    units = Units.counted(source, Chunker(auditor.tokenizer.pipeline), Progress())
    return auditor.measure(units, held_only, Progress())


@pytest.mark.parametrize("seed", range(30))
def test_the_causes_add_up_to_the_cuts(seed):
    random = Random(seed)
    given = random_settings(random)
    # Of a longer replacement, the pipeline's offsets say only that all came from all.
    given["replacements"] = tuple(row for row in given["replacements"] if len(row[0]) == 1)
    tokenizer = train_lines(hostile_lines(random, 30), **given, size=900).tokenizer
    lines = hostile_lines(random, 60) * 2
    found, causes, cuts, continued = measured(tokenizer, lines), Counter(), 0, 0
    unknown = tokenizer.vocabulary.unknown_id
    for line in lines[:60]:
        own, words = naive.cuts_of(tokenizer, line)
        causes.update(own + own)
        cuts += 2 * sum(len(tokens[1:]) for tokens in words)
        continued += 2 * sum(
            len(tokens) > 1 or any(token.id == unknown for token in tokens) for tokens in words
        )
    assert sum(count for _, count in found.causes) == found.totals["cuts"] == cuts
    assert dict(found.causes) == {cause: causes[cause] for cause in CAUSES}
    for cause in CAUSES:
        assert sum(word.cost for word in found.costly_words[cause]) == causes[cause]
    assert found.totals["continued"] == continued
    ids = [tokenizer.encode(line).ids for line in lines]
    uses = Counter(token for row in ids for token in row)
    assert (sorted(found.uses), found.unknown) == (sorted(uses.values()), uses[unknown])
    assert found.words == sum(len(regex.findall(r"\S+", line)) for line in lines)
    decoded = zip(map(tokenizer.decode, ids), lines, strict=True)
    assert found.changed_lines == sum(text != line for text, line in decoded)


@pytest.mark.parametrize(
    ("given", "line", "causes", "totals"),
    [
        ({"preset": "gpt2"}, "a é한", {"bytes": 3, "missing": 2}, {"in code point": 3}),
        ({"preset": "gpt2"}, "a\u0301", {"bytes": 1, "pre-tokenizer": 1}, {"grapheme": 2}),
        (
            {"preset": "bert"},
            "a\u200cb a中 b,",
            {"normalizer": 1, "pre-tokenizer": 1},
            {"deleted": 1},
        ),
        ({"preset": "bert"}, "abx ab", {}, {"swallowed": 3, "lacking": 1, "continued": 1}),
        ({"preset": "plain"}, "xab a\u200c", {"unknown": 2}, {"swallowed": 2, "grapheme": 0}),
        ({"replacements": (("\u200c", " "),)}, "ab\u200cab", {"normalizer": 1}, {"blanked": 1}),
        ({"preset": "plain", "normalize": ("nfd",)}, "á", {"normalizer": 1}, {"grapheme": 1}),
        ({"split": "none"}, "ab  ab", {}, {"space tokens": 1}),
    ],
)
def test_cases_that_can_be_checked_on_paper(given, line, causes, totals):
    found = measured(train_lines(["ab"] * 3, **given, merges=2).tokenizer, [line])
    assert {cause: count for cause, count in found.causes if count} == causes
    assert {topic: found.totals[topic] for topic in totals} == totals


def test_held_out_lines_and_their_bits():
    lines = sample_lines("en", "fa")
    tokenizer, held = train_lines(lines, size=600).tokenizer, list(filter(is_held_out, lines))
    found = measured(tokenizer, lines, held_only=True)
    assert found.bits_per_character == pytest.approx(naive.bits_per_character(tokenizer, lines))
    assert found.tokens == sum(len(tokenizer.encode(line).ids) for line in held)
    assert (found.lines, found.totals["characters"]) == (len(held), len("".join(held)))
    assert found.totals == measured(tokenizer, held).totals
