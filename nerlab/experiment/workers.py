"""Carrying out plans: in this process, in several, or on a Dask cluster. Only this process writes the run."""

import os
import shutil
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import loky

from nerlab.experiment.relay import Relay, report_to
from nerlab.messages import NerlabError

# A plan yields calls to make, which may be made anywhere, and is sent each one's result.
Plan = Generator[Callable[[], Any], Any, None]

_MOST_USUAL_JOBS = 8  # each holds a copy of the corpus and of the neural stack
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
_RESUME = "what was finished is kept, so repeat the command"


@dataclass(frozen=True)
class Workers:
    """`width` says how many calls can run now, and `attend` is called while waiting for them."""

    submit: Callable[[Callable[[], Any]], Future[Any]]
    width: Callable[[], int]
    attend: Callable[[], None] = lambda: None

    def carry_out(self, plans: Sequence[Plan]) -> None:
        running: dict[Future[Any], Plan] = {}
        waiting = list(reversed(plans))

        def advance(plan: Plan, result: Any) -> None:
            try:
                call = plan.send(result)
            except StopIteration:
                return
            running[self.submit(call)] = plan

        while running or waiting:
            while waiting and len(running) < self.width():
                advance(waiting.pop(), None)
            finished = wait(running, 0.2, FIRST_COMPLETED).done
            self.attend()
            for future in finished:
                advance(running.pop(future), future.result())


def usual_jobs() -> int:
    """A process for each core, unless there is a GPU, which one process fills."""
    return 1 if shutil.which("nvidia-smi") else min(loky.cpu_count(), _MOST_USUAL_JOBS)


@contextmanager
def processes(count: int) -> Iterator[Workers]:
    """The cores are shared out among them. With one, the calls are made here."""
    if count <= 1:
        yield Workers(_at_once, lambda: 1)
        return
    relay, threads = Relay(), str(max(loky.cpu_count() // count, 1))
    limits = dict.fromkeys(_THREAD_SETTINGS, threads)
    pool = loky.ProcessPoolExecutor(count, env=limits, initializer=report_to, initargs=(relay.queue, os.getpid()))
    try:
        yield Workers(pool.submit, lambda: count, relay.show)
    except loky.BrokenProcessPool:
        raise NerlabError(f"a worker was killed, perhaps for memory; {_RESUME}, with fewer --jobs") from None
    finally:
        pool.shutdown(kill_workers=True)
        relay.close()


@contextmanager
def cluster(scheduler: Any) -> Iterator[Workers]:
    """`scheduler` is an address or a client. Dask gives the call of a worker that dies to another."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise NerlabError("a scheduler needs Dask; install it with: pip install distributed") from None
    with ExitStack() as stack:
        try:
            client = stack.enter_context(Client(scheduler)) if isinstance(scheduler, str) else scheduler
        except (OSError, ValueError):
            raise NerlabError(f"no Dask scheduler answers at {scheduler}; check the address") from None
        pool = client.get_executor(pure=False)
        stack.callback(pool.shutdown, wait=False)
        try:
            # One call more than there are workers, which tells an adaptive cluster to grow.
            yield Workers(pool.submit, lambda: len(client.nthreads()) + 1)
        except CancelledError:
            raise NerlabError(f"the scheduler dropped the work; {_RESUME}") from None
        except KilledWorker:
            raise NerlabError(f"one model keeps killing its workers, perhaps for memory; {_RESUME}") from None


def _at_once(call: Callable[[], Any]) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(call())
    return future
