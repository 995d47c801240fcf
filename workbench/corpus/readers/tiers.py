"""What the formats with tiers share: their limits, and the choice among the tiers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from workbench.core.errors import WorkbenchError
from workbench.core.names import as_stored
from workbench.core.packed.chunks import Texts
from workbench.corpus.decoding import TextStream
from workbench.corpus.languages import tag_named, tag_or_none
from workbench.corpus.readers.base import CorpusReader, Opening, Tier, Tiers, as_lines

T = TypeVar("T")
MAX_TIERED_BYTES = 256 << 20  # such a file's text is held in memory
MAX_TIERS, MAX_UNITS = 5000, 2_000_000


def tiered_reader(
    label: str,
    suffixes: tuple[str, ...],
    parse: Callable[[TextStream], Tiers],
    sniff: Callable[[Opening], bool],
    interlinear: bool = False,
) -> CorpusReader:
    def tiers(stream: TextStream) -> Tiers:
        stream.limit = MAX_TIERED_BYTES
        found = parse(stream)
        check_tier_count(stream, len(found.all))
        filled, usual = ([t for t in some if t.lines] for some in (found.all, found.usual))
        if not filled:
            raise WorkbenchError(f"{stream.name} is empty: none of its tiers holds text.")
        return Tiers(filled, usual, found.in_step)

    def read(stream: TextStream, _: str | None) -> Iterator[Texts]:
        found = tiers(stream)
        if found.in_step and len(found.usual) > 1:
            raise WorkbenchError(f"{stream.name} holds several languages. Add it from a file.")
        chosen = choose_tiers(found, (), stream.name)
        return as_lines(line for tier in chosen for line in tier.lines.values())

    return CorpusReader(label, suffixes, read, sniff, tiers=tiers, interlinear=interlinear)


def check_tier_count(stream: TextStream, count: int) -> None:
    if count > MAX_TIERS:
        raise WorkbenchError(f"{stream.name}: a file may hold at most {MAX_TIERS:,} tiers.")


def numbered(stream: TextStream, units: Iterable[T]) -> Iterator[tuple[int, T]]:
    """Within the limit, and with a chance to cancel."""
    for number, unit in enumerate(units):
        if number % 1000 == 0:
            stream.tick()
        if number == MAX_UNITS:
            raise WorkbenchError(
                f"{stream.name}: a file with tiers may hold at most {MAX_UNITS:,} rows or "
                "annotations. Split it, or save each tier as plain text."
            )
        yield number, unit


def choose_tiers(tiers: Tiers, names: Sequence[str], file: str) -> list[Tier]:
    """A file need not have all that are named, as a speaker may be absent from one recording."""
    named = {id(tier): tier for name in names for tier in _called(name, tiers.all)}
    if chosen := list(named.values()) if names else tiers.usual:
        return chosen
    cause = f"has no tier “{names[0]}”" if names else "has no tier that is plainly its text"
    raise WorkbenchError(f"{file} {cause}. Choose one (--tier) from: {tier_names(tiers.all)}.")


def tier_names(tiers: Sequence[Tier]) -> str:
    return ", ".join(tier.name[:40] for tier in tiers[:20]) + (", …" if len(tiers) > 20 else "")


def is_tier_called(name: str, tiers: Sequence[Tier]) -> bool:
    return bool(_called(name, tiers))


def _called(typed: str, tiers: Sequence[Tier]) -> list[Tier]:
    """By its name; or `tx` for `tx@A` and `tx@B`; or by its language."""
    name = as_stored(typed.removeprefix("\\"), [tier.name for tier in tiers])
    language = tag_or_none(name) or tag_named(name)
    return (
        [tier for tier in tiers if tier.name == name]
        or [tier for tier in tiers if tier.name.partition("@")[0] == name]
        or [tier for tier in tiers if language and tier.language == language][:1]
    )


def one_line(text: str) -> str:
    """Line ends and runs of spaces are layout. No-break spaces belong to the text."""
    return " ".join(filter(None, text.translate(_LAYOUT).split(" ")))


_LAYOUT = str.maketrans("\t\n\r", "   ")
