"""A stand-in for the Hugging Face hub on this computer, and a watch on every connection."""

import hashlib
import json
import re
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

# It keeps the address that it finds on import, and other tests need the real one.
import huggingface_hub.constants  # noqa: F401

TOKEN = "hf_for_tests"
_PLACE = re.compile(r"/(api/models/)?([^/?]+/[^/?]+)(?:/re(?:solve|vision)/(\w+)/?([^?]*))?.*")


def revision_of(files):
    return hashlib.sha1(b"".join(files.values())).hexdigest()


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        hub, (listing, name, revision, file) = self.server, _PLACE.fullmatch(self.path).groups()
        if hub.status:
            return self._answer(hub.status)
        if name not in hub.models:
            return self._answer(401, headers={"X-Error-Code": "RepoNotFound"})
        files = hub.models[name]
        if revision not in (None, revision_of(files)):
            return self._answer(404, headers={"X-Error-Code": "RevisionNotFound"})
        if listing:
            siblings = [{"rfilename": each, "size": len(files[each])} for each in files]
            found = {"id": name, "sha": revision_of(files), "siblings": siblings}
            return self._answer(200, json.dumps(found).encode())
        if name in hub.gated and self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self._answer(401, headers={"X-Error-Code": "GatedRepo"})
        if self.command == "GET":
            hub.sent.append(file)
            if file == hub.stalls_at:
                hub.stalled.set()
                hub.going_on.wait(60)
        tag = hashlib.sha256(files[file]).hexdigest()
        return self._answer(200, files[file], {"X-Repo-Commit": revision, "ETag": tag})

    do_HEAD = do_GET

    def _answer(self, status, body=b"", headers=None):
        with suppress(ConnectionError):  # the download was stopped
            self.send_response(status)
            for key, value in {"Content-Length": len(body), **(headers or {})}.items():
                self.send_header(key, str(value))
            self.end_headers()
            self.wfile.write(body if self.command == "GET" else b"")


class Hub(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.models, self.gated, self.sent, self.status = {}, set(), [], None
        self.stalls_at, self.stalled, self.going_on = None, threading.Event(), threading.Event()

    def publish(self, name, folder):
        self.models[name] = {path.name: path.read_bytes() for path in sorted(folder.iterdir())}
        return revision_of(self.models[name])

    def finish_downloads(self):
        self.going_on.set()
        for thread in threading.enumerate():
            if thread.name == "download":
                thread.join()


@contextmanager
def serving(monkeypatch, folder):
    with Hub() as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("HF_HUB_CACHE", str(folder / "hub"))
        monkeypatch.setenv("HF_TOKEN", "hf_of_nobody")  # so that a developer's own is not sent
        thread = threading.Thread(target=hub.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield hub
        finally:
            hub.finish_downloads()
            hub.shutdown()
            thread.join()


_watches = []


def _heard(event, arguments):
    if _watches and event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        allowed, seen = _watches[-1]
        address = arguments[:2] if event == "socket.getaddrinfo" else arguments[1]
        seen.append(address)
        if address != allowed:
            raise PermissionError(f"A connection to {address} was tried.")


sys.addaudithook(_heard)
_FOR_CHILDREN = """
import sys
def heard(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo"):
        open({log!r}, "a").write("a child: " + event + "\\n")
        raise PermissionError(event)
sys.addaudithook(heard)
open({log!r}, "a").close()
"""


@contextmanager
def connections(hub, monkeypatch, folder):
    """Lists those that Python tries, here or in a child process. Only the hub's succeed."""
    folder.mkdir()
    seen, log = [], folder / "children.log"
    (folder / "sitecustomize.py").write_text(_FOR_CHILDREN.format(log=str(log)))
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=";" if sys.platform == "win32" else ":")
    _watches.append((hub.server_address, seen))
    try:
        yield seen
    finally:
        _watches.pop()
    seen += log.read_text().splitlines() if log.exists() else []
