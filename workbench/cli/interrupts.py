"""Ctrl-C. The first asks the work to stop, and a second ends it. The exit code is 130."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from workbench.core import TAKING_EFFECT, Cancelled, Progress

_pressed = threading.Event()
_working: list[Progress] = []


def _interrupt(*_: object) -> None:
    again = _pressed.is_set()
    _pressed.set()
    sys.unraisablehook = lambda _: None  # it may be raised where Python can only print it
    for progress in _working:
        progress.cancel()
    if again or not (_working or TAKING_EFFECT.is_set()):
        raise KeyboardInterrupt


@contextmanager
def cancelling(progress: Progress) -> Iterator[None]:
    if _pressed.is_set():
        progress.cancel()
    _working.append(progress)
    try:
        yield
    finally:
        _working.remove(progress)


@contextmanager
def handled() -> Iterator[None]:
    """Around a whole command."""
    _pressed.clear()
    TAKING_EFFECT.clear()
    before = signal.getsignal(signal.SIGINT)
    listening = threading.current_thread() is threading.main_thread() and before != signal.SIG_IGN
    try:
        if listening:
            signal.signal(signal.SIGINT, _interrupt)
        yield
    except (Cancelled, KeyboardInterrupt):
        _pressed.set()
        click.echo("Stopped.", err=True)
    except Exception as error:
        if not _pressed.is_set():
            raise
        # A library that is interrupted while it loads raises an error of its own.
        told = isinstance(error, click.ClickException)
        click.echo(f"Error: {error}" if told else "Stopped.", err=True)
    finally:
        if listening:
            signal.signal(signal.SIGINT, before)
    if _pressed.is_set():
        raise click.exceptions.Exit(128 + signal.SIGINT)
