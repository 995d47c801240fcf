"""Fetching a model's files from the Hugging Face hub. No other module uses the network.

The files go into the hub's usual cache, where other programs find them too.
"""

import errno
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from workbench.core.errors import Cancelled, WorkbenchError
from workbench.core.progress import Progress
from workbench.core.wording import file_size
from workbench.formats.common.reading import quoted, read_json
from workbench.formats.hub_cache import hub_folder, snapshot_folder
from workbench.formats.model_folder import writer
from workbench.formats.weights import folder as weights

_CONFIGURATION = (writer.NAME, writer.MODEL, *writer.KEPT_FILES)
_NAME = re.compile(r"(?a)\w[\w.-]*(/\w[\w.-]*)?")
_ADDRESS = re.compile(r"https?://?[^/]+/([^/?#]+(/[^/?#]+)?).*")
_PATIENCE = 20  # seconds, for an answer to begin
_CHUNK_BYTES = 256 << 10  # the library's 10 MB would hold up progress and Stop on a slow line
Fetched = Path | WorkbenchError


class Gated(WorkbenchError):
    """The model's makers decide who may have it."""


def sign_in(token: str) -> None:
    """With an access token, until the program ends. It is stored nowhere."""
    if not re.fullmatch(r"[!-~]+", token):
        raise WorkbenchError("That is no access token. One begins with hf_, and has no spaces.")
    os.environ["HF_TOKEN"] = token


def repository_of(typed: str) -> str:
    """From a model's name, or the address of its page."""
    address = _ADDRESS.fullmatch(typed.strip())
    name = address[1] if address else typed.strip()
    if not _NAME.fullmatch(name) or "--" in name or ".." in name:
        raise WorkbenchError(
            f"{quoted(typed)} is not a model's name, such as openai-community/gpt2."
        )
    return name


def download_tokenizers(names: Sequence[str], progress: Progress) -> list[Fetched]:
    """Side by side. Each gives the model's folder, or why it could not be fetched."""
    return _carry_out([_Download(name, None, _fetch_tokenizer) for name in names], progress)


def download_tokenizer(name: str, progress: Progress) -> Path:
    return _only(download_tokenizers([name], progress))


def download_weights(repository: str, revision: str, progress: Progress) -> Path:
    """With the tokenizer and the configuration of the same revision."""
    return _only(_carry_out([_Download(repository, revision, _fetch_model)], progress))


def _only(fetched: list[Fetched]) -> Path:
    if isinstance(fetched[0], WorkbenchError):
        raise fetched[0]
    return fetched[0]


class _Download(threading.Thread):
    """On a thread that can be left behind, so that Stop never waits for a server."""

    def __init__(
        self, model: str, revision: str | None, fetch: Callable[["_Download"], None]
    ) -> None:
        super().__init__(name="download", daemon=True)
        self.model, self.revision, self._fetch = model, revision, fetch
        self.sizes: dict[str, int] = {}  # of all its files; 0 where the hub does not say
        self.done = self.total = 0
        self.stopped = False
        self.error: Exception | None = None

    @property
    def folder(self) -> Path:
        return snapshot_folder(self.model, self.revision or "")

    def run(self) -> None:
        try:
            self.model = repository_of(self.model)
            with _explained(self.model):
                self._list()
                self._fetch(self)
        except Exception as error:  # the thread that waits raises it
            self.error = error

    def _list(self) -> None:
        from huggingface_hub import HfApi, constants

        # Its other way to transfer files cannot be stopped from here.
        constants.HF_HUB_DISABLE_XET, constants.DOWNLOAD_CHUNK_SIZE = True, _CHUNK_BYTES
        constants.HF_HUB_DISABLE_TELEMETRY = True
        self._hub = HfApi(endpoint=os.environ.get("HF_ENDPOINT"))
        found = self._hub.model_info(
            self.model, revision=self.revision, timeout=_PATIENCE, files_metadata=True
        )
        self.model, self.revision = found.id, found.sha
        self.sizes = {file.rfilename: file.size or 0 for file in found.siblings or ()}

    def get(self, names: Sequence[str]) -> None:
        missing = [name for name in names if not (self.folder / name).is_file()]
        self.total += sum(self.sizes[name] for name in missing)

        for name in missing:
            self.check()
            meter: Any = partial(self._meter, name)
            self._hub.hf_hub_download(
                self.model, name, revision=self.revision, cache_dir=hub_folder(), tqdm_class=meter
            )

    def _meter(self, name: str, total: int | None, **_: Any) -> "nullcontext[_Download]":
        """In the place of the library's progress bar."""
        if not self.sizes[name]:
            self.total += total or 0
        return nullcontext(self)

    def update(self, received: int) -> None:
        self.check()
        self.done += received

    def check(self) -> None:
        if self.stopped:
            raise Cancelled


