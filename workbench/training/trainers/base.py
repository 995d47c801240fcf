"""What every trainer offers. Its flags, its form and its replay derive from these."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

from workbench.core.arrays import Ints, Records
from workbench.core.errors import Cancelled
from workbench.core.progress import Progress
from workbench.tokenizer.models.base import Model
from workbench.tokenizer.models.vocabulary import Vocabulary
from workbench.training.history import Snapshot, TrainingHistory
from workbench.training.merging.stepping import Stepper
from workbench.training.options import Option
from workbench.training.settings import Settings
from workbench.training.start import Start


class Rule(NamedTuple):
    """Settings that do not go together."""

    conflict: Callable[[Settings], bool]
    # The first of these whose setting was not given resolves the conflict.
    remedies: dict[str, Any]
    reason: str


@dataclass(frozen=True, eq=False)
class Learned:
    model: Model
    history: TrainingHistory
    shortfall: str = ""  # why it could not reach the size, if so
    counts: Ints | None = None  # each entry's uses in the training text, where those are known


class Trainer(ABC):
    """The class describes a method, and an instance is one run of it."""

    label: ClassVar[str]
    meaning: ClassVar[str]
    model: ClassVar[type[Model]]
    options: ClassVar[tuple[Option, ...]] = ()  # its own
    takes: ClassVar[tuple[str, ...]] = ()  # of the common options that are `only_for` some
    rules: ClassVar[tuple[Rule, ...]] = ()
    usual_boundary: ClassVar[str] = "prefix"
    # Its history is a list of merges, so any first part of it is a smaller run.
    learns_merges: ClassVar[bool] = False
    # It reaches parity by serving the languages in turns. The others have their weights fitted.
    takes_turns: ClassVar[bool] = False

    def __init__(self, start: Start, progress: Progress) -> None:
        self.start, self.settings = start, start.settings

    @abstractmethod
    def step(self, progress: Progress) -> bool:
        """Learn a little more, and say whether there is more to do. Stop raises `Cancelled`."""

    def snapshot(self) -> Snapshot | None:
        """The run as it stands, for the window to show live."""
        return None

    def stop(self, progress: Progress) -> None:
        """Make the best of a run that was stopped. Raises `Cancelled` if nothing can be kept."""
        raise Cancelled

    @abstractmethod
    def result(self) -> Learned: ...

    @classmethod
    def model_options(cls, settings: Settings) -> dict[str, Any]:
        return {}

    @classmethod
    def make_model(
        cls, settings: Settings, vocabulary: Vocabulary, merges: Records | None = None
    ) -> Model:
        return cls.model.from_dict(cls.model_options(settings), vocabulary, merges)

    @classmethod
    def replay(cls, start: Start, best: int, start_tokens: int) -> Stepper:
        """What steps through a saved run, for a trainer that `learns_merges`."""
        return Stepper(start, best, start_tokens)


def nothing_left(what: str, settings: Settings) -> str:
    within = " within the maximum length" if settings.max_length else ""
    if settings.min_count == 1:
        return f"the corpus has no further {what}{within}"
    return f"no further {what}{within} occurs {settings.min_count} times (the minimum count)"
