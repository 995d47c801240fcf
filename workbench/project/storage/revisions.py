"""Telling a project from whatever comes to lie at its path, even from a copy of itself.

Every change draws a random revision and puts it in front of a list in the file. So the file shows
whether it descends from a state that was seen, and a log shows which state it continues.
"""

import re
import secrets

from sqlite_utils import Database

KEY = "revisions"  # in the table of preferences
NONE = "0" * 16  # of a file that an earlier release wrote
_KEPT = 200
_LABEL = "workbench-revisions"
# In the raw pages of a log: the inode of the file, the new revision, and the one before it.
MARK = re.compile(rb"%b ([0-9a-f]{32}) ([0-9a-f]{16}) ([0-9a-f]{16})" % _LABEL.encode())
_WHOLE = re.compile(rf'"{_LABEL} [0-9a-f]{{32}}((?: [0-9a-f]{{16}}){{{_KEPT}}})"')

Revisions = tuple[str, ...]  # the newest first; the last is the project's very first


def read(db: Database) -> Revisions:
    row = db.execute("select value from preferences where key = ?", [KEY]).fetchone()
    found = _WHOLE.fullmatch(str(row[0])) if row else None
    return tuple(found[1].split()) if found else (NONE,) * _KEPT


def advance(db: Database, inode: int) -> Revisions:
    old = read(db)
    newest = f"{(int(old[0][:8], 16) + 1) % 2**32:08x}{secrets.token_hex(4)}"
    new = (newest, *old[:-2], newest if old[-1] == NONE else old[-1])
    # Always of one length, so that it is overwritten in place and no older mark stays in its page.
    value = f'"{_LABEL} {inode:032x} {" ".join(new)}"'
    query = "insert into preferences values (?1, ?2) on conflict (key) do update set value = ?2"
    db.execute(query, [KEY, value])
    return new


def descends(found: Revisions, seen: Revisions) -> bool:
    if not seen or seen[0] in found:
        return True
    return found[-1] == seen[-1] and seen[0] < found[-2]  # too long ago to be listed
