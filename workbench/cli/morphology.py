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
@click.option(
    "--corpus",
    "corpus_name",
    metavar="NAME",
    help="Count tokens in it; by default in one that has the gold's words.",
)
@click.option("--no-morfessor", is_flag=True, help="Leave out that baseline, which takes seconds.")
@_separator_option
@_encoding_option
@limit_option(10, "Worst words and culprits to list.", flag="--top")
@json_option
def morphology(
    path: Path | None,
    name: str | None,
    source: str,
    predictions: Path | None,
    corpus_name: str | None,
    no_morfessor: bool,
    separator: str | None,
    encoding: str | None,
    limit: int,
    as_json: bool,
) -> None:
    """Score a tokenizer's cuts, or a file of predictions, against gold morphology.

    JSON: `boundaries` and `morphemes` (`precision`, `recall` and `f1` from 0 to 1 or null;
    `matches`, `predicted`, `gold`); `rows`, `left_out`, `left_out_reasons` and `unknown`;
    `baseline`, the same for cutting everywhere, and `morfessor` likewise or null; `tokens_per_word`
    or null; `distance`, the mean edit distance; `warnings`; `guided` (`guide`, `rows`, `others`,
    and whether those were `held_out`) or null; `worst` (`word`, `morphemes`, `boundaries`,
    `pieces`, `cuts`, `missed`, `extra`, `guided`); `blame` (`id`, `token`, `missed`, `uses`,
    `share`, `words`, `rank`, `left`, `right`).
    """
    from workbench.analysis.morphology import (
        MorphologyScores,
        audit_morphology,
        audit_predictions,
        corpus_for,
        mean_distance,
        standard_of,
        with_morfessor,
    )
    from workbench.corpus import read_gold
    from workbench.project import gold_from

    if (name is None) == (predictions is None):
        raise WorkbenchError("Name either a project and a tokenizer, or --predictions FILE.")
    project = open_project(path) if path else None
    with progress_bar() as progress:
        run = project.tokenizers.load(name) if project and name is not None else None
        gold, notes = gold_from(source, project.gold_sets if project else None, separator, encoding)
        standard, corpus = standard_of(gold.analyses, progress), None
        if project and corpus_name is not None:
            corpus = project.corpora[corpus_name]
        elif project and run:
            at_hand = list(project.corpora)
            usual = run.usual_corpora(at_hand)
            ordered = [*usual, *(each for each in at_hand if each not in usual)]
            corpus = corpus_for(standard, ordered, progress)
        if not no_morfessor:
            standard = with_morfessor(standard, corpus, progress)
        if run:
            found = audit_morphology(run, standard, progress, corpus)
        elif predictions:
            guesses = read_gold(predictions, progress)
            notes += tuple(f"In the predictions: {note}" for note in guesses.notes)
            found = audit_predictions(guesses.analyses, standard, progress)
        distance = mean_distance(found.attempts, progress)
    result = MorphologyScores(
        name or "predictions",
        found,
        run.tokenizer if run else None,
        distance,
        corpus.name if corpus else "",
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
    null), with `alternatives` if there are any; with `--out`, `files` and `rows`.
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
@click.option("--gold", "name", metavar="NAME", help="Keep it in this gold set, new or not.")
@json_option
def correct(
    path: Path, morphemes: tuple[str, ...], undo: bool, name: str | None, as_json: bool
) -> None:
    """Record your own cut of one word, as in: correct PROJECT un kind ness.

    JSON: `word`, `morphemes`, `boundaries`, and the set's name and size as `gold` and `rows`.
    """
    from workbench.corpus import Analysis, analysis_json, with_bars

    project, word = open_project(path), "".join(morphemes)
    if undo:
        project.gold_sets.take_back(word, name)
        output.print_result(as_json, {"word": word}, f"Took back the correction of “{word}”.")
        return
    own = project.gold_sets.correct(morphemes, name)
    result = analysis_json(Analysis(word, morphemes)) | {"gold": own.name, "rows": own.rows}
    sentence = f"{with_bars(morphemes)} is in “{own.name}”, which has {counted(own.rows, 'row')}."
    output.print_result(as_json, result, sentence)


@click.command()
@project_argument
@click.option("--corpus", "corpus_name", required=True, metavar="NAME", help="Where to find words.")
@click.option(
    "--gold",
    "sources",
    multiple=True,
    metavar="GOLD",
    help="Gold to learn from, beside your corrections; by default every gold set. Repeatable.",
)
@limit_option(20, "Words to list.", least=1)
@click.option("--curve", is_flag=True, help="Show instead how much more analyses help.")
@json_option
def suggest(
    path: Path, corpus_name: str, sources: tuple[str, ...], limit: int, curve: bool, as_json: bool
) -> None:
    """List the words most worth analysing next, each cut by the best guess.

    JSON: a list of `word`, `morphemes`, `count` and `confidence` (from 0 to 1; 0 for a guess by
    Morfessor); with `--curve`, a list of `analyses` and `boundary_f1`.
    """
    from workbench.analysis.morphology import LearningCurve, Suggestions
    from workbench.project import analysed_so_far
    from workbench.training import Suggester, learning_curve

    project = open_project(path)
    corpus = project.corpora[corpus_name]
    with progress_bar() as progress:
        guide = analysed_so_far(project.gold_sets, sources)
        result = (
            LearningCurve(learning_curve(guide, progress))
            if curve
            else Suggestions(Suggester.of(corpus, progress).suggest(guide, limit, progress))
        )
    output.show(result, as_json)


COMMANDS = [add_gold, analyses, correct, morphology, suggest]
