"""Find and install what pip cannot: Qt's system libraries and the Noto fonts on Linux."""

from __future__ import annotations

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple


class Package(NamedTuple):
    """A library or font file that shows a package is installed, and the package's names."""

    file: str
    apt: str
    dnf: str
    pacman: str


OFFSCREEN_LIBRARIES = (
    Package("libEGL.so.1", "libegl1", "libglvnd-egl", "libglvnd"),
    Package("libGL.so.1", "libgl1", "libglvnd-glx", "libglvnd"),
    Package("libglib-2.0.so.0", "libglib2.0-0", "glib2", "glib2"),
    Package("libdbus-1.so.3", "libdbus-1-3", "dbus-libs", "dbus"),
    Package("libfontconfig.so.1", "libfontconfig1", "fontconfig", "fontconfig"),
    Package("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon", "libxkbcommon"),
)

# Qt blames xcb-cursor whichever of these is missing, so each is checked here.
XCB_LIBRARIES = (
    Package("libX11-xcb.so.1", "libx11-xcb1", "libX11-xcb", "libx11"),
    Package("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    Package("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    Package("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    Package("libxcb-image.so.0", "libxcb-image0", "xcb-util-image", "xcb-util-image"),
    Package("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    Package("libxcb-randr.so.0", "libxcb-randr0", "libxcb", "libxcb"),
    Package(
        "libxcb-render-util.so.0",
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    Package("libxcb-render.so.0", "libxcb-render0", "libxcb", "libxcb"),
    Package("libxcb-shape.so.0", "libxcb-shape0", "libxcb", "libxcb"),
    Package("libxcb-shm.so.0", "libxcb-shm0", "libxcb", "libxcb"),
    Package("libxcb-sync.so.1", "libxcb-sync1", "libxcb", "libxcb"),
    Package("libxcb-util.so.1", "libxcb-util1", "xcb-util", "xcb-util"),
    Package("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb", "libxcb"),
    Package("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb", "libxcb"),
)

FONTS = (
    Package("NotoSansArabic*", "fonts-noto-core", "'google-noto-sans-*-vf-fonts'", "noto-fonts"),
    Package("NotoSans*CJK*", "fonts-noto-cjk", "google-noto-sans-cjk-fonts", "noto-fonts-cjk"),
)

FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def say(message: str) -> None:
    """Report on stderr, because stdout belongs to the command being run."""
    print(message, file=sys.stderr, flush=True)


def succeeds(command: Sequence[str]) -> bool:
    """Run a set-up step, leaving stdin and stdout to the command that follows it."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def has_library(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True


def has_font(pattern: str) -> bool:
    # fc-list may be absent even where Qt finds fonts, so look at the files.
    return any(any(Path(folder).expanduser().rglob(pattern)) for folder in FONT_FOLDERS)


def missing_packages(*, window: bool) -> list[Package]:
    """List what Qt lacks to draw offscreen or, with `window`, on a display."""
    libraries = OFFSCREEN_LIBRARIES + (XCB_LIBRARIES if window else ())
    missing = [library for library in libraries if not has_library(library.file)]
    return missing + [font for font in FONTS if not has_font(font.file)]


def root_prefix() -> list[str] | None:
    """Give the words that run a command as root, or None if that would take a password."""
    if sys.platform != "win32" and os.geteuid() == 0:
        return []
    sudo = ["sudo", "-n"]
    if shutil.which("sudo"):
        probe = subprocess.run([*sudo, "true"], stdin=subprocess.DEVNULL, capture_output=True)
        if probe.returncode == 0:
            return sudo
    return None


def apt_install(names: Sequence[str]) -> bool:
    """Install packages if that needs no questions asked, and say whether it worked."""
    prefix = root_prefix() if shutil.which("apt-get") else None
    if prefix is None:
        return False
    say(f"Installing {', '.join(names)}")
    # sudo drops the caller's environment, hence env; new machines often hold the lock.
    apt = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt += ["-o", "DPkg::Lock::Timeout=120"]
    # One dead source fails the update, yet the others may have all we need.
    succeeds([*apt, "update"])
    return succeeds([*apt, "install", "-y", "--no-install-recommends", *names])


def advice(packages: Sequence[Package]) -> str:
    """Spell out the command that installs `packages` on each family of distributions."""

    def once(names: Iterable[str]) -> str:
        return " ".join(dict.fromkeys(names))

    return (
        "Some Qt libraries or fonts are missing, so Qt may not start or may draw boxes for "
        "letters. To install them:\n"
        f"  Debian, Ubuntu: sudo apt-get install {once(p.apt for p in packages)}\n"
        f"  Fedora:         sudo dnf install {once(p.dnf for p in packages)}\n"
        f"  Arch:           sudo pacman -S --needed {once(p.pacman for p in packages)}"
    )


def provide_qt(*, window: bool) -> None:
    """Install what Qt lacks, or say how. Never fatal: Wayland or other fonts may well do."""
    if sys.platform != "linux":
        return
    missing = missing_packages(window=window)
    if missing and not apt_install([package.apt for package in missing]):
        say(advice(missing))