def _fetch_tokenizer(download: _Download) -> None:
    listed = download.sizes
    if writer.TOKENIZER in listed:
        vocabulary = [writer.TOKENIZER]
    else:
        vocabulary = [n for n in listed if n in writer.VOCABULARIES or n.endswith(".tiktoken")]
    if not vocabulary:
        packed = any(name.endswith(".gguf") for name in listed)
        advice = " Name the model that its GGUF files were made from." if packed else ""
        raise WorkbenchError(f"“{download.model}” has no tokenizer files.{advice}")
    chats = [name for name in listed if name.startswith(f"{writer.MORE_CHATS}/")]
    # The vocabulary comes last, so that a stopped download is not taken for a tokenizer.
    download.get([*(name for name in _CONFIGURATION if name in listed), *chats, *vocabulary])


def _fetch_model(download: _Download) -> None:
    listed = download.sizes
    if weights.WHOLE in listed:
        shards = [weights.WHOLE]
    elif weights.INDEX in listed:
        download.get([weights.INDEX])
        shards = weights.shards_listed(read_json(download.folder / weights.INDEX))
    elif any(map(weights.PICKLES.fullmatch, listed)):
        raise WorkbenchError(f"“{download.model}” {weights.PICKLED}")
    else:
        shards = []
    if not shards or not set(shards) <= listed.keys():
        raise WorkbenchError(f"“{download.model}” has no complete safetensors weights.")
    _fetch_tokenizer(download)
    small = [n for n in listed if n == weights.GENERATION or weights.COMPANIONS.fullmatch(n)]
    download.get([*small, *shards])


def _carry_out(downloads: list[_Download], progress: Progress) -> list[Fetched]:
    progress.update("Downloading")
    for each in downloads:
        each.start()
    try:
        while any(each.is_alive() for each in downloads):
            done, total = sum(d.done for d in downloads), sum(d.total for d in downloads)
            detail = f"{file_size(done)} of {file_size(total)}" if total else "connecting"
            progress.update("Downloading", min(done / total, 1) if total else None, detail)
            time.sleep(0.03)
    finally:
        deadline = time.monotonic() + 1  # for them to remove their unfinished files
        for each in downloads:
            each.stopped = True
        for each in downloads:
            each.join(max(0, deadline - time.monotonic()))
    results: list[Fetched] = []
    for each in downloads:
        if each.error and not isinstance(each.error, WorkbenchError):
            raise each.error
        results.append(each.error if isinstance(each.error, WorkbenchError) else each.folder)
    return results


@contextmanager
def _explained(model: str) -> Iterator[None]:
    from httpx2 import HTTPError
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError:
        raise Gated(
            f"“{model}” is gated: its makers want you to accept their terms first. Do so on its "
            "page at Hugging Face, and then give an access token of your account (--download "
            "takes it from HF_TOKEN)."
        ) from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise WorkbenchError(
            f"Hugging Face has no public model named “{model}”. Check the spelling: a name has "
            "two parts, as in openai-community/gpt2."
        ) from None
    except errors.RevisionNotFoundError:
        raise WorkbenchError(
            f"“{model}” no longer has the revision that was imported. Import it again."
        ) from None
    except (HTTPError, OSError) as error:
        wrapped = isinstance(error, errors.LocalEntryNotFoundError)
        cause = error.__cause__ if wrapped else error
        if isinstance(cause, errors.HfHubHTTPError):
            answer = f"{cause.response.status_code} {cause.response.reason_phrase}"
            reason = f"the server answered “{answer}”. Check the name, or try again later"
        elif isinstance(cause, OSError) and cause.errno in (errno.ENOSPC, errno.EDQUOT):
            reason = f"the disk that holds {hub_folder()} is full"
        elif isinstance(cause, OSError) and cause.filename:
            reason = f"{cause.filename} cannot be written ({cause.strerror})"
        elif isinstance(cause, errors.OfflineModeIsEnabled):
            reason = "HF_HUB_OFFLINE is set on this computer"
        else:
            reason = "Hugging Face cannot be reached. Check your connection and try again"
        raise WorkbenchError(f"“{model}” was not downloaded: {reason}.") from None
