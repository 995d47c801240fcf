"""What every answer offers, so that no front end lays one out by hand."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any

from workbench.core.table import Table
from workbench.core.unicode.display import without_isolates


class Result(ABC):
    @abstractmethod
    def to_json(self, limit: int | None = None) -> Any:
        """Plain data. `limit` cuts the ranked lists short."""

    def sentences(self) -> Iterable[str]:
        """The answer in words, which comes first."""
        return ()

    def tables(self) -> Iterable[Table]:
        return ()

    def cautions(self) -> Iterable[str]:
        """Where it may mislead."""
        return ()

    def as_text(self, limit: int | None = None) -> str:
        tables = (t for t in self.tables() if t.rows and not (t.ranked and limit == 0))
        said = "\n".join(map(without_isolates, filter(None, self.sentences())))
        return "\n\n".join(filter(None, [said, *(table.as_text(limit) for table in tables)]))

    def __str__(self) -> str:
        return "\n\n".join([self.as_text(10), *self.cautions()])
