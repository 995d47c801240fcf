"""Commands that apply a tokenizer to text."""

from __future__ import annotations

import io
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.cli import output
from workbench.cli.output import (
    PATH,
    json_option,
    open_project,
    project_argument,
    specials_option,
    tokenizer_argument,
)
from workbench.core import WorkbenchError, counted
from workbench.corpus import TextStream, open_file
from workbench.formats import STYLES

if TYPE_CHECKING:
    from workbench.project import Project
    from workbench.tokenizer import Cutter, Tokenizer

_file_argument = click.argument("file", required=False, type=PATH)
_dropout_option = click.option("--dropout", type=float, metavar="X", help="BPE-dropout's p.")
_alpha_option = click.option("--alpha", type=float, metavar="X", help="Unigram's smoothing α.")
_seed_option = click.option("--seed", default=0, show_default=True, help="Seeds the sampling.")
_threshold_option = click.option(
    "--threshold",
    type=(click.IntRange(1, 1 << 62), str),
    metavar="N CORPUS",
    help="Undo the BPE merges whose result occurs fewer than N times in that corpus.",
)


@contextmanager
def _stream(file: Path | None) -> Iterator[TextStream]:

    if file is None or str(file) == "-":
        source: Any = sys.stdin.buffer
        peekable = source if hasattr(source, "peek") else io.BufferedReader(source)
        yield TextStream(peekable, "The input", allow_nul=True)
    else:
        with open_file(file) as opened:
            yield TextStream(opened, str(file), allow_nul=True)


def _thresholded(
    project: Project, tokenizer: Tokenizer, threshold: tuple[int, str], sampled: bool
) -> Cutter:
    from workbench.analysis.inspection import entry_counts
    from workbench.tokenizer import check_has_merges, thresholded

    if sampled:
        raise WorkbenchError("A threshold fixes the cut, so it cannot be combined with sampling.")
    check_has_merges(tokenizer.model)
    with output.progress_bar() as progress:
        counts = entry_counts(tokenizer, project.corpora[threshold[1]], progress)
    return thresholded(tokenizer.model, counts, threshold[0])


@click.command()
@project_argument
@tokenizer_argument
@_file_argument
@click.option("--template", is_flag=True, help="Put the start and end tokens around each line.")
@click.option("--tokens", "as_tokens", is_flag=True, help="Print tokens instead of ids.")
@_dropout_option
@_alpha_option
@_seed_option
@_threshold_option
@specials_option
@json_option
def encode(
    path: Path,
    name: str,
    file: Path | None,
    template: bool,
    as_tokens: bool,
    dropout: float | None,
    alpha: float | None,
    seed: int,
    threshold: tuple[int, str] | None,
    specials: bool,
    as_json: bool,
) -> None:
    """Encode each line of a file, or of standard input.

    JSON: on each line `ids`, `tokens` and `offsets`.
    """
    from workbench.tokenizer import Randomness, encode_to_json, encode_to_text

    tokenizer = (project := open_project(path)).tokenizer(name)
    sampled = dropout is not None or alpha is not None
    sampler = Randomness(dropout, alpha).sampler(tokenizer.model, seed) if sampled else None
    cutter = _thresholded(project, tokenizer, threshold, sampled) if threshold else None
    if template and not any(tokenizer.template_ids):
        output.print_notes([f"“{name}” has no start or end token, so --template adds nothing."])

    if not specials:
        tokenizer = tokenizer.without_specials
    with _stream(file) as stream:
        if cutter:
            for line in stream.lines():
                found = tokenizer.encode(line, template=template, cutter=cutter)
                text = " ".join(found.tokens if as_tokens else map(str, found.ids))
                output.write_data(json.dumps(vars(found), ensure_ascii=False) if as_json else text)
        elif as_json:
            sys.stdout.buffer.writelines(encode_to_json(tokenizer, stream, template, sampler))
        else:
            sys.stdout.buffer.writelines(
                encode_to_text(tokenizer, stream, as_tokens, template, sampler)
            )


