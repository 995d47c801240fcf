"""The `normalizer` of a tokenizer.json."""

from collections.abc import Sequence
from itertools import product

from workbench.core.errors import WorkbenchError
from workbench.formats.common.reading import JsonNode, quoted
from workbench.formats.interface import Json
from workbench.formats.tokenizer_json.parts import flattened, for_oniguruma, read_pattern, replacing
from workbench.tokenizer import normalizers as steps
from workbench.tokenizer.charsmap import CharsMap
from workbench.tokenizer.normalizers import Normalizer

BERT_FLAGS = ("clean_text", "handle_chinese_chars", "strip_accents", "lowercase")
_WHITE = r"\s"
_ALL_MARKS = steps.ReplacePattern(r"\p{M}", "")
_FINAL_SIGMA = steps.ReplacePattern(steps.FinalSigma.expression, "ς")
_TIDYING = [steps.Strip(True, True), steps.ReplacePattern(r"\s+", " ")]


def bert_steps(cleans: bool, ideographs: bool, strips: bool, lowers: bool) -> list[Normalizer]:
    return [
        *([steps.BertClean(cleans, ideographs)] if cleans or ideographs else []),
        *([steps.UnicodeForm("NFD"), steps.StripMarks("Mn")] if strips else []),
        *([steps.Lowercase()] if lowers else []),
    ]


def bert_flags(normalizers: Sequence[Normalizer]) -> dict[str, bool] | None:
    """Those of the BertNormalizer that is exactly these steps."""
    for flags in product((False, True), repeat=len(BERT_FLAGS)):
        if bert_steps(*flags) == list(normalizers):
            return dict(zip(BERT_FLAGS, flags, strict=True))
    return None


def read_normalizers(node: JsonNode) -> list[Normalizer]:
    found: list[Normalizer] = []
    for kind, part in flattened(node, "normalizers"):
        found += _read(kind, part)
        # These have kernels, and the patterns that spell them have none.
        if found[-2:] == _TIDYING:
            found[-2:] = [steps.TidySpaces()]
        elif found[-1:] == [_ALL_MARKS]:
            found[-1] = steps.StripMarks()
        elif found[-1:] == [_FINAL_SIGMA]:
            found[-1] = steps.FinalSigma()
    return found


def _read(kind: str, node: JsonNode) -> list[Normalizer]:
    match kind:
        case "NFC" | "NFD" | "NFKC" | "NFKD":
            return [steps.UnicodeForm(kind)]
        case "Lowercase":
            return [steps.Lowercase()]
        case "StripAccents":
            return [steps.StripMarks()]
        case "Nmt":
            return [steps.NmtClean()]
        case "BertNormalizer":
            lowers = node["lowercase"].of(bool)
            cleaning = node["clean_text"].of(bool), node["handle_chinese_chars"].of(bool)
            return bert_steps(*cleaning, node["strip_accents"].of(bool, lowers), lowers)
        case "Prepend":
            return [steps.Prepend(prefix)] if (prefix := node["prepend"].of(str)) else []
        case "Strip":
            return [steps.Strip(node["strip_left"].of(bool), node["strip_right"].of(bool))]
        case "Replace":
            old, new = node["pattern"]["String"].of(str, ""), node["content"].of(str)
            expression, syntax = read_pattern(node["pattern"])
            return [
                steps.Replace(old, new) if old else steps.ReplacePattern(expression, new, syntax)
            ]
        case "Precompiled":
            return _read_charsmap(node["precompiled_charsmap"])
    raise node.unsupported(f"the normalizer {quoted(kind)}")


def _read_charsmap(node: JsonNode) -> list[Normalizer]:
    step = CharsMap(node.of(str, ""), "hugging-face")
    try:
        return [step] if step.blob and step.rules else []
    except WorkbenchError as error:
        raise node.error(str(error)) from None


def write_normalizers(normalizers: Sequence[Normalizer]) -> list[Json]:
    parts, rest = list[Json](), list(normalizers)
    while rest:
        # The longest stretch that BertNormalizer does, if nothing else can do it.
        size = next((n for n in (4, 3, 2, 1) if bert_flags(rest[:n])), 0)
        if any(isinstance(s, steps.BertClean) or s == steps.StripMarks("Mn") for s in rest[:size]):
            parts.append({"type": "BertNormalizer", **(bert_flags(rest[:size]) or {})})
            del rest[:size]
        else:
            parts += _write(rest.pop(0))
    return parts


def _write(step: Normalizer) -> list[Json]:
    match step:
        case steps.UnicodeForm(form):
            return [{"type": form}]
        case steps.Lowercase():
            return [{"type": "Lowercase"}]
        case steps.FinalSigma():
            return _write(_FINAL_SIGMA)
        case steps.NmtClean():
            return [{"type": "Nmt"}]
        case steps.StripMarks():
            # Hugging Face's own StripAccents knows only the marks of Unicode 9.
            return _write(_ALL_MARKS)
        case steps.Replace(old, new):
            return [replacing(old, new)]
        case steps.ReplacePattern(expression, new, syntax):
            return [replacing(for_oniguruma(expression, syntax), new, "Regex")]
        case steps.Strip(left, right, stripped) if stripped == _WHITE:
            return [{"type": "Strip", "strip_left": left, "strip_right": right}]
        case steps.Strip(left, right, stripped):
            sides = [rf"\A[{stripped}]+"] if left else []
            if right:
                sides.append(rf"[{stripped}]+\z")
            return [replacing("|".join(sides), "", "Regex")]
        case steps.TidySpaces(white):
            return [*_write(steps.Strip(True, True, white)), replacing(f"{white}+", " ", "Regex")]
        case steps.Prepend(prefix):
            return [{"type": "Prepend", "prepend": prefix}]
        case CharsMap(blob):
            return [{"type": "Precompiled", "precompiled_charsmap": blob}]
    raise TypeError(step)
