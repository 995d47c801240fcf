"""Commands that add corpora and look into them."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.progress import Progress
from workbench.base.wording import counted, percent
from workbench.cli import output
from workbench.cli.output import PATH, json_option, open_project, progress_bar, project_argument
from workbench.cli.vocabulary import MAX_HITS

if TYPE_CHECKING:
    from workbench.project.corpora import Corpus
    from workbench.studies.corpus_check import Finding

_CHECKED_AT_ONCE = 300_000  # bytes; checking more would hold up `add`


def corpus_json(corpus: "Corpus") -> dict[str, Any]:
    facts = {"name": corpus.name, "evaluation": corpus.evaluation, "sha256": corpus.sha256}
    facts["language"] = corpus.language
    return facts | asdict(corpus.sizes) | {"files": [asdict(file) for file in corpus.files]}


def _sizes(corpus: "Corpus") -> str:
    sizes = corpus.sizes
    parts = ((sizes.lines, "line"), (sizes.words, "word"), (sizes.characters, "character"))
    return ", ".join(counted(*part) for part in parts)


@click.command()
@project_argument
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH)
@click.option("--name", help="The corpus's name; by default that of the first file.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["text", "counts", "jsonl", "csv", "conllu", "docx", "html", "tei"]),
    help="By default from each file's ending, and otherwise text.",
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
    """Add files, folders and zip archives as one corpus, creating the project if it is missing."""
    from workbench.actions.adding import Reading, add_corpus, default_name
    from workbench.actions.catalog import opened_or_created
    from workbench.actions.checking import check_corpus

    name = default_name(files) if name is None else name
    with opened_or_created(path) as project, progress_bar() as progress:
        reading = Reading(kind, field, encoding, replace_bad_bytes, language)
        added = add_corpus(project, files, name, reading, evaluation, progress)
    small = added.corpus.sizes.bytes <= _CHECKED_AT_ONCE
    findings = check_corpus(project, added.corpus, 1, Progress()) if small else None
    output.print_notes(added.notes)
    result = corpus_json(added.corpus) | {"notes": added.notes}
    result["check"] = findings and [asdict(finding) for finding in findings]
    output.print_result(as_json, result, f"Added “{name}”: {_sizes(added.corpus)}.")
    if findings is None and not as_json:
        output.print_notes(["The command “check” looks through it for faults."])
    elif findings and not as_json:
        _print_findings(findings)


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.option(
    "--limit",
    default=5,
    show_default=True,
    type=click.IntRange(0, MAX_HITS),
    help="Examples of each fault.",
)
@json_option
def check(path: Path, name: str, limit: int, as_json: bool) -> None:
    """Look for mixed normalization, Arabic letters in Persian, controls, mojibake and repeats."""
    from workbench.actions.catalog import find_corpus
    from workbench.actions.checking import check_corpus

    project = open_project(path)
    with progress_bar() as progress:
        findings = check_corpus(project, find_corpus(project, name), limit, progress)
    if as_json:
        output.print_json([asdict(finding) for finding in findings])
    elif findings:
        _print_findings(findings)
    else:
        output.write_line("The corpus check found nothing.")


def _print_findings(findings: "list[Finding]") -> None:
    for finding in findings:
        output.write_line(f"\n{finding.title}: {counted(finding.count, finding.unit)}")
        output.write_line(f"  {finding.advice}")
        for example in finding.examples:
            place = f"line {example.line:,}: " if example.line else ""
            output.write_line(f"  {place}{example.shown}  ({example.remark})")


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.option(
    "--limit", default=20, show_default=True, type=click.IntRange(0), help="Words to list."
)
@click.option("--keep-punctuation", is_flag=True, help="List all that stands between white space.")
@json_option
def corpus(path: Path, name: str, limit: int, keep_punctuation: bool, as_json: bool) -> None:
    """Show a corpus's sizes, scripts and commonest words."""
    from workbench.actions import browsing, catalog
    from workbench.text.display import plain_text

    project = open_project(path)
    found = catalog.find_corpus(project, name)
    with progress_bar() as progress:
        census = browsing.census(project, found, not keep_punctuation, progress)
    words, counts = census.word_list.words, census.word_list.counts
    top = list(zip(words.take(slice(limit)), counts[:limit].tolist(), strict=True))
    if as_json:
        commonest = [{"word": word, "count": count} for word, count in top]
        facts = {"types": len(words), "scripts": dict(census.scripts), "commonest": commonest}
        output.print_json(corpus_json(found) | facts)
        return
    output.write_line(f"{name}: {_sizes(found)}, {counted(len(words), 'distinct word')}\n")
    shares = [(script, n, percent(n / found.sizes.characters)) for script, n in census.scripts]
    output.print_table(["script", "characters", "share"], shares)
    output.write_line("")
    output.print_table(["count", "word"], [(count, plain_text(word)) for word, count in top])


@click.command()
@project_argument
@click.argument("name", metavar="CORPUS")
@click.argument("query")
@click.option("--whole-word", is_flag=True, help="Leave out matches inside longer words.")
@click.option(
    "--limit",
    default=50,
    show_default=True,
    type=click.IntRange(1, MAX_HITS),
    help="Matches to list.",
)
@json_option
def concordance(
    path: Path, name: str, query: str, whole_word: bool, limit: int, as_json: bool
) -> None:
    """Show a word or any other text in its contexts."""
    from workbench.actions import browsing, catalog

    project = open_project(path)
    searched = catalog.find_corpus(project, name)
    with progress_bar() as progress:
        found = browsing.concordance(project, searched, query, whole_word, limit, progress)
    if as_json:
        output.print_json(asdict(found))
        return
    output.print_hits(found)
    if not found.complete:
        output.print_notes([f"There are more than {limit:,} matches. Raise --limit to see them."])
    elif not found.hits:
        output.print_notes(["There is no match."])


COMMANDS = [add, check, corpus, concordance]
