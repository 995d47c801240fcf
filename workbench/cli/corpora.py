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
@click.option("--name", help="One corpus of this name; by default that of the first file.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(READERS)),
    metavar="FORMAT",
    help=f"By default from each file's ending and content. One of: {', '.join(READERS)}.",
)
@click.option("--field", help="The JSONL field or table column with the text; by default “text”.")
@click.option(
    "--tier",
    "tiers",
    multiple=True,
    help="The tier, marker or writing system to read; by default the transcription. Repeatable.",
)
@click.option("--encoding", help="By default it is recognised from each file.")
@click.option("--replace-bad-bytes", is_flag=True, help="Put U+FFFD for bytes that are no text.")
@click.option(
    "--language",
    metavar="TAG",
    help="Such as tr, quc or sr-Latn; by default from the file's name or metadata.",
)
@click.option("--each", is_flag=True, help="One corpus for each file of the folders and archives.")
@click.option("--parallel", is_flag=True, help="They are translations, for evaluation only.")
@click.option("--evaluation", is_flag=True, help="Never train on it unless it is named.")
@json_option
def add(
    path: Path,
    files: tuple[Path, ...],
    name: str | None,
    kind: str | None,
    field: str | None,
    tiers: tuple[str, ...],
    encoding: str | None,
    replace_bad_bytes: bool,
    language: str | None,
    each: bool,
    parallel: bool,
    evaluation: bool,
    as_json: bool,
) -> None:
    """Add files, folders and zip archives as a corpus for each language, creating the project if
    it is missing. An interlinear text also gives a gold set.

    JSON: the first corpus, with `corpora` (all that were added), `gold`, `parallel_sets` (lists of
    names), `notes`, and `check` as that command gives it, or null for several corpora or one too
    large to check at once.
    """
    from workbench.corpus import Reading, check_corpus
    from workbench.project import Project

    reading = Reading(kind, field, encoding, replace_bad_bytes, language, tiers)
    with Project.opened_or_created(path) as project, progress_bar() as progress:
        added = project.corpora.add(files, name, reading, evaluation, progress, each, parallel)
    alone = len(added.corpora) == 1
    small = alone and added.corpus.sizes.bytes <= _CHECKED_AT_ONCE
    found = check_corpus(added.corpus, 1, Progress()) if small else None
    output.print_notes(added.notes)
    if as_json:
        output.print_json(added.to_json() | {"check": found and found.to_json()})
        return
    for sentence in added.sentences():
        output.write_line(sentence)
    for corpus in () if alone else added.corpora:
        output.write_line(f"  {corpus.name} [{corpus.language or '?'}]: {corpus.in_words}")
    if found is None:
        output.print_notes(
            [f"The command “check” looks through {'it' if alone else 'each'} for faults."]
        )
    elif found.faults:
        output.show(found, as_json)


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.option(
    "--fix",
    "kinds",
    multiple=True,
    type=click.Choice(["normalization", "arabic-letters", "controls", "mojibake", "repeats"]),
    help="The finding to mend; by default all that the check makes. Repeatable.",
)
@click.option("--name", "new_name", help="Save the copy under this name. Without it, a preview.")
@limit_option(10, "Changes to show.", 0, MAX_HITS)
@json_option
def clean(
    path: Path, name: str, kinds: tuple[str, ...], new_name: str | None, limit: int, as_json: bool
) -> None:
    """Preview or save a copy of a corpus without the faults that “check” finds.

    JSON: `unit`, `changed`, `left_out`, `examples` (`line`, `before`, `after`, `change`), and
    `saved`, which is a corpus or null.
    """
    from workbench.corpus import Cleaning, check_corpus

    corpora = open_project(path).corpora
    found, added = corpora[name], None
    with progress_bar() as progress:
        kinds = kinds or tuple(fault.kind for fault in check_corpus(found, 0, progress).faults)
        preview = Cleaning(found, kinds).preview(limit, progress)
        if new_name is not None:
            added = corpora.add_cleaned(Cleaning(found, kinds), new_name, progress)
    output.show(preview, as_json, saved=added and added.corpus.to_json())
    if added and not as_json:
        output.write_line(added.sentences()[0])
    output.print_notes(added.notes if added else ["Nothing was saved. Name the copy (--name)."])


@click.command("set-language")
@project_argument
@click.argument("name", metavar="CORPUS")
@click.argument("language", required=False)
@json_option
def set_language(path: Path, name: str, language: str | None, as_json: bool) -> None:
    """Give a corpus a language, by its tag or its English name. Without one, it has none.

    JSON: the corpus.
    """
    from workbench.corpus import language_name

    corpora = open_project(path).corpora
    corpora.set_language(name, language)
    tag = (found := corpora[name]).language
    said = f"is in {language_name(tag)} ({tag})" if tag else "has no language"
    output.print_result(as_json, found.to_json(), f"“{found.name}” {said}.")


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
    """Mark corpora as translations of the first, or list the sets of translations.

    JSON: `corpora` of the set just marked or else the largest, the reference first. With several
    sets, also `sets` (`name`, `corpora`).
    """

    if names and clear:
        raise WorkbenchError("Name the parallel corpora or give --clear, not both.")
    project = open_project(path)
    if names or clear:
        project.corpora.mark_parallel(names)
    contents = project.contents()
    called = {corpus.id: corpus.name for corpus in contents.corpora}
    sets = {each.name: [called[key] for key in each.ids] for each in contents.parallel_sets}
    among = [project.corpora[name] for name in names[:1]] or contents.corpora
    result: dict[str, object] = {"corpora": [called[key] for key in contents.parallel_among(among)]}
    if len(sets) > 1:
        result["sets"] = [{"name": name, "corpora": own} for name, own in sets.items()]
    said = [f"Parallel to {own[0]}: {', '.join(own[1:])}." for own in sets.values()]
    output.print_result(as_json, result, "\n".join(said) or "None is parallel.")


COMMANDS = [add, set_language, mark_parallel, check, clean, corpus, concordance]
