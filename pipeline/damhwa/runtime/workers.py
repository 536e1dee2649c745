"""Tasks on this machine's cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Generic, TypeVar

import psutil

from damhwa.runtime.errors import DamhwaError, UsageError

log = logging.getLogger(__name__)

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")
_BYTES_A_WORKER = 2 * 2**30
_MOST_DEATHS = 3
_DASK_TASKS_IN_FLIGHT = 256


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def default_jobs() -> int:
    """As many workers as both the cores and the free memory allow."""
    return max(1, min(cores(), int(psutil.virtual_memory().available // _BYTES_A_WORKER)))


def ahead(function: Callable[[_Task], _Result], tasks: Iterable[_Task], threads: int) -> Iterator[_Result]:
    """Like `map`, with the next few results under way on other threads."""
    coming: deque[Future[_Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        try:
            for task in tasks:
                coming.append(pool.submit(function, task))
                if len(coming) >= 2 * threads - 1:
                    yield coming.popleft().result()
        except DamhwaError:  # what came before the damage in a recording still counts
            yield from (future.result() for future in coming)
            raise
        yield from (future.result() for future in coming)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            yield pool
        except BaseException:  # nobody wants the running tasks' results, and the pool would wait for them
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


@contextmanager
def _cluster(scheduler: str) -> Iterator[Executor]:
    try:
        from distributed import Client

        client = Client(scheduler, timeout=20, set_as_default=False)
    except ImportError:
        raise UsageError("--scheduler needs Dask: install damhwa with its [dask] extra") from None
    except (OSError, ValueError) as error:
        raise DamhwaError(f"no Dask scheduler answers at {scheduler}: {error}") from None
    with closing(client):
        yield client.get_executor(pure=False)


class _Queue(Generic[_Task]):
    """Tasks, each held until it has a result."""

    def __init__(self, tasks: Iterator[_Task], most_running: int) -> None:
        self._fresh, self._most_running = tasks, most_running
        self._unfinished: dict[int, _Task] = {}
        self._numbers, self._deaths = count(), Counter[int]()

    def finish(self, executor: Executor, function: Callable[[_Task], _Result]) -> Iterator[tuple[_Task, _Result]]:
        running = {executor.submit(function, task): number for number, task in self._unfinished.items()}
        while True:
            for task in islice(self._fresh, self._most_running - len(running)):
                number = next(self._numbers)
                self._unfinished[number] = task
                running[executor.submit(function, task)] = number
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                result = future.result()
                yield self._unfinished.pop(running.pop(future)), result

    def count_a_death(self) -> None:
        self._deaths.update(self._unfinished.keys())
        if _MOST_DEATHS in self._deaths.values():
            raise DamhwaError("workers keep dying, perhaps for lack of memory; try --jobs 1") from None
        log.warning("A worker died; its tasks will be done again")


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    scheduler: str | None = None

    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[tuple[_Task, _Result]]:
        """Each task with its result, as they finish. A worker that dies loses no task, and few are held at a time."""
        rest = iter(tasks)
        first = list(islice(rest, self.jobs or default_jobs()))
        jobs, tasks = len(first), chain(first, rest)
        if jobs == 0 or (jobs == 1 and not self.scheduler):
            yield from ((task, function(task)) for task in tasks)
            return
        queue = _Queue(tasks, _DASK_TASKS_IN_FLIGHT if self.scheduler else 2 * jobs)
        while True:
            try:
                with _cluster(self.scheduler) if self.scheduler else _processes(jobs) as executor:
                    yield from queue.finish(executor, function)
                return
            except BrokenProcessPool:
                queue.count_a_death()
