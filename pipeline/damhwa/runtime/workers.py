"""Tasks on this machine's cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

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


@dataclass(frozen=True)
class Workers:
    jobs: int | None = None
    scheduler: str | None = None

    def _open(self, jobs: int) -> Any:
        if not self.scheduler:
            return ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
        try:
            from distributed import Client

            return Client(self.scheduler, timeout=20, set_as_default=False)
        except ImportError:
            raise UsageError("--scheduler needs Dask: install damhwa with its [dask] extra") from None
        except (OSError, ValueError) as error:
            raise DamhwaError(f"no Dask scheduler answers at {self.scheduler}: {error}") from None

    def map(self, function: Callable[[_Task], _Result], tasks: Iterable[_Task]) -> Iterator[tuple[_Task, _Result]]:
        """Each task with its result, as they finish. A worker that dies loses no task, and few are held at a time."""
        fresh = iter(tasks)
        waiting = deque((task, 0) for task in islice(fresh, self.jobs or default_jobs()))
        if (jobs := len(waiting)) <= 1 and not self.scheduler:
            yield from ((task, function(task)) for task in chain((task for task, _ in waiting), fresh))
            return
        in_flight = _DASK_TASKS_IN_FLIGHT if self.scheduler else 2 * jobs
        while waiting:
            pool = self._open(jobs)
            executor: Executor = pool.get_executor(pure=False) if self.scheduler else pool
            running: dict[Future[_Result], tuple[_Task, int]] = {}
            try:
                while waiting or running:
                    waiting.extend((task, 0) for task in islice(fresh, max(0, 2 * in_flight - len(waiting))))
                    while waiting and len(running) < in_flight:
                        future = executor.submit(function, waiting[0][0])
                        running[future] = waiting.popleft()
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        yield running[future][0], future.result()
                        del running[future]
            except BrokenProcessPool:
                if any(deaths + 1 == _MOST_DEATHS for _, deaths in running.values()):
                    raise DamhwaError("workers keep dying, perhaps for lack of memory; try --jobs 1") from None
                log.warning("A worker died; its tasks will be done again")
                waiting.extendleft((task, deaths + 1) for task, deaths in running.values())
            finally:
                if self.scheduler:
                    pool.close()
                else:
                    # Python before 3.14 has no public way to stop a task that is running.
                    for process in list(pool._processes.values()) if running else ():
                        process.kill()
                    pool.shutdown(cancel_futures=True)
