"""The health check of a vocabulary: its classes of entries, and its scripts against a corpus's."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from workbench.analysis.health import classes as rules
from workbench.analysis.health.classes import CLASSES
from workbench.analysis.health.reach import unreachable
from workbench.analysis.health.scripts import ScriptShare, script_columns, script_shares
from workbench.analysis.health.suspects import suspects, suspicion
from workbench.analysis.inspection.entries import PARTIAL, EntryTable, entry_table
from workbench.core.arrays import Flags, Floats, Ints
from workbench.core.errors import WorkbenchError, unknown_name
from workbench.core.progress import Progress
from workbench.core.result import Result
from workbench.core.table import Table
from workbench.core.unicode.display import plain_text
from workbench.core.unicode.properties import CODE_POINTS
from workbench.core.unicode.scripts import main_scripts
from workbench.core.wording import counted, percent
from workbench.corpus.corpus import Corpus
from workbench.tokenizer.batch.encode import BatchEncoder
from workbench.tokenizer.tokenizer import Tokenizer
from workbench.training.published import weights_at_hand
from workbench.training.saved import SavedTokenizer

EXAMPLES = 12
_BEYOND_CHANCE = 10  # uses as a part, in a text that the merges were not learned from
_NO_CORPUS = "It takes a corpus to tell. Add one to the project."
_SCAFFOLD_HERE = "This corpus uses it inside longer entries, but hardly on its own. Another might."
_NO_MODEL = "It takes a model's weights to tell, and this tokenizer was made here."
_NO_WEIGHTS = "It takes the model's weights to tell, and they are not on this computer."


@dataclass(frozen=True, eq=False)
class Members:
    """The entries of one class."""

    key: str
    title: str
    meaning: str
    flags: Flags  # by id
    examples: list[int]  # the most telling first
    why_unknown: str = ""  # if it could not be checked

    @property
    def count(self) -> int | None:
        return None if self.why_unknown else int(self.flags.sum())


@dataclass(frozen=True, eq=False)
class Health(Result):
    tokenizer: Tokenizer
    size: int
    corpora: tuple[str, ...]
    classes: dict[str, Members]
    scripts: list[ScriptShare]
    _spelling: "_Spelling"

    def in_class(self, key: str) -> Flags:
        found = self.classes[check_class(key)]
        if found.why_unknown:
            raise WorkbenchError(f"{found.title}: {found.why_unknown}")
        return found.flags

    def in_script(self, script: str) -> Flags:
        """The entries that its share counts."""
        spelling = self._spelling
        wanted: Flags = np.array([name == script for name in spelling.script_names])
        return spelling.listed & wanted[spelling.scripts]

    def sentences(self) -> Iterator[str]:
        against = f", against {', '.join(self.corpora)}" if self.corpora else ""
        yield counted(self.size, "entry", "entries") + against
        for each in self.classes.values():
            count = each.count
            yield f"{each.key}: " + (
                "not checked" if count is None else f"{count:,} ({percent(count / self.size)})"
            )
            yield f"  {each.title}. {each.why_unknown or each.meaning}"
            if each.examples:
                yield "  " + "  ".join(plain_text(self.tokenizer.surface(k)) for k in each.examples)

    def tables(self) -> list[Table]:
        return [Table(len(self.scripts), script_columns(self.scripts, bool(self.corpora)))]

    def to_json(self, limit: int | None = None) -> dict[str, Any]:
        tokens = self.tokenizer.vocabulary.tokens
        classes = [
            {
                "class": each.key,
                "count": each.count,
                "meaning": each.meaning,
                "examples": [{"id": k, "token": tokens[k]} for k in each.examples],
                "why_unknown": each.why_unknown or None,
            }
            for each in self.classes.values()
        ]
        scripts = list(map(asdict, self.scripts))
        return {"size": self.size, "corpora": self.corpora, "classes": classes, "scripts": scripts}


@dataclass(frozen=True, eq=False)
class _Spelling:
    """All that no corpus changes."""

    flags: dict[str, Flags]
    duplicates: Ints
    ranks: Ints
    listed: Flags
    wordlike: Flags  # long enough to make a better example than A and a
    scripts: Ints
    script_names: list[str]


_spellings = WeakKeyDictionary[Tokenizer, _Spelling]()
_suspicions = WeakKeyDictionary[Tokenizer, dict[Path, Floats]]()


def check_class(key: str) -> str:
    if key not in CLASSES:
        raise unknown_name("class of entries", key, CLASSES)
    return key


def check_health(
    run: SavedTokenizer,
    corpora: Sequence[Corpus],
    progress: Progress,
    table: EntryTable | None = None,
    model: Path | None = None,
) -> Health:
    """The corpora, if any, are pooled, with their held-out lines. The run's `table` saves time.

    `model` is the folder of its model's weights, if they are not where it was imported from.
    """
    progress.update("Reading the entries")
    tokenizer, encoder = run.tokenizer, BatchEncoder(run.tokenizer)
    if tokenizer not in _spellings:
        _spellings[tokenizer] = _spelling_of(table or entry_table(run), encoder, progress)
    spelling = _spellings[tokenizer]
    uses, characters = np.zeros(run.size, np.int64), np.zeros(CODE_POINTS, np.int64)
    for corpus in corpora:
        uses += encoder.entry_counts(corpus.texts(tokenizer.pipeline, "all", progress), progress)
        characters += corpus.character_counts(progress)
    scripts = script_shares(
        spelling.scripts[spelling.listed],
        spelling.script_names,
        uses[spelling.listed] > 0 if corpora else None,
        characters if corpora else None,
    )
    classes = _classes(run, spelling, uses, bool(corpora))
    classes["under-trained"] = _under_trained(run, spelling, model, progress)
    return Health(
        tokenizer, run.entries, tuple(corpus.name for corpus in corpora), classes, scripts, spelling
    )


def _spelling_of(table: EntryTable, encoder: BatchEncoder, progress: Progress) -> _Spelling:
    bodies, ordinary = table.bodies, table.of_kind("Learned", "Alphabet")
    whole, tokenizer = ordinary & ~table.partial, table.run.tokenizer
    duplicates = rules.duplicates(_marked_texts(tokenizer), np.flatnonzero(whole), progress)
    mixed = np.array([rules.is_mixed(label) for label in table.script_names])
    flags = {
        "partial": table.partial,
        "unreachable": unreachable(tokenizer, encoder, bodies, whole, progress),
        "mixed-script": ordinary & mixed[table.scripts],
        "glued": ordinary & rules.glued(bodies),
        "mark-first": ordinary & rules.mark_first(bodies),
        "duplicate": np.bincount(duplicates)[duplicates] > 1,
    }
    progress.update("Sorting the entries by script")
    scripts, names = main_scripts(bodies)
    scripts[table.partial] = len(names)
    listed = ordinary | table.of_kind("Byte")
    return _Spelling(
        flags, duplicates, table.ranks, listed, table.lengths > 2, scripts, [*names, PARTIAL]
    )


def _marked_texts(tokenizer: Tokenizer) -> list[str]:
    tokens = tokenizer.vocabulary.tokens
    if not tokenizer.decoder.byte_level:
        return tokens
    return [s.before + s.text + s.after for s in map(tokenizer.word_surface, tokens)]


def _classes(
    run: SavedTokenizer, spelling: _Spelling, uses: Ints, measured: bool
) -> dict[str, Members]:
    own = run.counts if run.origin.counted and run.counts is not None else uses
    longest, duplicates = run.tokenizer.vocabulary.longest, spelling.duplicates
    as_part = rules.uses_as_part(run.history.steps, spelling.ranks, own, longest)
    steps = (spelling.ranks > 0) & rules.scaffold(
        own, as_part, _BEYOND_CHANCE if own is uses else 0
    )
    flags = spelling.flags | {
        # A table of replacements can produce an entry from text that looks nothing like it.
        "unreachable": spelling.flags["unreachable"] & (uses == 0) & (own == 0),
        "scaffold": steps,
        "unused": spelling.listed & (uses == 0) & measured,
    }
    unknown = {} if measured else {"unused": _NO_CORPUS}
    if not spelling.ranks.any():
        unknown["scaffold"] = "Only merges are built in steps, and this tokenizer has none."
    elif own is uses and not measured:
        unknown["scaffold"] = _NO_CORPUS
    weights = {"scaffold": as_part, "unused": own}
    kinds = dict(CLASSES)
    if own is uses:
        kinds["scaffold"] = kinds["scaffold"]._replace(meaning=_SCAFFOLD_HERE)

    def examples(key: str) -> list[int]:
        ids = np.flatnonzero(flags[key])
        if key == "duplicate":
            return _pairs(ids, duplicates, uses * spelling.wordlike)
        return _most_telling(ids, weights.get(key, uses))

    return {
        key: Members(key, *kinds[key], flags[key], examples(key), unknown.get(key, ""))
        for key in CLASSES
        if key in flags
    }


def _under_trained(
    run: SavedTokenizer, spelling: _Spelling, model: Path | None, progress: Progress
) -> Members:
    key, tokenizer, ids, unknown = "under-trained", run.tokenizer, list[int](), ""
    if folder := model or weights_at_hand(run.origin):
        try:
            known = _suspicions.setdefault(tokenizer, {})
            if folder not in known:
                known[folder] = suspicion(run, folder, progress)
            # What no text produces is untrained too, but no text suffers by it.
            harmless = spelling.flags["partial"] | spelling.flags["unreachable"]
            ids = suspects(known[folder], spelling.listed & ~harmless)
        except WorkbenchError as error:
            if model:
                raise
            unknown = str(error)
    else:
        unknown = _NO_MODEL if run.origin.made_here else _NO_WEIGHTS
    flags = np.zeros(run.size, np.bool_)
    flags[ids] = True
    # Control characters come first in most models, and tell little.
    examples = sorted(ids, key=lambda k: not spelling.wordlike[k])[:EXAMPLES]
    return Members(key, *CLASSES[key], flags, examples, unknown)


def _most_telling(ids: Ints, weights: Ints) -> list[int]:
    """The weightiest, and after them some from all over the vocabulary."""
    heavy, rest = ids[weights[ids] > 0], ids[weights[ids] <= 0]
    heavy = heavy[np.argsort(-weights[heavy], kind="stable")[:EXAMPLES]]
    wanted = min(EXAMPLES - len(heavy), len(rest))
    spread = ((np.arange(wanted) + 0.5) * len(rest) / max(1, wanted)).astype(np.int64)
    return [*heavy.tolist(), *rest[spread].tolist()]


def _pairs(ids: Ints, duplicates: Ints, uses: Ints) -> list[int]:
    """Duplicates side by side. A pair tells most if the corpus needs both of its forms."""
    later = ids[duplicates[ids] != ids]
    chosen = _most_telling(later, np.minimum(uses, uses[duplicates]))
    return list(dict.fromkeys(k for each in chosen for k in (int(duplicates[each]), each)))[
        :EXAMPLES
    ]
