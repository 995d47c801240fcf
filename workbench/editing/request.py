"""What a user can ask of an edit. This loads quickly, for `--help`."""

from dataclasses import dataclass

from workbench.training.choices import Choice

SCOPES = {
    "own": Choice(
        "Its own scripts",
        "Each entry holds a letter of the corpus's own scripts, or a badly served character.",
    ),
    "non-ascii": Choice(
        "All but ASCII", "Each entry holds a character beyond ASCII, so English is cut as before."
    ),
    "any": Choice("Anything", "Any entry may be suggested, even if it changes other languages."),
}


EXTENSION_BALANCES = {
    "none": Choice("As they come", "The entries that save most in all the text together."),
    "equal": Choice("Equal shares", "Each language gets as many entries as any other."),
    "parity": Choice(
        "Parity", "Each entry goes to the language that takes the most tokens on a parallel set."
    ),
}


@dataclass(frozen=True)
class EditRequest:
    """Carried out from top to bottom. Entries are as typed, and corpora are given by name."""

    remove: tuple[str, ...] = ()
    remove_ids: tuple[int, ...] = ()
    remove_marked: tuple[str, ...] = ()  # verdicts
    knock_out: tuple[tuple[str, str], ...] = ()
    knock_out_against: tuple[str, ...] = ()  # gold sets
    with_dependents: bool = False
    prune: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # in spite of `remove` and `prune`
    keep_ids: tuple[int, ...] = ()
    cuts: tuple[str, ...] = ()  # as in `kitap|lar|dan`
    characters: str = ""
    missing_in: tuple[str, ...] = ()
    hold_out: bool = False  # `prune` and `missing_in` read only the training lines
    add: tuple[str, ...] = ()
    learn_from: tuple[str, ...] = ()  # always their training lines
    budget: int = 0  # 0 stands for the knee of the curve
    scope: str = "own"
    min_count: int = 2
    skip: tuple[str, ...] = ()
    guides: tuple[str, ...] = ()  # gold sets whose boundaries no new entry may span
    affixes: tuple[str, ...] = ()  # as in `-lar`
    own_guide: bool = True  # without those two, the parent's guide is heeded
    balance: str = "none"
    curve: bool = False  # draw it even though the budget is given
    reuse_ids: tuple[str, ...] = ()  # new entries take the ids of those that these never use
    renumber: bool = False

    @property
    def gold_sources(self) -> tuple[str, ...]:
        """The gold sets, or gold files, that it goes by."""
        return tuple(dict.fromkeys([*self.knock_out_against, *self.guides]))

    @property
    def is_empty(self) -> bool:
        removes = self.remove or self.remove_ids or self.remove_marked or self.knock_out
        adds = self.characters or self.missing_in or self.add or self.learn_from
        recuts = self.cuts or self.knock_out_against
        return not (removes or self.prune or adds or recuts or self.renumber)
