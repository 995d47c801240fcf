"""Real corpora and published tokenizers, which are not part of the repository.

A test that needs a missing one is skipped, or fails if `WORKBENCH_REQUIRE_DATA=1`.
"""

import gzip
import os
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
GPT2, XLM_R = "openai-community/gpt2", "FacebookAI/xlm-roberta-base"
ROBERTA, T5 = "FacebookAI/roberta-base", "google-t5/t5-small"
BERT, MBERT = "google-bert/bert-base-uncased", "google-bert/bert-base-multilingual-cased"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FLAN_T5, WHISPER = "google/flan-t5-small", "openai/whisper-tiny"
MODERN_BERT = "answerdotai/ModernBERT-base"


def missing(reason):
    if os.environ.get("WORKBENCH_REQUIRE_DATA") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def data_path(*parts):
    path = DATA.joinpath(*parts)
    if not path.exists():
        missing(f"The test data ../shared/data/{'/'.join(parts)} is missing.")
    return path


def corpus_path(language):
    return data_path("corpora", f"{language}.txt.gz")


def corpus_lines(language):
    return gzip.decompress(corpus_path(language).read_bytes()).decode().split("\n")[:-1]


def parallel_lines():
    """The lines of all ten languages."""
    files = sorted(data_path("parallel").glob("newstest*.txt"))
    return [line for file in files for line in file.read_bytes().decode().split("\r\n")[:-1]]


def compared_lines():
    """For the long comparisons: every fifth line, or with `WORKBENCH_ALL_LINES=1` all."""
    return parallel_lines()[:: 1 if os.environ.get("WORKBENCH_ALL_LINES") == "1" else 5]


def published(repository, name="tokenizer.json"):
    """The path of one of a model's files."""
    path, reason = _download(repository, name)
    if path is None:
        missing(f"{name} of {repository} is not available: {reason}")
    return path


@cache
def _download(repository, name):
    reason = None
    for cached in (True, False):
        try:
            from huggingface_hub import hf_hub_download

            return Path(hf_hub_download(repository, name, local_files_only=cached)), ""
        except Exception as error:  # each HTTP library has its own
            reason = type(error).__name__
    return None, reason
