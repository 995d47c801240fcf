"""What the tokenizer classes of transformers assume where a folder is silent."""

from dataclasses import dataclass

GENERIC = "PreTrainedTokenizerFast"
_BERT = "unk=[UNK] sep=[SEP] pad=[PAD] cls=[CLS] mask=[MASK]"
_DEBERTA = f"{_BERT} bos=[CLS] eos=[SEP]"
_ALBERT = f"{_DEBERTA} unk=<unk> pad=<pad>"
_LLAMA = "bos=<s> eos=</s> unk=<unk>"
_XGLM = f"{_LLAMA} sep=</s> cls=<s> pad=<pad>"
_ROBERTA = f"{_XGLM} mask=<mask>"
_XLNET = f"{_ROBERTA} sep=<sep> cls=<cls>"
_GPT2 = "unk=<|endoftext|> bos=<|endoftext|> eos=<|endoftext|>"
_QWEN = "unk=<|endoftext|> eos=<|endoftext|> pad=<|endoftext|>"
_T5 = "eos=</s> unk=<unk> pad=<pad>"
_COHERE = (
    "unk=<UNK> bos=<BOS_TOKEN> eos=<|END_OF_TURN_TOKEN|> pad=<PAD> cls=<CLS> sep=<SEP> "
    "mask=<MASK_TOKEN>"
)


@dataclass(frozen=True)
class Defaults:
    model_types: str  # of config.json, which stand for the class where none is named
    tokens: str
    type_ids: bool = False  # among the model's inputs
    pads_left: bool = False
    split: str = ""  # of a vocab.json
    composes: bool = False  # it normalizes to NFC first

    @property
    def roles(self) -> dict[str, str]:
        pairs = (pair.split("=") for pair in self.tokens.split())
        return {f"{role}_token": token for role, token in pairs}


# By the class's name, less "Tokenizer" and "Fast".
CLASSES = {
    "PreTrained": Defaults("modernbert", ""),
    "TokenizersBackend": Defaults("", ""),
    "Albert": Defaults("albert", _ALBERT),
    "Bart": Defaults("", _ROBERTA, split="gpt2"),
    "Barthez": Defaults("barthez", _ROBERTA),
    "Bert": Defaults(
        "bert convbert distilbert electra ernie layoutlm megatron-bert nomic_bert squeezebert",
        _BERT,
        type_ids=True,
    ),
    "BigBird": Defaults("big_bird", f"{_BERT} {_LLAMA} pad=<pad>"),
    "Camembert": Defaults("camembert", _ROBERTA),
    "Cohere": Defaults("cohere cohere2", _COHERE, pads_left=True),
    "Deberta": Defaults("deberta", _DEBERTA, type_ids=True, split="gpt2"),
    "DebertaV2": Defaults("deberta-v2", _DEBERTA, type_ids=True),
    "DistilBert": Defaults("", _BERT),
    "Electra": Defaults("", _BERT, type_ids=True),
    "FNet": Defaults("fnet", _ALBERT, type_ids=True),
    "Gemma": Defaults(
        "gemma gemma2 gemma3 gemma3_text gemma3n",
        "unk=<unk> bos=<bos> eos=<eos> pad=<pad> mask=<mask>",
        pads_left=True,
    ),
    "GPT2": Defaults("gpt2 gpt_neo gptj opt", _GPT2, split="gpt2"),
    "GPTNeoX": Defaults("gpt_neox mamba mpt olmo", f"{_GPT2} pad=<|padding|>"),
    "Llama": Defaults("", _LLAMA, pads_left=True),
    "MBart": Defaults("mbart", _ROBERTA),
    "MobileBert": Defaults("mobilebert", _BERT, type_ids=True),
    "MPNet": Defaults("mpnet", f"{_ROBERTA} unk=[UNK]"),
    "Nllb": Defaults("nllb nllb-moe", _ROBERTA),
    "Qwen2": Defaults("qwen2 qwen2_moe qwen3 qwen3_moe", _QWEN, split="qwen", composes=True),
    "RemBert": Defaults("rembert", _ALBERT),
    "Roberta": Defaults("bart longformer roberta", _ROBERTA, split="gpt2"),
    "T5": Defaults("mt5 switch_transformers t5", _T5),
    "Whisper": Defaults("whisper", _GPT2, split="gpt2"),
    "XGLM": Defaults("xglm", _XGLM),
    "XLMRoberta": Defaults("xlm-roberta xmod", _ROBERTA),
    "XLNet": Defaults("xlnet", _XLNET, pads_left=True),
}


def family_of(class_name: str, model_type: str) -> str:
    """A key of `CLASSES` if the class is known."""
    if class_name:
        return class_name.removesuffix("Fast").removesuffix("Tokenizer")
    types = ((name, each.model_types.split()) for name, each in CLASSES.items())
    return next((name for name, listed in types if model_type in listed), "")
