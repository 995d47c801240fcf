"""What every model offers. Code outside the models asks these, and never a model's type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields, replace
from random import Random
from typing import Any, ClassVar, Literal, NamedTuple, Self, cast

import msgspec
import numpy as np

from workbench.core.arrays import Floats, Ids, Ints, Records
from workbench.core.packed.strings import Strings
from workbench.core.validation import convert, require
from workbench.tokenizer.models.lattice import Lattice
from workbench.tokenizer.models.vocabulary import Piece, Vocabulary
from workbench.tokenizer.pre_tokenizers import PatternSplit

Cutter = Callable[[str], list[Piece]]
# Many words in, and their ids out with the bounds of each word's.
WordEncoder = Callable[[Strings], tuple[Ids, Ints]]

# Distinct words, which of them each occurrence is, and its key (see `Sampler`) in. Each
# occurrence's ids out.
WordSampler = Callable[[Strings, Ints, Ints], tuple[Ids, Ints]]
NO_TIER = -1
# One merge. Merges of one tier are equally early, so of those the leftmost goes first.
MERGE = np.dtype([("left", "i4"), ("right", "i4"), ("result", "i4"), ("tier", "i4")])


class Node(NamedTuple):
    """A piece, and the merge that made it from two others (none for a starting symbol)."""

    piece: Piece
    rank: int = -1
    parts: "tuple[Node, ...]" = ()


class LookUp(NamedTuple):
    """A spelling that was looked up; `id` is None if the vocabulary lacks it."""

    token: str
    id: int | None
    start: int
    end: int


class WordExplanation(NamedTuple):
    """Why a word is cut as it is, in whichever of these ways the model has."""

    trees: Sequence[Node] = ()
    lattice: Lattice | None = None
    look_ups: Sequence[LookUp] | None = None


class Candidate(NamedTuple):
    """One way to cut a word."""

    pieces: list[Piece]
    probability: float
    log_weight: float  # what ranks it


class Dial(NamedTuple):
    """The number that sets how freely a model samples."""

    setting: str  # its flag, and its field of `Randomness`
    title: str
    symbol: str
    usual: float
    most: float  # that is worth trying
    meaning: str


class Model(ABC):
    """A frozen dataclass whose first field is its vocabulary."""

    algorithm: ClassVar[str]  # its name in `MODELS` and in project files
    label: ClassVar[str]
    explained_by: ClassVar[Literal["trees", "lattice", "look-ups", "rule"]] = "rule"
    dial: ClassVar[Dial | None] = None
    subword: ClassVar[bool] = True  # it has an alphabet, from which it spells any word
    by_merges: ClassVar[bool] = False  # it cuts by applying `merges`
    can_fall_back: ClassVar[bool] = False  # to bytes
    fails_whole_words: ClassVar[bool] = False  # one unknown part makes the word unknown

    vocabulary: Vocabulary
    merges: Ids = np.zeros((0, 3), np.int32)  # a row for each: the ids of left, right and result
    tiers: Ids | None = None  # by merge, where SentencePiece scores several alike
    scores: Floats | None = None  # the log probability of each entry
    max_word: int | None = None  # a longer word is unknown
    inner_splits: tuple[PatternSplit, ...] = ()

    @abstractmethod
    def tokenize(self, word: str) -> list[Piece]:
        """The pieces of one word, as the pipeline spells it."""

    @abstractmethod
    def batch_encoder(self) -> WordEncoder:
        """`tokenize` as a kernel. It is imported only here, since kernels are slow to load."""

    @property
    def needs_lines(self) -> bool:
        """Whether the words before a word can change its cut, so that `tokenize_line` decides."""
        return False

    def tokenize_line(self, words: Iterable[str]) -> Iterator[list[Piece]]:
        return map(self.tokenize, words)

    @property
    def stride(self) -> int | None:
        """The length of its pieces, if that is fixed."""
        return None

    @property
    def finds_any_entry(self) -> bool:
        """Whether an entry can be used although no merge makes it."""
        return True

    def merge_priority(self, left: int, right: int) -> int | None:
        """The turn of the merge that joins two entries, if there is one."""
        return None

    def parts(self, word: str) -> list[str]:
        """What the inner splits cut a word into. No entry spans two."""
        parts = [word]
        for split in self.inner_splits:
            parts = [part[start:end] for part in parts for start, end in split.spans(part)]
        return parts

    def trace(self, word: str) -> list[Node]:
        """The tree of merges behind each piece."""
        return list(map(Node, self.tokenize(word)))

    def explain(self, word: str, amount: float | None) -> WordExplanation:
        """Here and below, `amount` is the position of the `dial`, if the user has set it."""
        return WordExplanation()

    def sampler(self, amount: float | None, random: Random) -> Cutter:
        """Draws from the distribution that `candidates` lists."""
        return self.tokenize

    def batch_sampler(self, amount: float | None) -> WordSampler:
        """`sampler` as a kernel. Given `Draws`, the two draw the same cuts."""
        from workbench.core.packed.rows import Rows

        encode = self.batch_encoder()

        def unchanged(words: Strings, numbers: Ints, keys: Ints) -> tuple[Ids, Ints]:
            ids = Rows(*encode(words)).take(numbers)
            return ids.values, ids.bounds

        return unchanged

    def candidates(
        self, word: str, amount: float | None, best: int, budget: int
    ) -> tuple[list[Candidate], float]:
        """The likeliest cuts, and the probability that the budget left unexplored."""
        return [Candidate(self.tokenize(word), 1.0, 0.0)], 0.0

    def validate(self, byte_level: bool) -> None:
        """Raises `Invalid` for what its kernel could not survive."""
        require(self.vocabulary.unknown is not None, "it needs an unknown token, and has none")

    def to_dict(self) -> dict[str, Any]:
        """Its options as plain data. Projects hold these names: never rename one."""
        return {name: msgspec.to_builtins(getattr(self, name)) for name in self._option_types()}

    @classmethod
    def from_dict(
        cls,
        options: Mapping[str, Any],
        vocabulary: Vocabulary,
        merges: Records | None = None,
        scores: Floats | None = None,
    ) -> Self:
        """`merges` has the fields of `MERGE`. A model takes those of the arrays that it needs."""
        types = cls._option_types()
        values = {name: convert(options[name], types[name]) for name in types if name in options}
        return cls(**values, **cls._arrays(merges, scores), vocabulary=vocabulary)  # type: ignore[call-arg]

    def with_entries(
        self, vocabulary: Vocabulary, merges: Records | None = None, scores: Floats | None = None
    ) -> Self:
        return self.from_dict(self.to_dict(), vocabulary, merges, scores)

    def grown_to(self, vocabulary: Vocabulary) -> Self:
        """With further entries that it never cuts by itself, such as special tokens."""
        changes: dict[str, Any] = {"vocabulary": vocabulary}
        if self.scores is not None:
            changes["scores"] = np.pad(self.scores, (0, len(vocabulary) - len(self.scores)))
        return cast(Self, replace(cast(Any, self), **changes))

    @classmethod
    def _arrays(cls, merges: Records | None, scores: Floats | None) -> dict[str, Any]:
        return {}

    @classmethod
    def _option_types(cls) -> dict[str, Any]:
        own = {each.name: each.type for each in fields(cast(Any, cls))}
        return {name: own[name] for name in own if name not in _NOT_OPTIONS}


_NOT_OPTIONS = ("vocabulary", "merges", "tiers", "scores")
