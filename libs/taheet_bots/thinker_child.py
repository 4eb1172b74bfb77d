"""The process in which hard bots, hints and reviews are worked out: `python -m taheet_bots.thinker_child`.

Jobs come pickled on standard input and answers leave on standard output, each after its length. Moves and
reviews have a thread each, and the search releases the GIL, so a move never waits behind a review. The main
thread only reads, so the process ends the moment its parent's end of the socket closes, even on kill -9.
"""

import contextlib
import os
import pickle
import queue
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import BinaryIO

from taheet_bots.jobs import HEADER, READY, Job, MoveJob, ReviewJob, frame

_NICENESS = 10


class _Child:
    def __init__(self, answers: BinaryIO) -> None:
        self._answers = answers
        self._writing = threading.Lock()
        # The parent bounds these: it counts the jobs that it has sent and had no answer to.
        self.moves: queue.SimpleQueue[tuple[int, MoveJob]] = queue.SimpleQueue()
        self.reviews: queue.SimpleQueue[tuple[int, ReviewJob]] = queue.SimpleQueue()

    def play(self) -> None:
        from taheet_bots import hard

        hard.warm_up()
        _start(self.review)
        self._answer(READY, None)
        while True:
            number, job = self.moves.get()
            late = time.monotonic() > job.deadline
            decide = hard.advise if job.hint else hard.choose
            self._answer(number, None if late else decide(job.view, random.Random(job.seed)))

    def review(self) -> None:
        from taheet_bots.reviews import review

        # No lower in priority than moves: a starved thread that held the GIL would hold them up.
        while True:
            number, job = self.reviews.get()
            self._answer(
                number, None if time.monotonic() > job.deadline else review(job.record, job.seat, job.only)
            )

    def _answer(self, number: int, answer: object) -> None:
        with self._writing:
            self._answers.write(frame(number, answer))
            self._answers.flush()


def _start(work: Callable[[], None]) -> None:
    def run() -> None:
        try:
            work()
        except ConnectionError:
            pass
        except Exception:
            traceback.print_exc()
        os._exit(1)

    threading.Thread(target=run, daemon=True).start()


def main() -> None:
    # Ctrl-C reaches the whole process group, and the parent decides when thinking stops.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(OSError):
        os.nice(_NICENESS)
    child = _Child(os.fdopen(os.dup(1), "wb"))
    os.dup2(2, 1)  # A library that prints must not corrupt the answers.
    _start(child.play)
    with contextlib.suppress(ConnectionError):
        _read_jobs(sys.stdin.buffer, child)
    os._exit(0)


def _read_jobs(jobs: BinaryIO, child: _Child) -> None:
    while len(header := jobs.read(HEADER.size)) == HEADER.size:
        number, size = HEADER.unpack(header)
        if len(body := jobs.read(size)) < size:
            break
        job: Job = pickle.loads(body)
        if isinstance(job, MoveJob):
            child.moves.put((number, job))
        else:
            child.reviews.put((number, job))


if __name__ == "__main__":
    main()
