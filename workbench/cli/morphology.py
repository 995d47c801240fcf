"""Commands around gold morphology."""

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
from workbench.core import WorkbenchError, counted

_separator_option = click.option(
    "--separator", metavar="MARK", help="What parts the gold's morphemes; recognised if not given."
)
_encoding_option = click.option("--encoding", help="The gold file's encoding, if not recognised.")


@click.command()
@click.argument("path", metavar="[PROJECT", required=False, type=PATH)
@click.argument("name", metavar="TOKENIZER]", required=False)
@click.option(
    "--gold",
    "source",
    required=True,
    metavar="FILE",
    help="A gold file, or the name of a gold set.",
)
@click.option("--predictions", type=PATH, help="Score this file instead of a tokenizer.")
@_separator_option
@_encoding_option
@limit_option(10, "Worst words and culprits to list.", flag="--top")
@json_option
def morphology(
    path: Path | None,
    name: str | None,
    source: str,
    predictions: Path | None,
    separator: str | None,
    encoding: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """Score a tokenizer's cuts, or a file of predictions, against gold morphology.

    JSON: `boundaries` and `morphemes` (`precision`, `recall` and `f1` from 0 to 1 or null;
    `matches`, `predicted`, `gold`); `rows`, `left_out`, `left_out_reasons` and `unknown`;
    `baseline`, the same for cutting everywhere; `distance`, the mean edit distance; `warnings`;
    `guided` (`guide`, `rows`, `others`) or null; `worst` (`word`, `morphemes`, `boundaries`,
    `pieces`, `cuts`, `missed`, `extra`, `guided`); `blame` (`id`, `token`, `missed`, `uses`,
    `share`, `words`, `rank`, `left`, `right`).
    """
    from workbench.analysis.morphology import (
        MorphologyScores,
        audit_morphology,
        audit_predictions,
        mean_distance,
        standard_of,
    )
    from workbench.corpus import read_gold
    from workbench.project import gold_from

    if (name is None) == (predictions is None):
        raise WorkbenchError("Name either a project and a tokenizer, or --predictions FILE.")
    project = open_project(path) if path else None
    with progress_bar() as progress:
        run = project.tokenizers.load(name) if project and name is not None else None
        gold, notes = gold_from(source, project.gold_sets if project else None, separator, encoding)
        standard = standard_of(gold.analyses, progress)
        if run:
            found = audit_morphology(run, standard, progress)
        elif predictions:
            guesses = read_gold(predictions, progress)
            notes += tuple(f"In the predictions: {note}" for note in guesses.notes)
            found = audit_predictions(guesses.analyses, standard, progress)
        distance = mean_distance(found.attempts, progress)
    result = MorphologyScores(
        name or "predictions", found, run.tokenizer if run else None, distance
    )
    output.print_notes([*notes, *result.cautions()] if as_json else notes)
    output.show(result, as_json, limit)


@click.command("gold")
@project_argument
@click.argument("file", type=PATH)
@click.option("--name", help="The gold set's name; by default the file's.")
@_separator_option
@_encoding_option
@json_option
def add_gold(
    path: Path,
    file: Path,
    name: str | None,
    separator: str | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Add a gold set: a SIGMORPHON file, a table of words and their morphemes, or CoNLL-U.

    JSON: a gold set.
    """
    from workbench.corpus import default_name
    from workbench.project import Project

    name = default_name([file]) if name is None else name
    with Project.opened_or_created(path) as project, progress_bar() as progress:
        added = project.gold_sets.add(file, name, progress, separator, encoding)
    output.print_notes(added.notes)
    sentence = f"Added the gold set “{name}”: {counted(added.gold.rows, 'row')}."
    output.print_result(as_json, added.gold.to_json(), sentence)


@click.command()
@project_argument
@click.argument("name", metavar="GOLD")
@click.option("--out", type=PATH, help="Write a SIGMORPHON table, or CSV if it ends in .csv.")
@json_option
def analyses(path: Path, name: str, out: Path | None, as_json: bool) -> None:
    """List a gold set's words with their morphemes, or export them.

    JSON: a list of `word`, `morphemes`, `boundaries` and `left_out` (the reason, if `boundaries` is
    null); with `--out`, `files` and `rows`.
    """
    from workbench.analysis.morphology import GoldRows

    gold_sets = open_project(path).gold_sets
    if out:
        rows = gold_sets.export(name, out)
        result = {"files": [str(out)], "rows": rows}
        output.print_result(as_json, result, f"Wrote {counted(rows, 'row')} to {out}.")
    else:
        output.show(GoldRows(gold_sets.load(name).analyses), as_json)


@click.command()
@project_argument
@click.argument("morphemes", metavar="MORPHEME...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Take back the correction of the word.")
@json_option
def correct(path: Path, morphemes: tuple[str, ...], undo: bool, as_json: bool) -> None:
    """Record your own cut of one word, as in: correct PROJECT un kind ness.

    JSON: `word`, `morphemes`, `boundaries`, and the set's name and size as `gold` and `rows`.
    """
    from workbench.corpus import Analysis, analysis_json, with_bars

    project, word = open_project(path), "".join(morphemes)
    if undo:
        project.gold_sets.take_back(word)
        output.print_result(as_json, {"word": word}, f"Took back the correction of “{word}”.")
        return
    own = project.gold_sets.correct(morphemes)
    result = analysis_json(Analysis(word, morphemes)) | {"gold": own.name, "rows": own.rows}
    sentence = f"{with_bars(morphemes)} is in “{own.name}”, which has {counted(own.rows, 'row')}."
    output.print_result(as_json, result, sentence)


COMMANDS = [add_gold, analyses, correct, morphology]
