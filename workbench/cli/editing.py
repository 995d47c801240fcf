"""Commands that edit a vocabulary."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from workbench.cli import output
from workbench.cli.output import (
    F,
    json_option,
    limit_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)
from workbench.core import MAX_VOCABULARY, WorkbenchError
from workbench.editing import EXTENSION_BALANCES, SCOPES, EditRequest
from workbench.training import Choice

_OUTCOME = ("new_name", "only_preview", "limit", "as_json")
_reuse_option = click.option(
    "--reuse-ids",
    multiple=True,
    metavar="CORPUS",
    help="Keep the size: new entries replace old ones that neither this corpus nor those learned "
    "from use. Repeat it for each language that the model must keep.",
)


def _choice_option(flag: str, choices: Mapping[str, Choice], default: str) -> Callable[[F], F]:
    meanings = " ".join(f"{name}: {choice.meaning}" for name, choice in choices.items())
    kind = click.Choice(list(choices))
    return click.option(flag, default=default, show_default=True, type=kind, help=meanings)


def _outcome_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--name", "new_name", help="The new tokenizer's name."),
        click.option("--preview", "only_preview", is_flag=True, help="Save nothing."),
        limit_option(10, "Entries to print, and changed words to list for each corpus."),
        json_option,
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _edit(
    path: Path,
    name: str,
    request: EditRequest,
    new_name: str | None,
    only_preview: bool,
    limit: int,
    as_json: bool,
) -> None:

    project = open_project(path)
    if new_name is None and not only_preview:
        raise WorkbenchError("Give the new tokenizer a --name, or ask for a --preview.")
    with progress_bar():
        preview = project.edit(name, request, None if only_preview else new_name)
    output.show(preview, as_json, limit)


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--corpus",
    "learn_from",
    multiple=True,
    required=True,
    metavar="NAME",
    help="A corpus whose training lines to learn from. Repeat it for each.",
)
@click.option(
    "--add",
    "budget",
    metavar="COUNT",
    type=click.IntRange(1, MAX_VOCABULARY),
    help="How many entries to add. By default, as many as at the knee of the curve of savings.",
)
@_choice_option("--scope", SCOPES, "own")
@click.option(
    "--min-count",
    default=2,
    show_default=True,
    type=click.IntRange(1),
    help="No entry but a character is learned from fewer occurrences.",
)
@click.option("--curve", is_flag=True, help="Show the tokens saved against the entries added.")
@_choice_option("--balance", EXTENSION_BALANCES, "none")
@click.option(
    "--guide",
    "guides",
    multiple=True,
    metavar="GOLD",
    help="A gold set or file whose boundaries new entries respect. By default, its own guide.",
)
@click.option(
    "--affixes",
    "affix_files",
    multiple=True,
    type=output.PATH,
    metavar="FILE",
    help="A list of affixes, such as -lar, that new entries respect.",
)
@click.option("--no-guide", is_flag=True, help="Do not heed the tokenizer's own guide.")
@_reuse_option
@click.option("--skip", multiple=True, metavar="ENTRY", help="An entry not to suggest.")
@_outcome_options
def extend(
    path: Path,
    name: str,
    budget: int | None,
    affix_files: tuple[Path, ...],
    no_guide: bool,
    **given: Any,
) -> None:
    """Add the entries that remove the most unknowns from a corpus, and then the most tokens.

    JSON: as for edit. A suggestion also has the `unknowns` and `tokens` that it saves in the
    training lines. `curve` (`knee`, and `points` of `entries` and the share `saved`) is null if
    --add is given without --curve. With several languages and a parallel set, `fairness` has
    `worst_over_best`, `seen` and `languages` (`language`, `parallel`, `tokens`, `entries`).
    """
    from workbench.training import read_affixes

    outcome = {key: given.pop(key) for key in _OUTCOME}
    affixes = tuple(affix for file in affix_files for affix in read_affixes(file))
    request = EditRequest(budget=budget or 0, affixes=affixes, own_guide=not no_guide, **given)
    _edit(path, name, request, **outcome)


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--cut", "cuts", multiple=True, metavar="WORD", help="Make it cut so, as in 'kitap|lar|dan'."
)
@click.option("--add", multiple=True, metavar="ENTRY", help="Add it, with the merges it needs.")
@click.option("--add-from", type=output.PATH, metavar="FILE", help="Add the entries that it lists.")
@click.option(
    "--characters", default="", metavar="TEXT", help="Add each, for every place in a word."
)
@click.option("--missing-in", multiple=True, metavar="CORPUS", help="Add the characters it needs.")
@click.option("--remove", multiple=True, metavar="ENTRY", help="Remove it.")
@click.option("--remove-id", "remove_ids", multiple=True, type=int, metavar="ID", help="Remove it.")
@click.option(
    "--remove-from", type=output.PATH, metavar="FILE", help="Remove the entries it lists."
)
@click.option(
    "--remove-marked", multiple=True, metavar="VERDICT", help="Remove those that have it."
)
@click.option(
    "--knock-out", multiple=True, nargs=2, metavar="LEFT RIGHT", help="Remove this merge."
)
@click.option(
    "--knock-out-against",
    multiple=True,
    metavar="GOLD",
    help="Remove the merges or entries that mostly cross the boundaries of this gold set or file.",
)
@click.option("--with-dependents", is_flag=True, help="Also remove what is built on those.")
@click.option("--prune", multiple=True, metavar="CORPUS", help="Remove what these never use.")
@click.option("--keep", multiple=True, metavar="ENTRY", help="Neither remove nor prune it.")
@click.option("--hold-out", is_flag=True, help="--prune and --missing-in read only training lines.")
@_reuse_option
@click.option("--renumber", is_flag=True, help="Close the gaps in the ids.")
@_outcome_options
def edit(
    path: Path, name: str, add_from: Path | None, remove_from: Path | None, **given: Any
) -> None:
    """Cut words your way, or add, remove or prune entries, as a new tokenizer.

    Type an entry as text, in which ▁ is the space before a word, and [ZWNJ] or \\u200c a joiner.
    Options that name an entry, a merge or a corpus can be repeated.

    JSON: `saved`, `parent`, `size` and `notes`, and once it is saved a tokenizer; `edit` (`parent`,
    `summary`, `added`, `removed`, `merges_added`, `merges_removed`, `renumbered`, `reused`,
    `corpora`, `steered_by`, `figures`); the entries `added`, `removed` and `kept` (`id`, `token`,
    `text`, `action`, `reason`, `merge`); `preview.corpora` (`corpus`, `part`, `exposure`,
    `seen_share`, `harm`, `tokens`, `unknown`) and `preview.gold` (`gold`, `guided`, `held_out`,
    `rows`, `cost`, `harm`, `boundary_f1`, `morpheme_f1`). Each figure has `before` and `after`, and
    each row `changed_words` and `words` (`word`, `count`, `before`, `after`, `harm`).
    """
    outcome = {key: given.pop(key) for key in _OUTCOME}
    given["add"] += _listed(add_from)
    given["remove"] += _listed(remove_from)
    if (request := EditRequest(**given)).is_empty:
        raise WorkbenchError(
            "Say what to change, such as --cut, --add, --remove, --prune or --renumber."
        )
    _edit(path, name, request, **outcome)


def _listed(file: Path | None) -> tuple[str, ...]:

    from workbench.tokenizer import split_typed
    from workbench.training import read_list

    return tuple(split_typed(read_list(file))) if file else ()


@click.command()
@project_argument
@tokenizer_argument
@json_option
def changes(path: Path, name: str, as_json: bool) -> None:
    """List the edits that made a tokenizer, and every entry that the last one touched.

    JSON: `edits`, the oldest first, and `entries`, with the keys that edit gives.
    """
    from workbench.editing import ChangeListing, Changes

    run = open_project(path).tokenizers.load(name)
    if not run.origin.edits:
        raise WorkbenchError(f"“{name}” was {run.origin.kind}, and has not been edited.")
    output.show(Changes(ChangeListing.of(run)), as_json)


COMMANDS = [extend, edit, changes]
