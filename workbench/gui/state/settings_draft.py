"""The training settings as they are being chosen. Like the command line, it keeps what is given."""

from typing import Any

from workbench.core import WorkbenchError
from workbench.training import (
    Choice,
    SavedTokenizer,
    Settings,
    Typed,
    all_options,
    applies,
    given_in,
    resolve,
    without_inapplicable,
)

# Chosen apart from the preset, so a new preset keeps them.
_OWN = ("size", "hold_out", "balance")


# Offered beside the algorithms, by their base: they are BPE without any merge.
UNMERGED = {
    "chars": Choice("Characters", "A baseline: every character is a token."),
    "bytes": Choice("Bytes", "A baseline: every byte is a token."),
}


class SettingsDraft:
    def __init__(self) -> None:
        self.given: dict[str, Any] = {"size": 8000, "hold_out": True}
        self.settings = resolve(self.given)
        self.problem = ""  # why what is typed cannot be trained
        self.refused: dict[str, Any] = {}  # it stays in its control until it is put right
        self._size = self.given["size"]  # the last one, while a number of merges stands in for it

    def load(self, settings: Settings) -> None:
        self.refused, self.problem = {}, ""
        self._take(given_in(settings))

    def give(self, name: str, value: Any) -> None:
        earlier = {} if name == "preset" else self.refused
        if name in ("algorithm", "merges"):  # a size would undo a number of merges
            earlier.pop("size", None)
        self.refused, self.problem = {}, ""
        self._try(name, value)
        for other, typed in earlier.items():
            if other != name and applies(other, self.settings.algorithm):
                self._try(other, typed)

    def _with(self, name: str, value: Any) -> dict[str, Any]:
        given = dict(self.given)
        if name == "preset":
            given = {key: given[key] for key in _OWN if key in given}
        elif name == "algorithm" and value in UNMERGED:
            given = without_inapplicable(given, usual := Settings.algorithm) | {
                "algorithm": usual,
                "base": value,
            }
            given, name, value = given | {"size": None}, "merges", 0
        elif name == "algorithm":
            if given.get("merges") == 0:
                given = {key: kept for key, kept in given.items() if key not in ("merges", "base")}
            given = without_inapplicable(given, value)
        elif name == "balance" and value != "parity":
            given.pop("global_merges", None)
        elif name == "size":
            given.pop("merges", None)
        elif name == "merges" and value is not None:
            given.pop("size", None)
        given = {key: kept for key, kept in (given | {name: value}).items() if kept is not None}
        return given if "merges" in given else {"size": self._size, **given}

    def _try(self, name: str, value: Any) -> None:
        try:
            self._take(self._with(name, value))
        except WorkbenchError as error:
            self.refused[name], self.problem = value, self.problem or str(error)

    def _take(self, given: dict[str, Any]) -> None:
        self.settings, self.given = resolve(given), given
        self._size = self.settings.size or self._size

    def refusal(self, name: str, value: Any) -> str:
        try:
            resolve(self._with(name, value))
        except WorkbenchError as error:
            return str(error)
        return ""


def method_of(settings: Settings) -> Choice:
    if settings.merges == 0:
        return UNMERGED[settings.base]
    return all_options()["algorithm"].choices[settings.algorithm]


def kind_of(run: SavedTokenizer) -> str:
    """Typed pieces are cut like WordPiece, but were never trained so."""
    return "Typed" if isinstance(run.origin, Typed) else method_of(run.settings).label
