"""Commands that apply a tokenizer to text."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbench.base.errors import WorkbenchError
from workbench.base.wording import percent
from workbench.cli import output
from workbench.cli.output import PATH, json_option, open_run, project_argument, tokenizer_argument
from workbench.cli.vocabulary import tree_json, tree_text

if TYPE_CHECKING:
    from workbench.text.decoding import TextStream

_file_argument = click.argument("file", required=False, type=PATH)
_dropout_option = click.option("--dropout", type=float, metavar="X", help="BPE-dropout's p.")
_alpha_option = click.option("--alpha", type=float, metavar="X", help="Unigram's smoothing α.")
_seed_option = click.option("--seed", default=0, show_default=True, help="Seeds the sampling.")
_specials_option = click.option(
    "--specials/--no-specials", default=True, help="Whether special-token text is recognised."
)


@contextmanager
def _stream(file: Path | None) -> Iterator["TextStream"]:
    from workbench.text.decoding import TextStream, open_file

    if file is None or str(file) == "-":
        source: Any = sys.stdin.buffer
        peekable = source if hasattr(source, "peek") else io.BufferedReader(source)
        yield TextStream(peekable, "The input", allow_nul=True)
    else:
        with open_file(file) as opened:
            yield TextStream(opened, str(file), allow_nul=True)


@click.command()
@project_argument
@tokenizer_argument
@_file_argument
@click.option("--template", is_flag=True, help="Put the start and end tokens around each line.")
@click.option("--tokens", "as_tokens", is_flag=True, help="Print tokens instead of ids.")
@_dropout_option
@_alpha_option
@_seed_option
@_specials_option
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
    specials: bool,
    as_json: bool,
) -> None:
    """Encode each line of a file, or of standard input."""
    from workbench.actions.encoding import encode_ids
    from workbench.tokenizer.alternatives import Randomness

    tokenizer = open_run(path, name).tokenizer
    sampled = dropout is not None or alpha is not None
    cutter = Randomness(dropout, alpha).sampler(tokenizer.model, seed) if sampled else None
    start, end = tokenizer.template_ids if template else ([], [])
    if template and not (start or end):
        output.print_notes([f"“{name}” has no start or end token, so --template adds nothing."])

    def write(ids: list[int]) -> None:
        output.write_line(" ".join(tokenizer.spell(ids) if as_tokens else map(str, ids)))

    with _stream(file) as stream:
        if not (as_json or sampled) and specials:
            for ids in encode_ids(tokenizer, stream):
                write(start + ids + end)
            return
        for line in stream.lines():
            encoding = tokenizer.encode(line, template=template, specials=specials, cutter=cutter)
            if as_json:
                output.print_json(vars(encoding))
            else:
                write(encoding.ids)


@click.command()
@project_argument
@tokenizer_argument
@_file_argument
@json_option
def decode(path: Path, name: str, file: Path | None, as_json: bool) -> None:
    """Decode lines of ids, separated by spaces, back to text."""
    tokenizer = open_run(path, name).tokenizer
    with _stream(file) as stream:
        for number, line in enumerate(stream.lines(), 1):
            try:
                text = tokenizer.decode(map(_as_id, line.split()))
            except WorkbenchError as error:
                raise WorkbenchError(f"{stream.name}, line {number:,}: {error}") from None
            output.print_result(as_json, {"text": text}, text)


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
    "--best", default=10, show_default=True, type=click.IntRange(1), help="Alternatives to list."
)
@_alpha_option
@_dropout_option
@click.option("--samples", default=0, type=click.IntRange(0), help="Segmentations to draw.")
@_seed_option
@_specials_option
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
    specials: bool,
    as_json: bool,
) -> None:
    """Explain how a word or a sentence is cut, and how else it could be."""
    from workbench.studies.inspection import explain, sample_cuts
    from workbench.text.display import plain_text
    from workbench.tokenizer.alternatives import Randomness, alternatives

    tokenizer, randomness = open_run(path, name).tokenizer, Randomness(dropout, alpha)
    words, encoding = (
        tokenizer.words(word, specials=specials),
        tokenizer.encode(word, specials=specials),
    )
    others = alternatives(tokenizer, words, best, randomness)
    drawn = [
        [t.id for t in cut] for cut in sample_cuts(tokenizer, words, randomness, samples, seed)
    ]
    why = explain(tokenizer, words, randomness)
    ranked = [([token.id for token in other.tokens], other) for other in others.likeliest]
    if as_json:
        listed = [
            {
                "tokens": tokenizer.spell(ids),
                "ids": ids,
                "probability": o.probability,
                "score": o.score,
            }
            for ids, o in ranked
        ]
        cuts = [{"offset": at, "probability": p} for at, p in why.cut_probabilities.items()]
        result = vars(encoding) | {"alternatives": listed, "unexplored": others.unexplored}
        result |= {"samples": list(map(tokenizer.spell, drawn)), "cut_probabilities": cuts}
        output.print_json(result | {"trees": [tree_json(tokenizer, tree) for tree in why.trees]})
        return

    def shown(ids: list[int]) -> str:
        return " ".join(plain_text(tokenizer.surface(token_id)) for token_id in ids)

    output.write_line(f"tokens  {shown(encoding.ids)}\nids     {' '.join(map(str, encoding.ids))}")
    if why.trees:
        output.write_line("merges  " + " ".join(tree_text(tokenizer, tree) for tree in why.trees))
    if len(ranked) > 1 or others.unexplored:
        output.write_line("")
        output.print_table(
            ["probability", "tokens"], [(o.probability, shown(k)) for k, o in ranked]
        )
    if others.unexplored:
        output.print_notes(
            [f"{percent(others.unexplored)} of the probability was left unexplored."]
        )
    if drawn:
        output.write_line("\nsamples\n" + "\n".join(map(shown, drawn)))


COMMANDS = [encode, decode, inspect]
