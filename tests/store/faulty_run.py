"""`lexadapt.run` in a process that meets a fault: python -m tests.store.faulty_run FAULT ..."""

import os
import resource
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import lexadapt

fault, dumps, store, argument = sys.argv[1:]
steps = count()
is_copying = False


def on_each_step(act):
    """Call `act` before each time that Python opens, renames or removes a file of the store."""

    def hook(event, arguments):
        if event in ("open", "os.rename", "os.remove") and str(arguments[0]).startswith(store):
            act(event, str(arguments[1] if event == "os.rename" else arguments[0]))

    sys.addaudithook(hook)


def kill(event, path):
    if argument in f"{event} {path.removeprefix(store)}":
        os.kill(os.getpid(), signal.SIGKILL)


def copy(event, path):
    global is_copying
    if not is_copying:
        is_copying = True
        step = shutil.copytree(store, Path(argument, f"{next(steps):03}"))
        # Unlike after a kill, other threads go on. They note each file before they make it.
        for journal in Path(store).glob(".journal"):
            shutil.copy(journal, step)
        is_copying = False


def times():
    paths = Path(store).rglob("*.*")
    return {path: path.stat().st_mtime_ns for path in paths if path.name != ".lock"}


if fault == "no room":
    # The kernel refuses each write past the limit, so ever later files meet a full disk.
    for limit in map(int, argument.split()):
        before = times()
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        try:
            print(lexadapt.run(dumps, store)["status"])
        except lexadapt.LexadaptError as error:
            print(type(error).__name__, "intact" if before == times() else "damaged")
else:
    on_each_step({"kill": kill, "copy": copy}[fault])
    lexadapt.run(dumps, store)
