"""Commands that compare tokenizers, corpora and sizes."""

from pathlib import Path
from typing import Any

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
from workbench.core import WorkbenchError

_limit_option = limit_option(20, "Rows to list.")


@click.command()
@project_argument
@click.argument("first")
@click.argument("second")
@click.option("--corpus", "corpus_name", help="The corpus; needed if the project has several.")
@click.option(
    "--held-out/--all-lines",
    default=None,
    help="The lines to measure. By default the held-out ones, if training left them out.",
)
@click.option(
    "--seed", default=0, show_default=True, type=click.IntRange(0), help="For resampling."
)
@click.option(
    "--resamples",
    default=2000,
    show_default=True,
    type=click.IntRange(100, 1_000_000),
    help="How often the lines are resampled.",
)
@_limit_option
@json_option
def compare(
    path: Path,
    first: str,
    second: str,
    corpus_name: str | None,
    held_out: bool | None,
    seed: int,
    resamples: int,
    limit: int,
    as_json: bool,
) -> None:
    """Compare two tokenizers: their entries, their tokens on a corpus, the words that differ.

    JSON: `first` and `second` (`tokenizer`, `tokens`, `unknown`, `unknown_characters`,
    `repeated_entries`, `exposure`, `seen_share`); `difference` and `relative`; `interval` (`low`,
    `high`, `relative_low`, `relative_high`) or null; `entries` (`shared`, `only_first`,
    `only_second`, `marking`) and `listed_entries`; `words` (`word`, `count`, `difference`, `first`,
    `second`) and `differing_words`; `settings` (`setting`, `first`, `second`) for those that
    differ; `corpus`, `held_out`, `lines`, `seed`, `resamples`, `sentence` and `warnings`.
    """
    from workbench.analysis.compare import compare_tokenizers

    project = open_project(path)
    corpora = list(project.corpora)
    if corpus_name is None and len(corpora) != 1:
        names = ", ".join(corpus.name for corpus in corpora)
        remedy = f"Name one with --corpus: {names}." if corpora else "Add one first."
        raise WorkbenchError(f"The comparison needs a corpus. {remedy}")
    corpus = corpora[0] if corpus_name is None else project.corpora[corpus_name]
    with progress_bar() as progress:
        ours, theirs = ((name, project.tokenizers.load(name)) for name in (first, second))
        result = compare_tokenizers(
            ours, theirs, corpus, held_out, corpora, progress, seed, resamples
        )
    output.show(result, as_json, limit)


@click.command()
@project_argument
@tokenizer_argument
@click.argument("other", metavar="[TOKENIZER]", required=False)
@click.option("--corpus", "corpus_names", multiple=True, help="Give two, in the tokenizers' order.")
@click.option(
    "--threshold",
    default=0,
    type=click.IntRange(0, 1 << 62),
    help="In each corpus, undo the BPE merges that it uses fewer times than this.",
)
@click.option(
    "--transliterate/--no-transliterate",
    default=None,
    help="Pair Cyrillic with Latin spellings (ISO 9). By default, if one corpus is in Cyrillic.",
)
@click.option("--capitalized", is_flag=True, help="Only words with a capital, as names have.")
@_limit_option
@json_option
def consistency(
    path: Path,
    name: str,
    other: str | None,
    corpus_names: tuple[str, ...],
    limit: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Show how consistently the words that two corpora share are cut.

    JSON: the numbers `shared`, `alike` and `unreadable`; the shares `by_type`, `by_occurrence` and
    `among_cut`; `words` (`first` and `second`, each with `word`, `count` and `tokens`); `corpora`,
    `tokenizers`, `threshold`, `transliterated`, `sentence`, `notes` and `warnings`.
    """
    from workbench.analysis.compare import compare_corpora

    project = open_project(path)
    if len(corpus_names) != 2:
        raise WorkbenchError("Name two corpora, each with --corpus.")
    first, second = (project.corpora[each] for each in corpus_names)
    with progress_bar() as progress:
        ours = (name, project.tokenizers.load(name))
        theirs = ours if other is None else (other, project.tokenizers.load(other))
        result = compare_corpora((first, second), (ours, theirs), progress, **options)
    output.show(result, as_json, limit)


@click.command()
@project_argument
@tokenizer_argument
@click.option("--corpus", "corpora", multiple=True, help="By default, those it was trained on.")
@click.option("--gold", default="", help="A gold set of the project, for boundary F1.")
@click.option("--sizes", "listed", default="", help="The sizes to measure, such as 2000,4000,8k.")
@click.option(
    "--rare",
    default=5,
    show_default=True,
    type=click.IntRange(1, 1 << 62),
    help="An entry with fewer uses in the training text is rare.",
)
@click.option("--keep", "new_name", help="Save the suggested size under this name.")
@json_option
def sizes(
    path: Path,
    name: str,
    corpora: tuple[str, ...],
    gold: str,
    listed: str,
    rare: int,
    new_name: str | None,
    as_json: bool,
) -> None:
    """Measure a tokenizer at many sizes and suggest one. Ctrl-C ends a sweep early.

    JSON: the lists `sizes`, `rare`, `boundary_f1` and `worst_over_best`; `baseline_f1`; `corpora`
    (`corpus`, `held_out`, `exposure`, `seen_share`, `unit`, `units`, and the lists `tokens`,
    `tokens_per_unit`, `unknown` and `rare`); `suggested` (`size`, `rule`, `reason`); `tokenizer`,
    `swept`, `stopped`, `kept`, `notes` and `warnings`.
    """
    from workbench.analysis.sizes import SizeRequest, read_sizes

    project = open_project(path)
    parent, chosen = project.tokenizers[name], tuple(project.corpora[each] for each in corpora)
    request = SizeRequest(chosen, gold, rare, read_sizes(listed))
    if new_name is not None:
        project.tokenizers.check_name(new_name)
    with progress_bar():
        study, kept = project.study_sizes(project.tokenizers.load(name), request), None
        if new_name is not None and not study.stopped:
            kept = project.keep_size(parent, study, study.curves.suggestion.size, new_name)
    output.show(study, as_json, tokenizer=name, kept=new_name if kept else None)
    if new_name is not None and not as_json:
        output.write_line("\n" + (kept.as_text() if kept else "Nothing was saved."))


COMMANDS = [compare, consistency, sizes]
