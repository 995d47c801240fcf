"""A model's config.json and generation_config.json, with the ids of an edited tokenizer."""

import re
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.formats.common.reading import quoted, read_json
from workbench.formats.interface import json_bytes
from workbench.formats.model_folder.writer import MODEL
from workbench.formats.weights.folder import GENERATION, ModelWeights
from workbench.formats.weights.rows import NO_ROW, RowPlan

_IDS = re.compile(r".*(_token_ids?|_token_index|suppress_tokens|(lang|task)_to_id)")
_SEQUENCES = ("bad_words_ids", "force_words_ids")


def model_settings(weights: ModelWeights, plan: RowPlan) -> dict[str, bytes]:
    documents = {MODEL: weights.config}
    if (weights.folder / GENERATION).is_file():
        documents[GENERATION] = read_json(weights.folder / GENERATION)
        _check_times(documents[GENERATION]["no_timestamps_token_id"].of(int, -1), plan)
    rewriter = _Rewriter(plan, weights.rows)
    return {name: json_bytes(rewriter.section(each.of(dict))) for name, each in documents.items()}


def _check_times(last_word: int, plan: RowPlan) -> None:
    if 0 <= last_word < len(plan.new_ids) and max(plan.added, default=0) > plan.new_ids[last_word]:
        raise WorkbenchError(
            "This model takes every id after its special tokens for a timestamp, so new entries "
            "cannot follow them. Extend it again, and reuse the ids of unused entries."
        )


class _Rewriter:
    def __init__(self, plan: RowPlan, rows: int) -> None:
        self._plan, self._rows = plan, rows

    def section(self, settings: dict[str, Any]) -> dict[str, Any]:
        return {key: self._value(key, value) for key, value in settings.items()}

    def _value(self, key: str, value: Any) -> Any:
        if key.endswith("vocab_size") and value == self._rows:
            return self._plan.rows(self._rows)
        if _IDS.fullmatch(key):
            return self._ids(key, value)
        if isinstance(value, dict):
            return self.section(value)
        if not (isinstance(value, list) and all(isinstance(each, list) for each in value)):
            return value
        if key == "forced_decoder_ids":  # each is a position and an id
            return [[*pair[:1], *(self._ids(key, k) for k in pair[1:])] for pair in value]
        if key in _SEQUENCES:
            return [self._ids(key, ids) for ids in value if not any(map(self._gone, ids))] or None
        return value

    def _known(self, value: Any) -> bool:
        return type(value) is int and 0 <= value < len(self._plan.new_ids)

    def _gone(self, value: Any) -> bool:
        return self._known(value) and bool(self._plan.new_ids[value] == NO_ROW)

    def _ids(self, key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [self._ids(key, each) for each in value if not self._gone(each)]
        if isinstance(value, dict):
            return {name: self._ids(key, k) for name, k in value.items() if not self._gone(k)}
        if self._gone(value):
            token = quoted(self._plan.old.vocabulary.tokens[value])
            raise WorkbenchError(f"The model's {key} is {token}, which was removed. Keep it.")
        return self._plan.new_ids.item(value) if self._known(value) else value
