"""Where jobs run: in this process, on local cores, or on a Dask cluster."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Protocol, TypeAlias

from joblib import Parallel, cpu_count, delayed, parallel_config
from joblib.externals.loky.process_executor import TerminatedWorkerError
from threadpoolctl import ThreadpoolController

from audit.engine.cache import fingerprint
from audit.engine.fitting import Fitter
from audit.engine.jobs import Job
from audit.engine.outcome import Failure, Outcome
from audit.errors import InputError

Finished: TypeAlias = dict[str, Outcome | Failure]
"""By the job's key."""

_INTERRUPTED = "Training interrupted by user"
_CONNECT_SECONDS = 15
_WORKER_SECONDS = 60


@dataclass(frozen=True, eq=False)
class Task:
    """Jobs on the same rows and split, which can share the fits of their first steps."""

    jobs: tuple[Job, ...]
    reference: bool
    fingerprint: str

    def failed(self, message: str) -> Finished:
        return {job.key: Failure(message) for job in self.jobs}


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def execute(task: Task) -> Finished:
    if task.fingerprint != fingerprint():
        return task.failed("A worker has other versions of audit or its libraries. Match them.")
    fitter = Fitter(task.jobs[0].rows, task.reference)
    finished: Finished = {}
    # One thread: cores go to folds, and sums then add up in the same order for any --jobs.
    # A method's warnings and chatter would repeat for every fold, and spoil --json.
    with _thread_pools().limit(limits=1), warnings.catch_warnings(), redirect_stdout(sys.stderr):
        warnings.simplefilter("ignore")
        # scikit-learn's networks catch Ctrl-C and only warn. Half a fit must not reach the cache.
        warnings.filterwarnings("error", _INTERRUPTED)
        for job in task.jobs:
            try:
                finished[job.key] = job.run(fitter)
            except Exception as error:
                if _INTERRUPTED in str(error):
                    raise KeyboardInterrupt from None
                cause = str(error).strip().split("\n\n")[0][:500]
                finished[job.key] = Failure(f"{type(error).__name__}: {cause}")
    return finished


class Workers(Protocol):
    @property
    def count(self) -> int: ...

    def run(self, tasks: Sequence[Task]) -> Iterator[Finished]:
        """In the order in which they finish."""

    def close(self) -> None: ...


class LocalWorkers:
    def __init__(self, jobs: int | None) -> None:
        self.count: int = jobs or cpu_count()

    def run(self, tasks: Sequence[Task]) -> Iterator[Finished]:
        done: set[str] = set()
        try:
            for finished in self._map(tasks):
                done.update(finished)
                yield finished
        except TerminatedWorkerError:
            yield from self._find_the_crash(tasks, done)

    def _find_the_crash(self, tasks: Sequence[Task], done: set[str]) -> Iterator[Finished]:
        """A method that kills its process costs only its own jobs: run them method by method."""
        by_method: dict[str, list[Task]] = {}
        for task in tasks:
            for job in task.jobs:
                if job.key not in done:
                    by_method.setdefault(repr(job.steps), []).append(replace(task, jobs=(job,)))
        for alone in by_method.values():
            try:
                yield from list(self._map(alone))
            except TerminatedWorkerError:
                for task in alone:
                    yield task.failed("The worker process died, perhaps for lack of memory.")

    def _map(self, tasks: Sequence[Task]) -> Iterator[Finished]:
        if self.count == 1:
            return map(execute, tasks)
        with parallel_config("loky", inner_max_num_threads=1):
            # Tasks differ a thousandfold in length, so batches would leave cores idle.
            parallel = Parallel(self.count, return_as="generator_unordered", batch_size=1)
        finished: Iterator[Finished] = parallel(map(delayed(execute), tasks))
        return finished

    def close(self) -> None:
        """joblib keeps its processes for the next run, and ends them at exit."""


class DaskWorkers:
    """Rows travel with the tasks and outcomes travel back, so no disk is shared."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError:
            raise InputError(
                "--scheduler needs the 'dask' extra. In a clone of audit, run: "
                'pip install ".[dask]"'
            ) from None
        try:
            self._client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        except TimeoutError:
            self.close()
            raise InputError(f"The scheduler at {address} has no workers. Start one.") from None

    @property
    def count(self) -> int:
        return max(1, sum(self._client.nthreads().values()))

    def run(self, tasks: Sequence[Task]) -> Iterator[Finished]:
        from distributed import KilledWorker, as_completed

        pending = {self._client.submit(execute, task, pure=False): task for task in tasks}
        for future in as_completed(pending, loop=self._client.loop):
            task = pending.pop(future)
            try:
                yield future.result()
            except KilledWorker:
                yield task.failed("Every worker that took this fold died.")

    def close(self) -> None:
        self._client.close()
