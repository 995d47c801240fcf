"""Commands that show how tokenizers treat languages."""

from __future__ import annotations

from pathlib import Path

import click

from workbench.cli import output
from workbench.cli.output import (
    json_option,
    limit_option,
    open_project,
    progress_bar,
    project_argument,
    tokenizer_argument,
)

_USUAL_ROWS = 20


@click.command()
@project_argument
@click.argument("names", metavar="TOKENIZER...", nargs=-1, required=True)
@click.option(
    "--language",
    metavar="NAME",
    help="Rank the tokenizers for one language, by its name, own name or code.",
)
@click.option(
    "--search",
    default="",
    metavar="TEXT",
    help="Only languages with this in a name, or with this code.",
)
@click.option(
    "--script", default="", metavar="NAME", help="Only those in a script, such as Arabic."
)
@click.option(
    "--region", default="", metavar="NAME", help="Only those of a continent or a country."
)
@click.option(
    "--speakers",
    default=0,
    type=click.IntRange(0),
    help="Only those with at least so many speakers.",
)
@click.option(
    "--limit",
    type=click.IntRange(0),
    help=f"Languages for each tokenizer; by default {_USUAL_ROWS}, or in JSON all.",
)
@json_option
def languages(
    path: Path,
    names: tuple[str, ...],
    language: str | None,
    search: str,
    script: str,
    region: str,
    speakers: int,
    limit: int | None,
    as_json: bool,
) -> None:
    """Show how tokenizers treat a thousand languages, with no corpus.

    The languages with the most speakers come first. Their samples are short and not parallel, so
    a premium is given only where a parallel set of the project holds the language.

    JSON: a list of `tokenizer`, `language`, `name`, `own_name`, `script`, `regions`, `speakers`,
    `letters` (how many), the lists `missing_letters`, `deleted_letters`, `changed_letters` and
    `split_letters`, `unreadable`, the counts of the `sample`, `tokens_per_character`,
    `unknown_share` (of the characters; null without a sample), `premium`, `premium_low` and
    `premium_high`. With --language the best comes first, and each has `rank` and `why`.
    """
    from workbench.analysis.languages import (
        LanguageFilter,
        LineCounter,
        Ranking,
        Surveys,
        all_languages,
        find_language,
        survey_languages,
    )

    project = open_project(path)
    contents, tokenizers = project.contents(), {name: project.tokenizer(name) for name in names}
    if language is not None:
        chosen = [find_language(language)]
    else:
        rows = LanguageFilter(search, script, region, speakers).rows()
        chosen = [all_languages()[row] for row in rows]
    if not chosen:
        raise click.ClickException(
            "No language matches. Scripts and regions go by their English names, such as Cyrillic, "
            "Africa or Nepal."
        )
    sets = contents.translations
    with progress_bar() as progress:
        surveys = [
            survey_languages(name, LineCounter(tokenizer), chosen, sets, progress)
            for name, tokenizer in tokenizers.items()
        ]
    if limit is None and not as_json:
        limit = _USUAL_ROWS
    output.show(Surveys(surveys) if language is None else Ranking.of(surveys, 0), as_json, limit)


@click.command()
@project_argument
@tokenizer_argument
@click.option(
    "--corpus",
    "names",
    multiple=True,
    metavar="NAME",
    help="A translation to show; by default the first parallel set. Repeat it for each.",
)
@limit_option(10, "Lines to show.")
@json_option
def aligned(path: Path, name: str, names: tuple[str, ...], limit: int, as_json: bool) -> None:
    """Show parallel lines side by side, the worst ratio first.

    A line's ratio is the most tokens that a translation takes, over those of the reference.

    JSON: a list of `line` (from 1), `ratio` and `corpora`, the reference first, each with `corpus`,
    `text`, its `tokens` and their `count`.
    """
    from workbench.analysis.languages import AlignedLines, choose_aligned

    project = open_project(path)
    contents, tokenizer = project.contents(), project.tokenizer(name)
    sets = contents.translations
    corpora = choose_aligned(sets, [project.corpora[each] for each in dict.fromkeys(names)])
    with progress_bar() as progress:
        found = AlignedLines.of(name, tokenizer, corpora, limit, progress)
    output.show(found, as_json)


COMMANDS = [languages, aligned]
