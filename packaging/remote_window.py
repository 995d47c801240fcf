"""Using a window from outside its process: read it as a screen reader does, and click with xdotool.

It has a virtual screen and an accessibility bus of its own, so the desktop is left alone.
"""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from jeepney import DBusAddress, MessageType, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

T = TypeVar("T")
_PATIENCE_SECONDS = 300
_ROOT = "/org/a11y/atspi/accessible/root"
_ACCESSIBLE = "org.a11y.atspi.Accessible"
_ENABLED, _SHOWING = 1 << 8, 1 << 25
_MOST_CHILDREN = 60  # more are the cells of a table


@dataclass(frozen=True)
class Widget:
    path: str
    role: str
    name: str
    description: str
    enabled: bool


@contextmanager
def running(command: list[str], **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def virtual_screen(folder: Path) -> Iterator[dict[str, str]]:
    """The environment that puts a Qt program on it."""
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-noreset"]
    bus = ["dbus-daemon", "--session", "--print-address", f"--address=unix:dir={folder}"]
    environment = {"XDG_RUNTIME_DIR": str(folder), "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1"}
    with ExitStack() as stack:

        def address_of(server: list[str]) -> str:
            own = environment | {"HOME": str(folder), "PATH": os.environ["PATH"]}
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            said = stack.enter_context(running(server, env=own, **pipes)).stdout
            return said.readline().strip() if said else ""

        environment["DISPLAY"] = f":{address_of(screen)}"
        environment["DBUS_SESSION_BUS_ADDRESS"] = address_of(bus)
        yield environment


def _accessibility_bus(session: str) -> Any:
    with open_dbus_connection(session) as connection:
        launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
        reply = connection.send_and_get_reply(new_method_call(launcher, "GetAddress"))
    return open_dbus_connection(reply.body[0])


class RemoteWindow:
    """The one program on a virtual screen."""

    def __init__(self, screen: dict[str, str]) -> None:
        self._screen, self._owner = screen, ""
        self._bus = _accessibility_bus(screen["DBUS_SESSION_BUS_ADDRESS"])
        self._owner = self.wait("the program to start", self._find_owner)

    @property
    def is_open(self) -> bool:
        return bool(self._bus.send_and_get_reply(message_bus.NameHasOwner(self._owner)).body[0])

    @property
    def pid(self) -> int:
        asked = message_bus.GetConnectionUnixProcessID(self._owner)
        return int(self._bus.send_and_get_reply(asked).body[0])

    def wait(self, what: str, look: Callable[[], T | None]) -> T:
        began = time.monotonic()
        while not (found := look()):
            if self._owner and not self.is_open:
                raise SystemExit(f"FAILED: the program ended while waiting for {what}.")
            if (waited := time.monotonic() - began) > _PATIENCE_SECONDS:
                shown = [w.name or w.description for w in self.widgets()] if self._owner else []
                raise SystemExit(f"FAILED: waited in vain for {what}, among {shown}")
            time.sleep(min(1, 0.1 + waited / 50))  # looking costs the program time
        return found

    def quit(self) -> None:
        self.focus("Subword Workbench$")
        self.press("ctrl+q")
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while self.is_open and time.monotonic() < deadline:
            time.sleep(0.1)

    def find(self, role: str, pattern: str) -> Widget:
        """Wait for an enabled widget with such a name."""

        def look() -> Widget | None:
            fitting = (each for each in self.widgets() if role in each.role and each.enabled)
            return next((each for each in fitting if re.search(pattern, each.name)), None)

        return self.wait(f"“{pattern}”", look)

    def widgets(self, path: str = _ROOT) -> Iterator[Widget]:
        """Those that show. One that goes away meanwhile is left out."""
        children = self._ask(path, _ACCESSIBLE, "GetChildren") or []
        for _, child in children if len(children) <= _MOST_CHILDREN else []:
            state = self._ask(child, _ACCESSIBLE, "GetState")
            if state and state[0] & _SHOWING:
                role = self._ask(child, _ACCESSIBLE, "GetRoleName") or ""
                name, description = (self._text(child, key) for key in ("Name", "Description"))
                yield Widget(child, role, name, description, bool(state[0] & _ENABLED))
                if "table" not in role and "tree" not in role:
                    yield from self.widgets(child)

    def click(self, role: str, pattern: str) -> None:
        path = self.find(role, pattern).path
        x, y, width, height = self._ask(path, "org.a11y.atspi.Component", "GetExtents", "u", 0)
        self._xdotool("mousemove", str(x + width // 2), str(y + height // 2), "click", "1")

    def press(self, keys: str) -> None:
        self._xdotool("key", keys)

    def type(self, text: str) -> None:
        """In the place of what the focused field holds."""
        self.press("ctrl+a")
        self._xdotool("type", "--", text)

    def focus(self, title: str) -> None:
        """There is no window manager to do it."""
        self._xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync")

    def _xdotool(self, *arguments: str) -> None:
        environment = os.environ | self._screen
        subprocess.run(
            ["xdotool", *arguments], env=environment, check=True, timeout=_PATIENCE_SECONDS
        )

    def _find_owner(self) -> str | None:
        registry = DBusAddress(_ROOT, "org.a11y.atspi.Registry", _ACCESSIBLE)
        programs = self._bus.send_and_get_reply(new_method_call(registry, "GetChildren")).body[0]
        return str(programs[-1][0]) if programs else None

    def _text(self, path: str, key: str) -> str:
        found = self._ask(path, "org.freedesktop.DBus.Properties", "Get", "ss", _ACCESSIBLE, key)
        return str(found[1]) if found else ""

    def _ask(self, path: str, interface: str, method: str, types: str = "", *body: Any) -> Any:
        call = new_method_call(
            DBusAddress(path, self._owner, interface), method, types or None, body
        )
        reply = self._bus.send_and_get_reply(call, timeout=_PATIENCE_SECONDS)
        return reply.body[0] if reply.header.message_type == MessageType.method_return else None
