"""The published ranks files, with what their makers' code adds to them."""

from dataclasses import dataclass

_END = "<|endoftext|>"
_WHISPER_LANGUAGES = (
    "en zh de es ru ko fr ja pt tr pl ca nl ar sv it id hi fi vi he uk el ms cs ro da hu ta no th "
    "ur hr bg lt la mi ml cy sk te fa lv bn sr az sl kn et mk br eu is hy ne mn bs kk sq sw gl mr "
    "pa si km sn yo so af oc ka be tg sd gu am yi lo uz fo ht ps tk nn mt sa lb my bo tl mg as tt "
    "haw ln ha ba jw su"
)


@dataclass(frozen=True)
class Maker:
    name: str
    split: str
    specials: dict[str, int]
    composes: bool = False  # it normalizes to NFC first
    note: str = ""


def _from(first: int, *parts: str) -> dict[str, int]:
    """Each part holds names with spaces between them."""
    return {f"<|{name}|>": k for k, name in enumerate(" ".join(parts).split(), first)}


def _reserved(prefix: str, start: int, stop: int) -> str:
    return " ".join(f"{prefix}reserved_special_token_{number}" for number in range(start, stop))


_LLAMA_3 = _from(
    128_000,
    "begin_of_text end_of_text",
    _reserved("", 0, 2),
    "finetune_right_pad_id step_id start_header_id end_header_id eom_id eot_id python_tag image",
    _reserved("", 2, 246),
)
_LLAMA_4 = _from(
    200_000,
    "begin_of_text end_of_text fim_prefix fim_middle fim_suffix",
    "header_start header_end eom eot step",
    _reserved("text_post_train_", 0, 6),
    "python_start python_end finetune_right_pad",
    _reserved("text_post_train_", 8, 69),
    "image_start image_end",
    _reserved("vision_", 0, 2),
    "tile_x_separator tile_y_separator",
    _reserved("vision_", 2, 6),
    "image vision_reserved_special_token_6 patch",
    _reserved("vision_", 7, 1048),
    _reserved("reasoning_", 0, 8),
    "reasoning_thinking_start reasoning_thinking_end",
    _reserved("", 0, 904),
)
_QWEN = _from(151_643, "endoftext im_start im_end", *(f"extra_{k}" for k in range(205)))
_WHISPER = _from(
    50_257,
    "endoftext startoftranscript",
    _WHISPER_LANGUAGES,
    "translate transcribe startoflm startofprev nospeech notimestamps",
    *(f"{k * 0.02:.2f}" for k in range(1501)),
)
_CL100K = _from(100_257, "endoftext fim_prefix fim_middle fim_suffix") | _from(
    100_276, "endofprompt"
)
_LARGE_V3 = (
    "The models large-v3 and turbo have one more language, which moves the later special tokens. "
    "For those, import the model's folder."
)

# By the SHA-256 of the ranks, written as the makers write them.
MAKERS = {
    "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930": Maker(
        "GPT-2 (r50k)", "gpt2", {_END: 50_256}
    ),
    "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069": Maker(
        "Codex (p50k)", "gpt2", {_END: 50_256}
    ),
    "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7": Maker(
        "GPT-4 (cl100k)", "cl100k", _CL100K
    ),
    "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d": Maker(
        "GPT-4o (o200k)", "o200k", {_END: 199_999, "<|endofprompt|>": 200_018}
    ),
    "82e9d31979e92ab929cd544440f129d9ecd797b69e327f80f17e1c50d5551b55": Maker(
        "Llama 3", "cl100k", _LLAMA_3
    ),
    "d0bdbaf59b0762c8c807617e2d8ea51420eb1b1de266df2495be755c8e0ed6ed": Maker(
        "Llama 4", "o200k", _LLAMA_4
    ),
    "b2b1b8dfb5cc5f024bafc373121c6aba3f66f9a5a0269e243470a1de16a33186": Maker(
        "Qwen", "qwen", _QWEN, composes=True
    ),
    "b34b360dbb493e781e479794586d661700670d65564001f23024971d1f2fa126": Maker(
        "Whisper", "gpt2", _WHISPER, note=_LARGE_V3
    ),
}
