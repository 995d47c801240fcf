"""Whether a file lies on another computer."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

_REMOTE = re.compile(
    r"nfs.*|cifs|smb.*|afs|afpfs|webdav|davfs|9p|drvfs|virtiofs|vboxsf|prl_fs|ceph|glusterfs|lustre"
    r"|gpfs|beegfs|gfs2|ocfs2|(mac|osx)fuse|fuse(\.(?!.*(overlay|crypt|cryfs|encfs)).*)?"
)


@lru_cache(64)
def is_share(folder: Path) -> bool:
    real = Path(os.path.realpath(folder))
    if os.name == "nt":  # a mapped drive resolves to its share
        return real.drive.startswith("\\\\")
    above = [mount for mount in _mounts() if real.is_relative_to(mount[0])]
    _, kind = max(reversed(above), key=lambda mount: len(mount[0]), default=("", ""))
    return bool(_REMOTE.fullmatch(kind))


def _mounts() -> list[tuple[str, str]]:
    """Each folder with its kind of file system. A later one covers an earlier."""
    with suppress(OSError):
        if sys.platform == "linux":
            rows = map(bytes.split, Path("/proc/self/mounts").read_bytes().splitlines())
            return [(os.fsdecode(_unescaped(row[1])), row[2].decode()) for row in rows]
        listed = subprocess.run(["/sbin/mount"], capture_output=True).stdout
        return re.findall(r" on (/.*) \((\w+)", os.fsdecode(listed))
    return []


def _unescaped(field: bytes) -> bytes:
    return re.sub(rb"\\([0-3][0-7]{2})", lambda code: bytes([int(code[1], 8)]), field)
