"""The settings that a user can give. The flags and the window's form derive from these."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from workbench.core.limits import MAX_VOCABULARY
from workbench.training.choices import (
    BALANCES,
    BASES,
    BOUNDARY_NAMES,
    NORMALIZERS,
    PRESET_NAMES,
    SCORES_BY_NAME,
    SPLITS,
    TIES,
    WORD_COUNTS,
    Choice,
)

Kind = Literal[
    "choice",
    "switch",
    "whole",
    "number",
    "share",
    "text",
    "tokens",
    "pairs",
    "split",
    "steps",
    "balance",
]
# Where the form shows an option. Those without a section stand above it.
SOURCE, PREPARATION, START, LEARNING = SECTIONS = (
    "What it learns from",
    "How text is prepared",
    "What it starts with",
    "How it learns",
)


@dataclass(frozen=True)
class Option:
    name: str  # in `Settings`, in JSON and in project files
    label: str
    meaning: str
    kind: Kind
    section: str = ""
    default: Any = None  # of a trainer's own option; the others have theirs from the preset
    choices: Mapping[str, Choice] = field(default_factory=dict)
    least: int = 0
    most: int = MAX_VOCABULARY  # that the form offers
    step: int = 1  # of its arrows
    unset: str = ""  # what the form says while it has no value
    flag: str = ""  # if not its name
    # For one that only some trainers take: why the others do not.
    only_for: str = ""

    @property
    def spelled(self) -> str:
        return self.flag or "--" + self.name.replace("_", "-")


_NO_ALPHABET = "The baselines have no alphabet"

COMMON = (
    Option(
        "size",
        "Size",
        "The number of entries, counting special tokens, bytes and the alphabet.",
        "whole",
        least=1,
        step=500,
    ),
    Option(
        "preset",
        "Preset",
        "A ready set of settings; each setting you change overrides it.",
        "choice",
        choices=PRESET_NAMES,
    ),
    Option(
        "algorithm", "Algorithm", "How the entries are learned and how words are cut.", "choice"
    ),
    Option(
        "balance",
        "Balance",
        "How the entries are shared out between languages.",
        "balance",
        choices=BALANCES,
    ),
    Option(
        "word_counts",
        "Word counts",
        "How much more a frequent word counts than a rare one.",
        "choice",
        SOURCE,
        choices=WORD_COUNTS,
    ),
    Option(
        "transliterate",
        "Transliterate",
        "Learns Cyrillic and Latin words together (ISO 9), so names are cut alike.",
        "switch",
        SOURCE,
        only_for="Transliteration repeats merges in a second script",
    ),
    Option(
        "hold_out",
        "Hold out lines",
        "Leaves one line in twenty out of training, to measure on unseen text.",
        "switch",
        SOURCE,
    ),
    Option(
        "normalize",
        "Normalizers",
        "How text is rewritten before anything else.",
        "steps",
        PREPARATION,
        choices=NORMALIZERS,
    ),
    Option(
        "replacements",
        "Replacements",
        "Your own rewrites, applied in order after the normalizers. \\u200c is ZWNJ.",
        "pairs",
        PREPARATION,
        flag="--replace",
    ),
    Option(
        "split",
        "Split",
        "How text is split into the words that no token may cross.",
        "split",
        PREPARATION,
        choices=SPLITS,
    ),
    Option(
        "split_digits",
        "Split digits",
        "Makes each digit a token of its own.",
        "switch",
        PREPARATION,
    ),
    Option(
        "boundary",
        "Word boundary",
        "How an entry shows that it begins, ends or continues a word.",
        "choice",
        PREPARATION,
        choices=BOUNDARY_NAMES,
    ),
    Option(
        "base",
        "Base",
        "The smallest units, from which all entries are built.",
        "choice",
        START,
        choices=BASES,
    ),
    Option(
        "byte_fallback",
        "Byte fallback",
        "Writes a character without an entry as its bytes, so that nothing is lost.",
        "switch",
        START,
    ),
    Option(
        "coverage",
        "Coverage",
        "The share of running text that the alphabet must cover; the rarest characters go.",
        "share",
        START,
        only_for=_NO_ALPHABET,
    ),
    Option(
        "alphabet",
        "Extra alphabet",
        "Characters that get an entry even if the corpus lacks them.",
        "text",
        START,
        unset="None",
        only_for=_NO_ALPHABET,
    ),
    Option(
        "specials",
        "Special tokens",
        "Tokens with a meaning for the model, never cut and never learned.",
        "tokens",
        START,
        unset="None",
        flag="--special",
    ),
    Option(
        "start_token",
        "Start token",
        "A special token that the template puts before each text.",
        "text",
        START,
        unset="None",
    ),
    Option(
        "end_token",
        "End token",
        "A special token that the template puts after each text.",
        "text",
        START,
        unset="None",
    ),
    Option(
        "protected",
        "Protected",
        "Strings that stay one token wherever they occur, such as names.",
        "tokens",
        START,
        unset='Such as: COVID-19 "New York"',
        flag="--protect",
    ),
    Option(
        "score",
        "Score",
        "What makes one pair better than another.",
        "choice",
        LEARNING,
        choices=SCORES_BY_NAME,
        only_for="A score chooses between merges",
    ),
    Option(
        "min_gain",
        "Minimum gain",
        "Stops when no merge gains this much log likelihood.",
        "number",
        LEARNING,
        unset="No threshold",
        only_for="A minimum gain ends the merges",
    ),
    Option(
        "ties",
        "Ties",
        "Which pair is merged when several are equally good.",
        "choice",
        LEARNING,
        choices=TIES,
        only_for="A tie rule chooses between merges",
    ),
    Option(
        "min_count",
        "Minimum count",
        "Nothing is learned from fewer occurrences than this.",
        "whole",
        LEARNING,
        least=1,
    ),
    Option(
        "max_length",
        "Maximum length",
        "No entry is longer than this many characters (or bytes).",
        "whole",
        LEARNING,
        least=1,
        most=1000,
        unset="Usual",
        only_for="The baselines have lengths of their own",
    ),
    Option(
        "global_merges",
        "Merges before parity",
        "This many merges go by all the text before parity begins, which spares the largest "
        "language.",
        "whole",
        LEARNING,
        least=1,
        step=500,
        unset="None",
        only_for="The others reach parity by weights",
    ),
    Option(
        "whole_characters",
        "Whole characters",
        "On a base of bytes, builds each character first, so no entry mixes parts of two.",
        "switch",
        LEARNING,
        only_for="Keeping characters whole is a rule for merges of bytes",
    ),
    Option(
        "span_words_from",
        "Span words from",
        "From this size on, an entry may join up to four words (SuperBPE).",
        "whole",
        LEARNING,
        least=1,
        step=500,
        unset="Never",
        only_for="Spanning words is a second stage of merges",
    ),
    Option(
        "merges",
        "Number of merges",
        "The number of merges, instead of a size; 0 leaves just characters or bytes.",
        "whole",
        LEARNING,
        unset="As the size allows",
        only_for="Not every algorithm makes merges",
    ),
)
