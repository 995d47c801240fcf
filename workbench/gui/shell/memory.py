"""What the window remembers between launches. What concerns one project is kept in that project."""

from pathlib import Path
from typing import TypeVar

from platformdirs import user_config_path
from PySide6.QtCore import QSettings

from workbench.core import APPLICATION_ID

T = TypeVar("T")
_RECENT = 8


class Memory:
    def __init__(self) -> None:
        path = user_config_path(APPLICATION_ID) / "window.ini"
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)

    def get(self, key: str, default: T) -> T:
        """The default also stands in for a value of another kind."""
        value = self._settings.value(key)
        return value if isinstance(value, type(default)) else default

    def put(self, key: str, value: object) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        """The newest first. One that is out of reach stays, since its disk may come back."""
        return [Path(name) for name in self.get("recent", "").split("\0") if name]

    def opened(self, project: Path) -> None:
        paths = list(dict.fromkeys([project, *self.recent]))[:_RECENT]
        self.put("recent", "\0".join(map(str, paths)))
