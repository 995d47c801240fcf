"""Work in a forked copy of the test's process, which can be capped or killed.

A fork has the kernels loaded already, where a new interpreter would need seconds.
"""

import os
import pickle
import signal
import sys
import tempfile
import traceback
from typing import Any, NamedTuple

import pytest

if sys.platform != "win32":
    import resource

needs_fork = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork or setrlimit.")
_PATIENCE = 1200  # seconds, against a hang
_NOBODY = 65534


class Ended(NamedTuple):
    value: Any  # None if a signal ended it
    signal: int
    seconds: float  # of CPU
    megabytes: float  # at most, with what the fork began with


def in_child(work):
    """An exception in `work` fails the test."""
    if sys.platform == "win32":
        pytest.skip(needs_fork.kwargs["reason"])
    with tempfile.TemporaryFile() as answer:
        if not (pid := os.fork()):
            try:
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                signal.signal(signal.SIGALRM, signal.SIG_DFL)
                signal.alarm(_PATIENCE)
                try:
                    outcome = work(), ""
                except BaseException:
                    outcome = None, traceback.format_exc()
                sys.setprofile(None)
                cap_files(resource.RLIM_INFINITY)
                pickle.dump(outcome, answer)
                answer.flush()
            finally:
                os._exit(0)
        _, status, usage = os.wait4(pid, 0)
        answer.seek(0)
        value, fault = (None, "") if status else pickle.load(answer)
    assert not fault, fault
    used = usage.ru_utime + usage.ru_stime
    return Ended(value, os.WTERMSIG(status), used, usage.ru_maxrss / 1000)


def cap_files(size, fatal=False):
    """A write past `size` bytes of any file fails, as on a full disk, or ends the process."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def cap(megabytes, seconds):
    """Memory beyond what the process has now, and time on the CPU."""
    if sys.platform == "linux":
        with open("/proc/self/status") as status:  # noqa: PTH123
            (now,) = (int(line.split()[1]) for line in status if line.startswith("VmData"))
        resource.setrlimit(resource.RLIMIT_DATA, ((now << 10) + (megabytes << 20),) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))


def give_up_root():
    """Permissions do not bind root."""
    if not os.getuid():
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
