"""Findings in plain sentences, worst first. No rule knows a language or a tokenizer."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import regex

from workbench.analysis.audit.naming import by_script, shown, some
from workbench.analysis.audit.scorecard import FAIR_PREMIUM, Cell, Scorecard
from workbench.core.wording import counted, listed, percent

LEVELS = ("serious", "notable", "minor")
SERIOUS, NOTABLE, MINOR = LEVELS
_GROUPS, _EXAMPLES, _EXCERPT = 3, 3, 6
_OF_A_WORD = regex.compile(r"[\p{L}\p{M}\u200C\u200D]")


@dataclass(frozen=True, eq=False)
class Finding:
    cell: Cell
    kind: str
    level: str
    weight: float  # the share of the text that it touches; it orders a level's findings
    headline: str
    detail: str
    metric: str  # the figure and the topic that it opens to
    topic: str
    examples: tuple[str, ...] = ()  # words of the corpus

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}"


def find_faults(card: Scorecard) -> list[Finding]:
    found = [
        finding
        for cell in card.cells.values()
        # Beside text that cannot be read, no other fault matters.
        for rule in ([_illusion] if cell.unread else _RULES if cell.measured.words else [])
        for finding in rule(card, cell)
    ]
    return sorted(found, key=lambda finding: (LEVELS.index(finding.level), -finding.weight))


def _illusion(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    measured, readers = cell.measured, [rival for rival in card.rivals(cell) if not rival.unread]
    detail = (
        f"{percent(measured.unknown_share)} of the characters vanish into "
        f"{counted(measured.unknown, 'unknown token')}."
    )
    if beaten := [rival.tokenizer for rival in readers if rival.measured.tokens > measured.tokens]:
        detail += f" It seems to beat {listed(beaten)} only because it cannot read the text."
    if groups := by_script(measured.characters.get("lacking", {})):
        noun, counts = groups[0]
        detail += (
            f" It lacks {some(counts, noun)}" + (", among others" if len(groups) > 1 else "") + "."
        )
    headline = (
        f"{cell.tokenizer} cannot read {cell.corpus}: its figure of "
        f"{counted(measured.tokens, 'token')} is an illusion."
    )
    examples, weight = _examples(cell, "swallowed"), 1 + measured.unknown_share
    yield Finding(
        cell, "illusion", SERIOUS, weight, headline, detail, "tokens", "swallowed", examples
    )


def _lacking(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    measured = cell.measured
    swallowed, lacking = measured.totals["swallowed"], measured.characters.get("lacking", {})
    if not swallowed:
        return
    detail = (
        f"Altogether {percent(measured.unknown_share)} of the characters vanish into "
        f"{counted(measured.unknown, 'unknown token')}."
    )
    for noun, counts in by_script(lacking)[:_GROUPS] or [("", {})]:
        times = sum(counts.values())
        lacked = some(counts, noun) if counts else "entries for whole words"
        headline = f"{cell.tokenizer} lacks {lacked} in {cell.corpus}."
        occurs = f"{'They occur' if len(counts) > 1 else 'It occurs'} {counted(times, 'time')}. "
        share = measured.unknown_share * (times / sum(lacking.values()) if counts else 1)
        share /= 1 if all(map(_OF_A_WORD.match, counts)) else 5  # less hangs on punctuation
        level, examples = _level(share, 0.002, 0.0002), _examples(cell, "swallowed", counts)
        told = (occurs if counts else "") + detail
        yield Finding(
            cell, "lacking", level, share, headline, told, "unknown", "swallowed", examples
        )


def _bytes(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    measured = cell.measured
    cuts, split = (measured.characters.get(topic, {}) for topic in ("bytes", "split"))
    for number, (noun, counts) in enumerate(by_script(cuts)):
        share = sum(counts.values()) / measured.tokens
        if share < (0.01 if number else 0.001):
            return
        first, *rest = counts
        cost = 1 + cuts[first] / split[first]
        price = f"{cost:.1f}".removesuffix(".0")
        more = f" Others are {shown(rest)}." if rest else ""
        headline = (
            f"{cell.tokenizer} splits {counted(len(counts), noun)} into bytes in {cell.corpus}."
        )
        detail = (
            f"{shown([first])} costs {price} tokens, {counted(split[first], 'time')}.{more} "
            f"The cuts inside them make {percent(share)} of all tokens."
        )
        level, examples = _level(share, 0.05, 0.01), _examples(cell, "bytes", [first])
        metric = "cuts_in_code_points"
        yield Finding(cell, "bytes", level, share, headline, detail, metric, "bytes", examples)


def _lost(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    measured = cell.measured
    for topic in ("deleted", "blanked"):
        in_words = measured.characters.get(f"{topic} words", {})
        for noun, counts in by_script(in_words):
            first = next(iter(counts))
            what, share = some(counts, noun), min(1.0, sum(counts.values()) / measured.words)
            where = ("at least " if len(counts) > 1 else "") + counted(counts[first], "word")
            where += f" of {cell.corpus}"
            if topic == "blanked":
                headline = f"{cell.tokenizer}'s normalizer turns {what} into a space in {where}."
                detail = "To a model, each part is a word of its own."
            elif first in measured.rewrites:
                headline = f"{cell.tokenizer}'s normalizer deletes {what} in {where}."
                detail = "A model cannot tell such a word from its spelling without, or write it."
            else:
                headline = f"{cell.tokenizer} drops {what} in {where}."
                detail = "No token stands for it, not even an unknown one."
            visible = _OF_A_WORD.match(first) or first.isprintable()
            level = _level(share, 0.01, 0.001) if visible else MINOR
            examples, metric = _examples(cell, topic, counts), f"{topic}_characters"
            yield Finding(cell, topic, level, share, headline, detail, metric, topic, examples)


def _parted(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    """The normalizer sets characters apart, or takes them apart."""
    measured, blanked = cell.measured, cell.measured.characters.get("blanked", {})
    cuts = {c: n for c, n in measured.characters.get("normalizer", {}).items() if c not in blanked}
    for noun, counts in by_script(cuts)[:1]:
        first, total = next(iter(counts)), sum(counts.values())
        image, share = measured.rewrites.get(first, first), total / measured.tokens
        act = "puts spaces around" if first in image else "takes apart"
        headline = f"{cell.tokenizer}'s normalizer {act} {some(counts, noun)} in {cell.corpus}."
        detail = f"That brings {counted(total, 'cut')}, {percent(share)} of all tokens."
        if first in image:
            detail += " No entry can join them to their neighbours."
        if share >= 0.01:
            level, examples = _level(share, 2, 0.05), _examples(cell, "normalizer", counts)
            yield Finding(
                cell, "parted", level, share, headline, detail, "tokens", "normalizer", examples
            )


def _torn(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    """The pre-tokenizer takes parts of words, such as marks and apostrophes, for punctuation."""
    measured, topic = cell.measured, "pre-tokenizer"
    groups = by_script(measured.characters.get("torn", {}))
    for number, (noun, counts) in enumerate(groups[:_GROUPS]):
        total = sum(counts.values())
        headline = (
            f"{cell.tokenizer}'s pre-tokenizer cuts words at {some(counts, noun)} in {cell.corpus}."
        )
        detail = f"It does so {counted(total, 'time')}, and no new entry can undo that."
        level = _level(total / measured.words, 0.25, 0.01)
        share, examples = total / measured.tokens, _examples(cell, "torn", counts)
        if not number or level != MINOR:
            yield Finding(cell, "torn", level, share, headline, detail, "tokens", topic, examples)


def _shredded(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    measured, cuts = cell.measured, cell.measured.totals["missing"]
    if cell.unspaced or cuts < measured.words:
        return
    headline = f"{cell.tokenizer} has few entries for the words of {cell.corpus}."
    detail = (
        f"For want of longer entries, the average word has {cuts / measured.words:.1f} more "
        f"tokens. The text uses {len(measured.uses):,} of the "
        f"{counted(measured.size, 'entry', 'entries')}."
    )
    level, examples = _level(cuts / measured.words, 3, 1.5), _examples(cell, "missing")
    share = cuts / measured.tokens
    yield Finding(
        cell, "missing", level, share / 2, headline, detail, "fertility", "missing", examples
    )


def _premium(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    """Once for each tokenizer, at the corpus that pays most."""
    premiums = {each.corpus: card.premium(each) or 0 for each in card.translations(cell)}
    dear = sorted(
        (name for name in premiums if premiums[name] >= FAIR_PREMIUM), key=premiums.__getitem__
    )
    if dear[-1:] != [cell.corpus]:
        return
    premium = premiums[dear.pop()]
    headline = (
        f"{cell.tokenizer} needs {premium:.1f} times as many tokens for {cell.corpus} as for "
        f"{card.reference(cell.corpus)}."
    )
    reference = card.translations(cell)[0].measured.tokens
    detail = (
        f"That is {cell.measured.tokens:,} against {reference:,} for the same content. It compares "
        "languages within this tokenizer, not one tokenizer with another."
    )
    if dear:
        rest = [counted(len(dear) - _GROUPS, "other language")] if len(dear) > _GROUPS else []
        others = (
            f"{name} ({premiums[name]:.1f} times, "
            f"{counted(card.cells[cell.tokenizer, name].measured.tokens, 'token')})"
            for name in dear[::-1][:_GROUPS]
        )
        detail += f" Next are {listed([*others, *rest])}."
    yield _by_cost(card, cell, "premium", headline, detail, 1.5)


def _low_premium(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    """Once for each tokenizer, at the corpus where a low premium hides the most tokens."""
    pairs = [(own, rival) for own in card.translations(cell) if (rival := card.thriftier(own))]
    if not pairs:
        return
    own, rival = max(pairs, key=lambda pair: pair[0].measured.tokens / pair[1].measured.tokens)
    if own is cell:
        headline = (
            f"{cell.tokenizer} needs more tokens for {cell.corpus} than {rival.tokenizer}: "
            f"{cell.measured.tokens:,} against {rival.measured.tokens:,}."
        )
        detail = (
            f"Its premium is lower ({card.premium(cell):.2f} against {card.premium(rival):.2f}) "
            f"only because it is worse at {card.reference(cell.corpus)}. A premium compares "
            "languages within one tokenizer."
        )
        yield _by_cost(card, cell, "low-premium", headline, detail, 0)


def _by_cost(
    card: Scorecard, cell: Cell, kind: str, headline: str, detail: str, notable: float
) -> Finding:
    """One yardstick serves all tokenizers, so that more tokens for a text always rank worse."""
    reference = card.translations(cell)[0]
    readers = [each for each in (reference, *card.rivals(reference)) if card.premium(each)]
    cost = cell.measured.tokens / min(each.measured.tokens for each in readers)
    level, topic = _level(cost, 2, notable), cell.measured.causes[0][0]
    return Finding(cell, kind, level, (1 - 1 / cost) / 2, headline, detail, "premium", topic)


def _rewritten(card: Scorecard, cell: Cell) -> Iterator[Finding]:
    measured = cell.measured
    counts = measured.characters.get("characters", {})
    told = {*measured.characters.get("deleted", ()), *measured.characters.get("blanked", ())}
    changed = {
        old: new
        for old, new in measured.rewrites.items()
        if old not in told and _composed(new.strip()) not in (_composed(old), "")
    }
    total = sum(counts[old] for old in changed)
    share = total / max(measured.totals["characters"], 1)
    if share >= 0.001 and measured.changed_lines:
        pairs = (f"{shown([old])} into {shown([new])}" for old, new in islice(changed.items(), 3))
        headline = (
            f"{cell.tokenizer}'s normalizer rewrites {counted(total, 'character')} "
            f"of {cell.corpus}."
        )
        detail = f"It turns {listed(list(pairs))}, and decoding does not bring them back."
        level = _level(share, 2, 0.05)
        yield Finding(cell, "rewritten", level, share, headline, detail, "changed_lines", "lines")


_RULES: tuple[Callable[[Scorecard, Cell], Iterator[Finding]], ...] = (
    _lacking,
    _bytes,
    _lost,
    _parted,
    _torn,
    _shredded,
    _premium,
    _low_premium,
    _rewritten,
)


def _level(amount: float, serious: float, notable: float) -> str:
    return SERIOUS if amount >= serious else NOTABLE if amount >= notable else MINOR


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _examples(cell: Cell, topic: str, holding: Iterable[str] = ()) -> tuple[str, ...]:
    """Costly words that hold one of these characters; of a clause, the stretch around it."""
    wanted, found = set(holding), []
    for word in cell.measured.costly_words[topic]:
        places = (at for at, character in enumerate(word.text) if character in wanted)
        if (at := next(places, None if wanted else 0)) is not None:
            long = len(word.text) > (_EXCERPT if cell.unspaced else 4 * _EXCERPT)
            found.append(word.text[max(0, at - 2) :][:_EXCERPT] if long else word.text)
    telling = sorted(dict.fromkeys(found), key=lambda word: len(word) < 3)
    return tuple(telling[:_EXAMPLES])
