"""Timing commands and calls, for the speed benchmarks."""

import subprocess
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

DAMHWA = [sys.executable, "-m", "damhwa"]


class Cost(NamedTuple):
    seconds: float
    parent_mb: int
    largest_mb: int
    """The peak of the command's largest process, itself or a worker."""


def command(*words, **options):
    began, parent, largest = time.perf_counter(), 0, 0
    process = psutil.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    while process.poll() is None:
        with suppress(psutil.Error):
            sizes = [each.memory_info().rss >> 20 for each in (process, *process.children())]
            parent, largest = max(parent, sizes[0]), max(largest, *sizes)
        time.sleep(0.01 if time.perf_counter() - began < 3 else 0.1)
    if process.returncode:
        sys.exit(f"failed: {words}")
    return Cost(time.perf_counter() - began, parent, largest)


def timed(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def show(what, seconds, peer=None, note=""):
    against = f"peer {peer:7.2f} s  {peer / seconds:4.1f} times as fast" if peer else ""
    print(f"{what:52}{seconds:8.2f} s  {against}  {note}", flush=True)
