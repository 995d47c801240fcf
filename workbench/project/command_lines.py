"""The command that repeats a run or an audit."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.core.names import free_name
from workbench.core.unicode.properties import escape
from workbench.project.guides import guide_flags
from workbench.project.project import Project
from workbench.training.saved import TokenizerSummary

_REPEATED = {"specials": "--special", "protected": "--protect"}


def command_line(words: Sequence[str]) -> str:
    """Quoted for this system's shell."""
    whole = ["workbench", *words]
    return " ".join(map(_quoted_for_windows, whole)) if os.name == "nt" else shlex.join(whole)


def _quoted_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` would leave `<s>` bare, which a shell takes for a redirection."""
    if re.fullmatch(r"[\w./:\\-]+", word):
        return word
    doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""')
    return f'"{doubled}"'


def measuring_command(
    command: str, project: Project, tokenizers: Sequence[str], corpora: Sequence[str], held: bool
) -> list[str]:
    flags = [word for name in corpora for word in ("--corpus", name)]
    if held:
        flags.append("--held-out")
    if any(name.startswith("-") for name in tokenizers):
        return [command, *flags, "--", str(project.path), *tokenizers]
    return [command, str(project.path), *tokenizers, *flags]


def making_command(project: Project, run: TokenizerSummary) -> list[str]:
    """Under a name that is free, so that it can be run as it stands."""
    from workbench.training.resolution import given_in  # it loads numba

    contents, origin = project.contents(), run.origin
    name = free_name(run.name, {each.name for each in contents.tokenizers})
    if origin.edits or (origin.made_here and not origin.counted):
        how = "edited; the command “changes” lists how" if origin.edits else "typed in"
        raise WorkbenchError(f"No single command repeats “{run.name}”, which was {how}.")
    if not origin.made_here and run.parent:
        return ["shrink", str(project.path), run.parent, "--size", str(run.size), "--name", name]
    if not origin.made_here:
        return ["import", str(project.path), origin.source, "--name", name]
    given = given_in(run.settings)
    if run.stopped or run.parent:  # it is the first part of a run that aimed higher
        given = {key: value for key, value in given.items() if key != "merges"} | {"size": run.size}
    words = ["train", str(project.path), "--name", name]
    for corpus, weight in run.weighted_corpora(contents.corpora):
        words += ["--corpus", corpus.name if weight == 1 else f"{corpus.name}:{weight!r}"]
    words += [word for key, value in given.items() for word in _flags(key, value)]
    if run.guide:
        guide = project.tokenizers.load(run.name).guide
        words += guide_flags(guide) if guide else ()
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
