"""Commands that add corpora and look into them."""

from pathlib import Path

import click

from workbench.cli import output
from workbench.cli.output import (
    PATH,
    json_option,
    limit_option,
    open_project,
    progress_bar,
    project_argument,
)
from workbench.core import MAX_HITS, Progress, WorkbenchError
from workbench.corpus import READERS

_CHECKED_AT_ONCE = 300_000  # bytes; checking more would hold up `add`


@click.command()
@project_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--name", help="The corpus's name; by default that of the first file.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(READERS)),
    help="By default from each file's ending and content.",
)
@click.option("--field", help="The JSONL field or table column with the text; by default “text”.")
@click.option("--encoding", help="By default it is recognised from each file.")
@click.option("--replace-bad-bytes", is_flag=True, help="Put U+FFFD for bytes that are no text.")
@click.option("--language", metavar="TAG", help="Its language, such as tr, quc or sr-Latn.")
@click.option("--evaluation", is_flag=True, help="Never train on it unless it is named.")
@json_option
def add(
    path: Path,
    files: tuple[Path, ...],
    name: str | None,
    kind: str | None,
    field: str | None,
    encoding: str | None,
    replace_bad_bytes: bool,
    language: str | None,
    evaluation: bool,
    as_json: bool,
) -> None:
    """Add files, folders and zip archives as one corpus, creating the project if it is missing.

    JSON: a corpus, with `notes`, and `check` as that command gives it, or null for a corpus too
    large to check at once.
    """
    from workbench.corpus import Reading, check_corpus, default_name
    from workbench.project import Project

    name = default_name(files) if name is None else name
    reading = Reading(kind, field, encoding, replace_bad_bytes, language)
    with Project.opened_or_created(path) as project, progress_bar() as progress:
        added = project.corpora.add(files, name, reading, evaluation, progress)
    small = added.corpus.sizes.bytes <= _CHECKED_AT_ONCE
    found = check_corpus(added.corpus, 1, Progress()) if small else None
    output.print_notes(added.notes)
    result = added.corpus.to_json() | {"notes": added.notes, "check": found and found.to_json()}
    output.print_result(as_json, result, f"Added “{name}”: {added.corpus.in_words}.")
    if found is None and not as_json:
        output.print_notes(["The command “check” looks through it for faults."])
    elif found and found.faults and not as_json:
        output.show(found, as_json)


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@limit_option(5, "Examples of each fault.", 0, MAX_HITS)
@json_option
def check(path: Path, name: str, limit: int, as_json: bool) -> None:
    """Look for mixed normalization, Arabic letters in Persian, controls, mojibake and repeats.

    JSON: a list of `kind` (`normalization`, `arabic-letters`, `controls`, `mojibake` or `repeats`),
    `title`, `count`, `unit` (`line` or `word`), `advice` and `examples` (`line`, `match`, `shown`,
    `remark`).
    """
    from workbench.corpus import check_corpus

    found = open_project(path).corpora[name]
    with progress_bar() as progress:
        result = check_corpus(found, limit, progress)
    output.show(result, as_json, limit)


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@limit_option(20, "Words to list.")
@click.option("--keep-punctuation", is_flag=True, help="List all that stands between white space.")
@json_option
def corpus(path: Path, name: str, limit: int, keep_punctuation: bool, as_json: bool) -> None:
    """Show a corpus's sizes, scripts and commonest words.

    JSON: a corpus, with `types`, `scripts` (characters by script) and `commonest` (`word`,
    `count`).
    """
    from workbench.corpus import corpus_stats

    found = open_project(path).corpora[name]
    with progress_bar() as progress:
        result = corpus_stats(found, not keep_punctuation, progress)
    output.show(result, as_json, limit)


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.argument("query")
@click.option("--whole-word", is_flag=True, help="Leave out matches inside longer words.")
@limit_option(50, "Matches to list.", 1, MAX_HITS)
@json_option
def concordance(
    path: Path, name: str, query: str, whole_word: bool, limit: int, as_json: bool
) -> None:
    """Show a word or any other text in its contexts.

    JSON: `hits`, and `complete`, which is false if there are more.
    """
    from workbench.corpus import find_in_context

    found = open_project(path).corpora[name]
    with progress_bar() as progress:
        result = find_in_context(found, query, whole_word, limit, progress)
    output.show(result, as_json, limit)


@click.command("parallel")
@project_argument
@click.argument("names", metavar="[CORPUS]...", nargs=-1)
@click.option("--clear", is_flag=True, help="Mark no corpus as parallel.")
@json_option
def mark_parallel(path: Path, names: tuple[str, ...], clear: bool, as_json: bool) -> None:
    """Mark corpora as translations of the first, or list those that are.

    JSON: `corpora`, the reference first.
    """

    if names and clear:
        raise WorkbenchError("Name the parallel corpora or give --clear, not both.")
    project = open_project(path)
    if names or clear:
        project.corpora.mark_parallel(names)
    contents = project.contents()
    marked = [corpus.name for corpus in contents.parallel_first()[: len(contents.parallel)]]
    sentence = (
        f"Parallel to {marked[0]}: {', '.join(marked[1:])}." if marked else "None is parallel."
    )
    output.print_result(as_json, {"corpora": marked}, sentence)


COMMANDS = [add, mark_parallel, check, corpus, concordance]
