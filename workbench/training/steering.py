"""Pairing corpora with translations in their languages, and which lines of those may steer.

The first lines of a parallel set steer. Fairness is measured on the others.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from workbench.core.packed.strings import Strings
from workbench.core.unicode.display import in_quotes
from workbench.core.wording import first_few, listed
from workbench.corpus.corpus import Corpus, translation_of
from workbench.corpus.languages import language_name, same_language

MOST_STEERING_LINES = 1000


@dataclass(frozen=True)
class Language:
    """The corpora of one language. A corpus without a tag is a language of its own."""

    name: str
    places: tuple[int, ...]  # of its corpora, among those that were given
    parallel: Corpus | None = None


def steering_count(parallel: Corpus) -> int:
    """How many of its first lines steer: half, unless it has plenty."""
    lines = parallel.sizes.lines
    return MOST_STEERING_LINES if lines >= 1.5 * MOST_STEERING_LINES else lines // 2


def steering_lines(parallel: Corpus) -> Strings:
    return _some_lines(parallel, slice(steering_count(parallel)))


def scoring_lines(parallel: Corpus) -> Strings:
    return _some_lines(parallel, slice(steering_count(parallel), None))


def _some_lines(parallel: Corpus, rows: slice) -> Strings:
    from workbench.core.packed.string_kernels import pack

    return pack(Strings.join(list(parallel.lines())).take(rows))


def pair_languages(
    corpora: Sequence[Corpus], parallel_sets: Iterable[Sequence[Corpus]] = ()
) -> list[Language]:
    """In the order of their first corpora, paired with the set that serves most of them."""
    groups: list[list[int]] = []
    for place, corpus in enumerate(corpora):
        for group in groups:
            if same_language(corpora[group[0]].language, corpus.language):
                group.append(place)
                break
        else:
            groups.append([place])

    def paired(translations: Sequence[Corpus]) -> list[Language]:
        found = []
        for group in groups:
            own = [corpora[place] for place in group]
            name = language_name(own[0].language) if own[0].language else own[0].name
            found.append(Language(name, tuple(group), translation_of(own, translations)))
        return found

    pairings = map(paired, [(), *parallel_sets])
    return max(pairings, key=lambda found: sum(each.parallel is not None for each in found))


def why_no_parity(languages: Sequence[Language], corpora: Sequence[Corpus]) -> str:
    """What is needed to steer by parity, if anything. `languages` are those of `corpora`."""
    if len(languages) < 2:
        return "Parity needs corpora in two or more languages."
    lacking = [each for each in languages if each.parallel is None]
    if untagged := [each.name for each in lacking if not corpora[each.places[0]].language]:
        return (
            "Parity pairs each corpus with a translation by its language, which is not known for "
            f"{listed(first_few(list(map(in_quotes, untagged))))}. Set it first."
        )
    if lacking:
        return (
            "Parity needs a parallel set, the same sentences in every language, and none has "
            f"{listed(first_few([each.name for each in lacking]))}. "
            "Add one, such as NTREX or FLORES."
        )
    if not all(each.parallel and steering_count(each.parallel) for each in languages):
        return "Parity needs a parallel set of two lines or more: some steer, the others measure."
    return ""


def worst_over_best(tokens: Sequence[float]) -> float:
    """The most tokens that a language takes for the same lines, over the fewest."""
    return max(tokens) / (min(tokens) or 1)


@dataclass(frozen=True)
class LanguageUse:
    """How a balanced run treated a language. Projects hold these names: never rename one."""

    name: str
    places: tuple[int, ...]  # of its corpora, among the run's
    factor: float  # on its corpora's own weights
    steered_by: str = ""  # the name of its parallel corpus at the time
    sha256: str = ""  # of that corpus
