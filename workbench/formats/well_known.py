"""The models that the window offers to download. Any other can be named."""

from typing import NamedTuple


class KnownModel(NamedTuple):
    label: str
    repository: str
    about: str


WELL_KNOWN = (
    KnownModel("GPT-2", "openai-community/gpt2", "Writes English"),
    KnownModel("SmolLM2", "HuggingFaceTB/SmolLM2-135M-Instruct", "Chats in English; small"),
    KnownModel("Qwen 2.5", "Qwen/Qwen2.5-0.5B-Instruct", "Chats in about 30 languages"),
    KnownModel("Llama 3", "meta-llama/Llama-3.2-1B-Instruct", "Chats; needs an account"),
    KnownModel("Gemma 3", "google/gemma-3-1b-it", "Chats; needs an account"),
    KnownModel("BERT", "google-bert/bert-base-uncased", "Analyses English"),
    KnownModel("mBERT", "google-bert/bert-base-multilingual-cased", "Analyses 104 languages"),
    KnownModel("XLM-R", "FacebookAI/xlm-roberta-base", "Analyses 100 languages"),
    KnownModel("Flan-T5", "google/flan-t5-small", "Follows English instructions"),
    KnownModel("Whisper", "openai/whisper-tiny", "Transcribes 99 languages"),
)
