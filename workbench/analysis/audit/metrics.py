"""The figures of a scorecard: how each is worked out, shown and explained."""

from collections.abc import Callable
from dataclasses import dataclass

from workbench.analysis.audit.intervals import Bounds
from workbench.analysis.audit.measurement import Measurement
from workbench.analysis.audit.scorecard import Cell, Scorecard, renyi_efficiency
from workbench.core.unicode.display import or_dash
from workbench.core.wording import percent

Value = Callable[[Scorecard, Cell], float | None]
COUNT, RATIO, TIMES, FINE, SHARE = "{:,.0f}", "{:,.2f}", "{:,.2f}×", "{:.3f}", "{:.1%}"


@dataclass(frozen=True)
class Metric:
    key: str  # in JSON
    title: str
    meaning: str
    value: Value
    pattern: str
    topic: str = ""  # the evidence that it opens to; without one, the causes of the cuts
    bounds: Callable[[Scorecard, Cell], Bounds | None] = lambda *_: None  # its 95% interval

    def format(self, value: float) -> str:
        return percent(value) if self.pattern == SHARE else self.pattern.format(value)

    def text(self, card: Scorecard, cell: Cell) -> str:
        return or_dash(self.value(card, cell), self.format)


def _of(figure: Callable[[Measurement], float | None]) -> Value:
    return lambda _, cell: figure(cell.measured)


def _ratio(parts: Callable[[Measurement], tuple[int, int]]) -> Value:
    def figure(measured: Measurement) -> float | None:
        above, below = parts(measured)
        return above / below if below else None

    return _of(figure)


def _total(topic: str) -> Value:
    return _of(lambda measured: measured.totals[topic])


def _rarer_than(times: int) -> Value:
    return _ratio(lambda m: (m.size - int((m.uses >= times).sum()), m.size))


