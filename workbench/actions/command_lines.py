"""The command that repeats a run or an audit."""

import os
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.actions import catalog, gold
from workbench.base.errors import WorkbenchError
from workbench.project.file import Project
from workbench.project.runs import RunSummary
from workbench.text.unicode import escape
from workbench.tokenizer.resolve import given_in

_REPEATED = {"specials": "--special", "protected": "--protect"}


def line(words: Sequence[str]) -> str:
    """Quoted for this system's shell."""
    whole = ["workbench", *words]
    return subprocess.list2cmdline(whole) if os.name == "nt" else shlex.join(whole)


def measuring(
    command: str, project: Project, tokenizers: Sequence[str], corpora: Sequence[str], held: bool
) -> list[str]:
    flags = [word for name in corpora for word in ("--corpus", name)] + ["--held-out"] * held
    if any(name.startswith("-") for name in tokenizers):
        return [command, *flags, "--", str(project.path), *tokenizers]
    return [command, str(project.path), *tokenizers, *flags]


def making(project: Project, run: RunSummary) -> list[str]:
    """Under a name that is free, so that it can be run as it stands."""
    contents, origin = catalog.list_contents(project), run.origin
    name = catalog.free_name(run.name, {each.name for each in contents.tokenizers})
    if origin.edits or origin.kind == "typed":
        how = "edited; the command “changes” lists how" if origin.edits else "typed in"
        raise WorkbenchError(f"No single command repeats “{run.name}”, which was {how}.")
    if origin.kind == "imported":
        return ["import", str(project.path), origin.source, "--name", name]
    given = given_in(run.settings)
    if run.stopped or run.parent:  # it is the first part of a run that aimed higher
        given = {key: value for key, value in given.items() if key != "merges"} | {"size": run.size}
    words = ["train", str(project.path), "--name", name]
    for corpus, weight in contents.weights_of(run).items():
        words += ["--corpus", corpus if weight == 1 else f"{corpus}:{weight!r}"]
    words += [word for key, value in given.items() for word in _flags(key, value)]
    if guide := gold.guide_names(project).get(run.id):
        words += ["--guide", guide]
    return words


def _flags(key: str, value: Any) -> Iterator[str]:
    flag = key.replace("_", "-")
    if isinstance(value, bool):
        yield f"--{flag}" if value else f"--no-{flag}"
    elif key == "normalize":
        yield from ("--normalize", ",".join(value) or "none")
    elif key == "replacements":
        yield from (word for row in value for word in ("--replace", *map(escape, row)))
    elif key in _REPEATED and value:
        yield from (word for token in value for word in (_REPEATED[key], token))
    elif value in (None, ()) or key == "unknown":
        raise WorkbenchError(f"No flag gives this run's setting “{key}”. Use train --like.")
    elif (key, value) != ("preset", "default"):
        yield from (f"--{flag}", str(value))
