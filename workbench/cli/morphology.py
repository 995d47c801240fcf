"""Commands around gold morphology."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import counted, percent
from workbench.cli import output
from workbench.cli.output import PATH, json_option, open_project, progress_bar, project_argument

if TYPE_CHECKING:
    from workbench.actions.morphology import Morphology
    from workbench.audit.morphology.blame import Culprit
    from workbench.audit.morphology.cuts import Attempt
    from workbench.audit.morphology.scores import Scores
    from workbench.project.gold import GoldSet
    from workbench.text.gold import Analysis
    from workbench.tokenizer.tokenizer import Tokenizer

_separator_option = click.option(
    "--separator", metavar="MARK", help="What parts the gold's morphemes; recognised if not given."
)
_encoding_option = click.option("--encoding", help="The gold file's encoding, if not recognised.")
_MEASURES = ("boundaries", "morphemes")
_SHARES = ("precision", "recall", "f1")
_EXAMPLES = 3


def gold_json(gold: "GoldSet") -> dict[str, Any]:
    return {key: value for key, value in vars(gold).items() if key != "id"}


def analysis_json(row: "Analysis") -> dict[str, Any]:
    from workbench.text.boundaries import boundaries

    return {"word": row.word, "morphemes": row.morphemes, "boundaries": boundaries(row)}


def with_bars(parts: Sequence[str]) -> str:
    from workbench.text.display import plain_text

    return "|".join(map(plain_text, parts))


@click.command()
@click.argument("path", metavar="[PROJECT", required=False, type=PATH)
@click.argument("name", metavar="TOKENIZER]", required=False)
@click.option("--gold", "source", required=True, metavar="FILE", help="Or a gold set's name.")
@click.option("--predictions", type=PATH, help="Score this file instead of a tokenizer.")
@_separator_option
@_encoding_option
@click.option(
    "--top", default=10, show_default=True, type=click.IntRange(0), help="Worst words to list."
)
@json_option
def morphology(
    path: Path | None,
    name: str | None,
    source: str,
    predictions: Path | None,
    separator: str | None,
    encoding: str | None,
    top: int,
    as_json: bool,
) -> None:
    """Score a tokenizer's cuts, or a file of predictions, against gold morphology."""
    from workbench.actions import catalog, gold
    from workbench.actions import morphology as actions
    from workbench.audit.morphology.scores import mean_distance
    from workbench.text.gold import read_gold

    if (name is None) == (predictions is None):
        raise WorkbenchError("Name either a project and a tokenizer, or --predictions FILE.")
    project, tokenizer = open_project(path) if path else None, None
    summary = catalog.find_run(project, name) if project and name is not None else None
    with progress_bar() as progress:
        _, read = gold.find_gold(project, source, progress, separator, encoding)
        standard, notes = actions.standard_of(read.analyses, progress), list(read.notes)
        if project and summary:
            tokenizer = catalog.load_run(project, summary.name).tokenizer
            found = actions.audit_morphology(project, summary, tokenizer, standard, progress)
        elif predictions:
            guesses = read_gold(predictions, progress)
            notes += [f"In the predictions: {note}" for note in guesses.notes]
            found = actions.audit_predictions(guesses.analyses, standard, progress)
        distance = mean_distance(found.attempts, progress)
    output.print_notes([*notes, *standard.warnings, *found.warnings])
    if as_json:
        output.print_json(_morphology_json(found, tokenizer, top) | {"distance": distance})
    else:
        _print_scores(found, name or "predictions", distance)
        _print_errors(found, top)


def _morphology_json(
    found: "Morphology", tokenizer: "Tokenizer | None", top: int
) -> dict[str, Any]:
    guided, result = found.guided, _scores_json(found.scores)
    result["baseline"] = _scores_json(found.standard.baseline)
    result["left_out_reasons"] = found.left_out
    result["warnings"] = [*found.standard.warnings, *found.warnings]
    result["guided"] = guided and {
        "guide": guided.name,
        "rows": guided.rows,
        "others": guided.others and _scores_json(guided.others),
    }
    result["worst"] = [
        _attempt_json(attempt) | {"guided": bool(guided and attempt.analysis.word in guided.words)}
        for attempt in found.worst[:top]
    ]
    result["blame"] = [_culprit_json(c, tokenizer) for c in found.blame[:top] if tokenizer]
    return result


def _scores_json(scores: "Scores") -> dict[str, Any]:
    result = dict(vars(scores))
    del result["places"]
    for measure in _MEASURES:
        score = result[measure]
        result[measure] = {share: getattr(score, share) for share in _SHARES} | vars(score)
    return result


def _attempt_json(attempt: "Attempt") -> dict[str, Any]:
    errors = {"missed": attempt.missed, "extra": attempt.extra}
    ours = {"pieces": attempt.readable_pieces, "cuts": list(attempt.cuts)}
    return analysis_json(attempt.analysis) | ours | errors