@click.command()
@project_argument
@tokenizer_argument
@click.option("--corpus", "corpus_name", required=True, metavar="NAME", help="The corpus to cut.")
@click.option("--out", required=True, type=PATH, help="The file to write.")
@click.option(
    "--style",
    default="joiners",
    show_default=True,
    type=click.Choice(list(STYLES)),
    help="The text with @@ at its cuts, the tokens, or their ids.",
)
@_dropout_option
@_alpha_option
@_seed_option
@json_option
def segment(
    path: Path,
    name: str,
    corpus_name: str,
    out: Path,
    style: str,
    dropout: float | None,
    alpha: float | None,
    seed: int,
    as_json: bool,
) -> None:
    """Write a corpus as segmented text.

    JSON: `files` and `lines`.
    """
    from workbench.tokenizer import Randomness

    tokenizer = (project := open_project(path)).tokenizer(name)
    randomness, corpus = Randomness(dropout, alpha), project.corpora[corpus_name]
    sampler = randomness.sampler(tokenizer.model, seed) if randomness != Randomness() else None
    with output.progress_bar():
        lines = project.segment(tokenizer, corpus, style, sampler, out)
    result = {"files": [str(out)], "lines": lines}
    output.print_result(as_json, result, f"Wrote {counted(lines, 'line')} to {out}.")


@click.command()
@project_argument
@tokenizer_argument
@_file_argument
@click.option("--stream", "streamed", is_flag=True, help="Show what each id adds to the text.")
@json_option
def decode(path: Path, name: str, file: Path | None, streamed: bool, as_json: bool) -> None:
    """Decode lines of ids, separated by spaces, back to text.

    JSON: on each line `text`, and `parts` with `--stream`.
    """
    tokenizer = open_project(path).tokenizer(name)
    with _stream(file) as stream:
        for number, line in enumerate(stream.lines(), 1):
            try:
                parts = list(tokenizer.decode_stream(map(_as_id, line.split())))
            except WorkbenchError as error:
                raise WorkbenchError(f"{stream.name}, line {number:,}: {error}") from None
            text = "".join(parts)
            result = {"text": text, "parts": parts} if streamed else {"text": text}
            if as_json:
                output.print_json(result)
            else:
                output.write_data("|".join(parts) if streamed else text)


def _as_id(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise WorkbenchError(f"“{text[:40]}” is not an id. Give numbers between spaces.") from None


@click.command()
@project_argument
@tokenizer_argument
@click.argument("word")
@click.option(
    "--best",
    default=10,
    show_default=True,
    type=click.IntRange(1, 10_000),
    help="Alternatives to list.",
)
@_alpha_option
@_dropout_option
@click.option(
    "--samples", default=0, type=click.IntRange(0, 100_000), help="Segmentations to draw."
)
@_seed_option
@_threshold_option
@specials_option
@json_option
def inspect(
    path: Path,
    name: str,
    word: str,
    best: int,
    alpha: float | None,
    dropout: float | None,
    samples: int,
    seed: int,
    threshold: tuple[int, str] | None,
    specials: bool,
    as_json: bool,
) -> None:
    """Explain how a word or a sentence is cut, and how else it could be.

    JSON: `ids`, `tokens`, `offsets`, `alternatives` (`tokens`, `ids`, `probability`, `score`),
    `unexplored`, `samples` and `gold` (`gold`, `word`, `morphemes`, `boundaries`). BPE adds
    `trees`, Unigram `cut_probabilities` (`offset`, `probability`), and WordPiece `attempts` (for
    each word, a list of `token` and `found`).
    """
    from workbench.analysis.inspection import inspect_text
    from workbench.tokenizer import Randomness

    project, randomness = open_project(path), Randomness(dropout, alpha)
    tokenizer, sampled = project.tokenizer(name), bool(samples) or randomness != Randomness()
    cutter = _thresholded(project, tokenizer, threshold, sampled) if threshold else None
    if not specials:
        tokenizer = tokenizer.without_specials
    (found,) = project.gold_sets.look_up([word.strip()]).values()
    gold = [(each.name, row) for each, row in found]
    result = inspect_text(tokenizer, word, randomness, best, samples, seed, cutter, gold)
    output.show(result, as_json)


COMMANDS = [encode, segment, decode, inspect]