_METRICS = (
    Metric(
        "fertility",
        "Tokens per word",
        "Fertility: tokens over the words between white space, or those that CoNLL-U marks.",
        lambda _, cell: cell.measured.tokens / cell.words if cell.words else None,
        RATIO,
        bounds=Scorecard.fertility_bounds,
    ),
    Metric("tokens", "Tokens", "All tokens, without a template's.", _of(lambda m: m.tokens), COUNT),
    Metric(
        "premium",
        "Premium",
        "Tokens as a multiple of what this tokenizer needs for the reference language.",
        Scorecard.premium,
        TIMES,
        bounds=Scorecard.premium_bounds,
    ),
    Metric(
        "gini",
        "Gini",
        "How unequal the tokens per line are across the parallel corpora. 0 is equal for all.",
        Scorecard.gini,
        FINE,
    ),
    Metric(
        "characters_per_token",
        "Characters per token",
        "Code points before normalizing, spaces included, over tokens. More is cheaper.",
        _ratio(lambda m: (m.totals["characters"], m.tokens)),
        RATIO,
    ),
    Metric(
        "bytes_per_token",
        "Bytes per token",
        "UTF-8 bytes before normalizing, over tokens. More is cheaper.",
        _ratio(lambda m: (m.bytes, m.tokens)),
        RATIO,
    ),
    Metric(
        "continued",
        "Continued words",
        "The share of running words that are in two or more tokens, or are unknown.",
        _ratio(lambda m: (m.totals["continued"], m.words)),
        SHARE,
    ),
    Metric(
        "continued_types",
        "Continued word types",
        "The share of distinct words that are continued in at least half of their occurrences.",
        _ratio(lambda m: (m.continued_types, m.word_types)),
        SHARE,
    ),
    Metric(
        "types",
        "Token types",
        "The distinct entries that the text uses.",
        _of(lambda m: len(m.uses)),
        COUNT,
        "entries",
    ),
    Metric(
        "unknown",
        "Unknown tokens",
        "Tokens that stand for text which the vocabulary cannot spell.",
        _of(lambda m: m.unknown),
        COUNT,
        "swallowed",
    ),
    Metric(
        "unknown_characters",
        "Characters unknown",
        "The characters that unknown tokens swallow. A model never sees them.",
        _total("swallowed"),
        COUNT,
        "swallowed",
    ),
    Metric(
        "deleted_characters",
        "Characters deleted",
        "Characters, other than white space, that reach no token: mostly the normalizer's work.",
        _total("deleted"),
        COUNT,
        "deleted",
    ),
    Metric(
        "blanked_characters",
        "Characters made spaces",
        "Characters that the normalizer turns into a space, which cuts their word in two.",
        _total("blanked"),
        COUNT,
        "blanked",
    ),
    Metric(
        "byte_fallback_tokens",
        "Byte-fallback tokens",
        "Tokens that spell out, byte by byte, a character without an entry.",
        _of(lambda m: m.fallback),
        COUNT,
        "bytes",
    ),
    Metric(
        "changed_lines",
        "Lines changed",
        "Lines that do not round-trip: decoding their tokens gives another text.",
        _of(lambda m: m.changed_lines if m.lines else None),
        COUNT,
        "lines",
    ),
    Metric(
        "cuts_in_code_points",
        "Cuts in characters",
        "Cuts inside a code point, which leave tokens that are no letter at all.",
        _total("in code point"),
        COUNT,
        "bytes",
    ),
    Metric(
        "cuts_in_graphemes",
        "Cuts in graphemes",
        "Cuts inside what reads as one letter, as before a vowel sign. Not those beside ZWNJ.",
        _total("grapheme"),
        COUNT,
        "grapheme",
    ),
    Metric(
        "grapheme_cut_share",
        "Share of cuts in graphemes",
        "Of the cuts inside words, the share that falls inside what reads as one letter.",
        _ratio(lambda m: (m.totals["grapheme"], m.totals["cuts"])),
        SHARE,
        "grapheme",
    ),
    Metric(
        "used",
        "Entries used",
        "The share of the vocabulary that the text uses at all.",
        _ratio(lambda m: (len(m.uses), m.size)),
        SHARE,
        "entries",
    ),
    Metric(
        "used_under_5",
        "Used under 5 times",
        "The share of the vocabulary that the text uses fewer than 5 times, or never.",
        _rarer_than(5),
        SHARE,
        "entries",
    ),
    Metric(
        "used_under_100",
        "Used under 100 times",
        "The share of the vocabulary that the text uses fewer than 100 times, or never.",
        _rarer_than(100),
        SHARE,
        "entries",
    ),
    Metric(
        "renyi_observed",
        "Rényi, entries used",
        "Rényi efficiency (α = 2.5): how evenly the entries in use share the text. 1 is even.",
        _of(lambda m: renyi_efficiency(m.uses, len(m.uses))),
        FINE,
        "entries",
    ),
    Metric(
        "renyi_whole",
        "Rényi, all entries",
        "Rényi efficiency (α = 2.5), against the size of the whole vocabulary.",
        _of(lambda m: renyi_efficiency(m.uses, m.size)),
        FINE,
        "entries",
    ),
    Metric(
        "bits_per_character",
        "Bits per character",
        "How hard one line in twenty is to predict by the token pairs of the rest. Less is better.",
        _of(lambda m: m.bits_per_character),
        FINE,
    ),
)
METRICS = {metric.key: metric for metric in _METRICS}
QUESTIONS = {
    "Is it fair between languages?": ("premium", "gini"),
    "What does the text cost?": (
        "tokens",
        "fertility",
        "characters_per_token",
        "bytes_per_token",
    ),
    "Is any text lost?": (
        "unknown",
        "unknown_characters",
        "deleted_characters",
        "blanked_characters",
        "changed_lines",
    ),
    "Do words and letters stay whole?": (
        "continued",
        "continued_types",
        "cuts_in_code_points",
        "cuts_in_graphemes",
        "grapheme_cut_share",
        "byte_fallback_tokens",
    ),
    "Is the vocabulary well used?": (
        "types",
        "used",
        "used_under_5",
        "used_under_100",
        "renyi_observed",
        "renyi_whole",
        "bits_per_character",
    ),
}
PARALLEL_ONLY = ("premium", "gini")  # they compare languages within one tokenizer


def compared_by(metric: Metric) -> Metric:
    """What sets tokenizers against each other, in bars and charts, where this figure is shown."""
    return METRICS["tokens"] if metric.key in PARALLEL_ONLY else metric


def metrics_by_question(card: Scorecard) -> dict[str, list[Metric]]:
    return {
        question: [METRICS[key] for key in keys]
        for question, keys in QUESTIONS.items()
        if card.parallel or keys != PARALLEL_ONLY
    }


def metrics_of(card: Scorecard) -> list[Metric]:
    return [metric for metrics in metrics_by_question(card).values() for metric in metrics]
