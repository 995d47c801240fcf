"""Which corpora some files become, what they are called, and which are translations."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from workbench.core.errors import WorkbenchError
from workbench.core.names import free_name, look_alike, tidy
from workbench.corpus.languages import language_name
from workbench.corpus.portions import Portion
from workbench.corpus.readers import READERS
from workbench.corpus.readers.base import Analysed
from workbench.corpus.sources import unpacked_name

MAX_CORPORA_AT_ONCE = 2000


@dataclass
class Planned:
    portions: list[Portion]
    name: str = ""
    parallel_set: str = ""

    @property
    def language(self) -> str | None:
        return one_language(portion.language for portion in self.portions)


@dataclass
class Plan:
    corpora: list[Planned] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def one_language(tags: Iterable[str | None]) -> str | None:
    """The one that is stated, if at least half state it and none another."""
    every = list(tags)
    stated = list(filter(None, every))
    return stated[0] if len(set(stated)) == 1 and 2 * len(stated) >= len(every) else None


def are_several_languages(tags: Sequence[str | None]) -> bool:
    """Among very many files, a few are named like languages by chance."""
    stated = list(filter(None, tags))
    return len(set(stated)) > 1 and 10 * len(stated) >= len(tags)


def plan_corpora(
    portions: Sequence[Portion],
    name: str | None,
    usual_name: str,
    taken: Collection[str],
    each: bool,
    parallel: bool,
) -> Plan:
    """A `name` asks for one corpus. Where there must be several, it is a part of their names."""
    plan, sided = Plan(), any(portion.side for portion in portions)
    several = are_several_languages([portion.language for portion in portions])
    if parallel or sided:
        portions = _without_read_me(portions, plan)
    elif not each and (name is not None or not several):
        if several:
            plan.notes.append(
                "These files are in different languages, but were given one name. For a corpus "
                "in each, give none."
            )
        plan.corpora.append(Planned(list(portions), usual_name if name is None else name))
        return plan
    # Translations may come in chapters. A second file in just one language is another version.
    in_chapters = several and len(set(Counter(p.language for p in portions).values())) == 1
    label, by_file = name or usual_name, each or (parallel and not sided and not in_chapters)
    plan.corpora = _grouped(portions, label, by_file, parallel)
    if len(plan.corpora) > MAX_CORPORA_AT_ONCE:
        raise WorkbenchError(
            f"That would be {len(plan.corpora):,} corpora, and at most {MAX_CORPORA_AT_ONCE:,} "
            "can be added at once. Add the files as one corpus, or fewer of them."
        )
    _name_all(plan.corpora, label, name is not None, by_file, set(taken))
    return plan


def _without_read_me(portions: Sequence[Portion], plan: Plan) -> list[Portion]:
    def is_about(portion: Portion) -> bool:
        return portion.source.file_name.upper().startswith(("README", "LICENSE", "LICENCE"))

    kept = [portion for portion in portions if not is_about(portion)] or list(portions)
    if len(kept) < len(portions):
        names = ", ".join(portion.source.file_name for portion in portions if is_about(portion))
        plan.notes.append(f"Left out {names[:200]}, as no translation.")
    return kept


def _grouped(
    portions: Sequence[Portion], label: str, by_file: bool, parallel: bool
) -> list[Planned]:
    sides = defaultdict[str, list[str]](list)
    for portion in portions:
        sides[portion.source.place].append(portion.side.lower())
    parts = _parts_of_a_data_set(portions) if parallel else {}
    groups, sets = dict[Hashable, Planned](), dict[Hashable, str]()
    for number, portion in enumerate(portions):
        source, set_name = portion.source, ""
        if portion.side:  # files with the same languages continue each other
            kind = source.place if by_file else frozenset(sides[source.place])
            own = _stem(portion) if by_file and len(sides) > 1 else label
            set_name = sets.get(kind) or sets.setdefault(kind, free_name(own, set(sets.values())))
        elif parallel:
            set_name = f"{label} {parts.get(number, '')}".strip()
        key = number if by_file else (set_name, portion.side.lower() or portion.language)
        groups.setdefault(key, Planned([], "", set_name)).portions.append(portion)
    return list(groups.values())


def _parts_of_a_data_set(portions: Sequence[Portion]) -> dict[int, str]:
    """FLORES has every language in `dev/` and again in `devtest/`: those are two sets."""
    languages = defaultdict[str, set[str | None]](set)
    for portion in portions:
        languages[portion.source.folder].add(portion.language)
    if len(languages) > 1 and all(len(own) > 1 for own in languages.values()):
        return {number: portion.source.folder for number, portion in enumerate(portions)}
    return {}


def _name_all(
    corpora: list[Planned], label: str, labelled: bool, by_file: bool, taken: set[str]
) -> None:
    several_sets = len({each.parallel_set for each in corpora}) > 1
    # Of `ref.spa` and `ref-2.spa`, the first is plain Spanish.
    ordered = sorted(corpora, key=lambda each: len(each.portions[0].source.file_name))
    plain = [_plain_name(each, label, by_file) for each in ordered]
    clash = any(look_alike(name, taken) for name in plain)
    for each, name in zip(ordered, plain, strict=True):
        origin = each.parallel_set or label
        if (labelled or clash or several_sets) and not name.startswith(origin):
            name = f"{name} ({origin})"
        each.name = free_name(name, taken)
        taken.add(each.name)


def _plain_name(planned: Planned, label: str, by_file: bool) -> str:
    first = planned.portions[0]
    if planned.language and (planned.parallel_set or not by_file):
        return language_name(planned.language)
    if first.side:
        return tidy(f"{planned.parallel_set} {first.side}")
    return _stem(first) if len(planned.portions) == 1 else label


def _stem(portion: Portion) -> str:
    """`train.fa` keeps its ending, which is all that tells it from `train.en`."""
    path = unpacked_name(PurePath(portion.source.file_name or "unnamed"))
    known = any(path.suffix.lower() in reader.suffixes for reader in READERS.values())
    return tidy(path.stem if known or path.suffix == ".tsv" else path.name)


def gold_of(portions: Iterable[Portion]) -> list[Analysed]:
    """Each distinct analysis; or none, if no word has two morphemes."""
    found = dict.fromkeys(word for portion in portions for word in portion.analyses)
    return list(found) if any(len(morphemes) > 1 for _, morphemes in found) else []