def _culprit_json(culprit: "Culprit", tokenizer: "Tokenizer") -> dict[str, Any]:
    left, right = tokenizer.spell(culprit.part_ids) if culprit.rank else (None, None)
    entry = {"id": culprit.id, "token": tokenizer.vocabulary.tokens[culprit.id]}
    merge = {"rank": culprit.rank, "left": left, "right": right}
    counts = {"missed": culprit.missed, "uses": culprit.uses, "share": culprit.share}
    return entry | merge | counts | {"words": culprit.examples(_EXAMPLES)}


def _print_scores(found: "Morphology", name: str, distance: float) -> None:
    from workbench.audit.morphology.scores import out_of_100

    scored = {name: found.scores}
    if found.guided:
        scored = {f"{name} (guided)": found.scores}
        if found.guided.others:
            scored["  on other words"] = found.guided.others
    headings = ["", "boundary P", "R", "F1", "morpheme P", "R", "F1"]
    rows = [
        [title, *(out_of_100(getattr(getattr(s, m), k)) for m in _MEASURES for k in _SHARES)]
        for title, s in [*scored.items(), ("cut everywhere", found.standard.baseline)]
    ]
    widths = [max(5, len(heading)) for heading in headings]
    aligned = [[row[0], *map(str.rjust, row[1:], widths[1:])] for row in (headings, *rows)]
    output.print_table(aligned[0], aligned[1:])
    output.write_line(f"\n{counted(found.scores.rows, 'row')}; mean edit distance {distance:.2f}.")


def _print_errors(found: "Morphology", top: int) -> None:
    from workbench.text.display import plain_text

    if worst := found.worst[:top]:
        output.write_line("")
        output.print_table(
            ["worst words: gold", "ours", "missed", "extra"],
            (
                (with_bars(a.analysis.morphemes), with_bars(a.pieces), a.missed, a.extra)
                for a in worst
            ),
        )
    if culprits := found.blame[:top]:
        output.write_line("")
        output.print_table(
            ["most to blame", "missed", "of its uses", "as in"],
            (
                (
                    " + ".join(map(plain_text, culprit.parts)),
                    culprit.missed,
                    percent(culprit.share).rjust(11),
                    " ".join(map(plain_text, culprit.examples(_EXAMPLES))),
                )
                for culprit in culprits
            ),
        )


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
    """Add a gold set: a SIGMORPHON file, a table of words and their morphemes, or CoNLL-U."""
    from workbench.actions import catalog, gold

    name = gold.default_name(file) if name is None else name
    with catalog.opened_or_created(path) as project, progress_bar() as progress:
        added = gold.add_gold(project, file, name, progress, separator, encoding)
    output.print_notes(added.notes)
    sentence = f"Added the gold set “{name}”: {counted(added.gold.rows, 'row')}."
    output.print_result(as_json, gold_json(added.gold), sentence)


@click.command()
@project_argument
@click.argument("name", metavar="GOLD")
@click.option("--out", type=PATH, help="Write a SIGMORPHON table, or CSV if it ends in .csv.")
@json_option
def analyses(path: Path, name: str, out: Path | None, as_json: bool) -> None:
    """List a gold set's words with their morphemes, or export them."""
    from workbench.actions import gold
    from workbench.text.boundaries import boundaries, why_unplaced
    from workbench.text.display import plain_text

    project = open_project(path)
    if out:
        rows = gold.export_gold(project, name, out)
        result = {"files": [str(out)], "rows": rows}
        output.print_result(as_json, result, f"Wrote {counted(rows, 'row')} to {out}.")
        return
    found = gold.load_gold(project, name)
    reasons = [why_unplaced(row) if boundaries(row) is None else None for row in found]
    pairs = zip(found, reasons, strict=True)
    if as_json:
        output.print_json([analysis_json(row) | {"left_out": why} for row, why in pairs])
    else:
        output.print_table(
            ["word", "morphemes", "left out of boundary scores"],
            ((plain_text(row.word), with_bars(row.morphemes), why) for row, why in pairs),
        )


@click.command()
@project_argument
@click.argument("morphemes", metavar="MORPHEME...", nargs=-1, required=True)
@click.option("--undo", is_flag=True, help="Take back the correction of the word.")
@json_option
def correct(path: Path, morphemes: tuple[str, ...], undo: bool, as_json: bool) -> None:
    """Record your own cut of one word, as in: correct PROJECT un kind ness."""
    from workbench.actions import gold
    from workbench.text.gold import Analysis

    project, word = open_project(path), "".join(morphemes)
    if undo:
        gold.take_back(project, word)
        output.print_result(as_json, {"word": word}, f"Took back the correction of “{word}”.")
        return
    own = gold.correct_word(project, morphemes)
    result = analysis_json(Analysis(word, morphemes)) | {"gold": own.name, "rows": own.rows}
    sentence = f"{with_bars(morphemes)} is in “{own.name}”, which has {counted(own.rows, 'row')}."
    output.print_result(as_json, result, sentence)


COMMANDS = [add_gold, analyses, correct, morphology]
