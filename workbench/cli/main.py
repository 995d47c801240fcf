"""The `workbench` command."""

import atexit
import errno
import gc
import io
import os
import select
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

import click

from workbench.cli import (
    audit,
    comparing,
    corpora,
    desktop,
    editing,
    encoding,
    files,
    interrupts,
    languages,
    methods,
    morphology,
    project,
    report,
    training,
    verdicts,
    vocabulary,
)
from workbench.core import VERSION, WorkbenchError, contained, explained


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except WorkbenchError as error:
        raise click.ClickException(contained(str(error))) from None
    except BrokenPipeError:
        raise  # click ends quietly
    except OSError as error:
        raise click.ClickException(str(explained(error))) from None
    except EOFError as error:  # click would take it for the user's wish
        raise click.ClickException(f"A file ended too early: {error}.") from None
    except MemoryError:
        raise click.ClickException(
            "The computer ran out of memory. All that was saved is safe. Close other programs, "
            "use less text, or lower WORKBENCH_MEMORY_MB."
        ) from None


class _Stdout(io.FileIO):
    """Says that it is the output which failed, and only once."""

    failed = False

    def write(self, data: Any) -> int:
        if self.failed:  # Python tries again as it exits
            return len(data)
        try:
            while (written := super().write(data)) is None:  # a full pipe that does not block
                select.select([], [self], [])
        except OSError as error:
            self.failed = True
            # The second is what Windows says of a closed pipe.
            if isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL:
                raise BrokenPipeError(errno.EPIPE, error.strerror) from None
            raise click.ClickException(
                f"The output could not be written whole: {error.strerror}."
            ) from None
        return written


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        with interrupts.handled(), _explaining():
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in TOPICS.items():
            with formatter.section(title):
                rows = [(each.name or "", each.get_short_help_str(200)) for each in commands]
                formatter.write_dl([(name.ljust(11), about) for name, about in rows])


@click.group(
    cls=_Group,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(VERSION, prog_name="Subword Workbench")
@click.option(
    "--tables",
    type=click.Choice(["markdown", "latex", "html"]),
    help="Print only the command's tables, in this form.",
)
@click.pass_context
def workbench(context: click.Context, tables: str | None) -> None:
    """Build and inspect subword vocabularies. Without a command, open the window."""
    context.meta["tables"] = tables
    if context.invoked_subcommand is None:
        context.invoke(open_window)


@workbench.command("open")
@click.argument("project", required=False, type=click.Path(path_type=Path))
def open_window(project: Path | None = None) -> None:
    """Open the window, with a project if one is named."""
    from workbench.project import Project

    opened = Project.open(project) if project else None
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise WorkbenchError("There is no screen to open the window on. See --help for commands.")
    try:
        from workbench.gui.app import run
    except ImportError as error:
        raise WorkbenchError(
            f"The window cannot start: {error}. The README says which libraries Qt needs."
        ) from None
    sys.exit(run(opened))


TOPICS: dict[str, list[click.Command]] = {
    "Projects": [open_window, *project.COMMANDS, *desktop.COMMANDS],
    "Corpora": [*corpora.COMMANDS],
    "Training": [*training.COMMANDS, *methods.COMMANDS],
    "Vocabularies and text": [*vocabulary.COMMANDS, *encoding.COMMANDS],
    "Importing and exporting": [*files.COMMANDS],
    "Auditing": [
        *languages.COMMANDS,
        *audit.COMMANDS,
        *morphology.COMMANDS,
        *comparing.COMMANDS,
        *report.COMMANDS,
    ],
    "Mending": [*verdicts.COMMANDS, *editing.COMMANDS],
}
for _command in chain.from_iterable(TOPICS.values()):
    workbench.add_command(_command)


def main() -> None:
    if sys.stdout is None:
        sys.exit("Error: The output is closed, so nothing could be written.")
    if not sys.stdout.isatty() and sys.stdout is sys.__stdout__:
        # Always with a buffer: without one, Python drops the rest of a write that fell short.
        buffer = io.BufferedWriter(_Stdout(1, "w", closefd=False))
        unbuffered = getattr(sys.stdout, "write_through", False)
        sys.stdout = io.TextIOWrapper(buffer, "utf-8", line_buffering=unbuffered)
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors, newline="\n")
    atexit.register(gc.freeze)  # or leaving searches all of numba for garbage
    gc.set_threshold(100_000)  # or a large vocabulary is searched for garbage again and again
    # On Windows, click would put file names in the place of a text or a pattern such as `un*`.
    try:
        workbench(prog_name="workbench", windows_expand_args=False)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # there is nothing left to interrupt
