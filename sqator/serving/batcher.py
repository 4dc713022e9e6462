"""A bounded queue that feeds the model with pairs from many requests."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from sqator.records import Pair, Result, Skipped

Rows = Sequence[Pair | Skipped]

_THREADS = 2  # the second works only beside a long pair; two would halve each batch
_TOKENS_FOR_A_ROW = 32  # even the shortest takes some work


def tokens(row: Pair | Skipped) -> int:
    """An estimate, since tokenising is the model's work: three bytes are a character in Chinese."""
    text = row.junior + row.senior if isinstance(row, Pair) else ""
    return _TOKENS_FOR_A_ROW + len(text.encode()) // 3


class _Job:
    """One request."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.sizes = [tokens(row) for row in rows]
        self.tokens = sum(self.sizes)  # of the rows not yet taken
        self.taken = 0
        self.results: dict[int, Result] = {}
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()


_Batch = list[tuple[_Job, int]]


class Batcher:
    """Use it from one event loop. Only `score_rows` runs in other threads."""

    def __init__(
        self, score_rows: Callable[[Rows], list[Result]], batch_tokens: int, queue_tokens: int
    ) -> None:
        self._score_rows = score_rows
        self._batch_tokens = batch_tokens
        self._queue_tokens = queue_tokens
        self._waiting: deque[_Job] = deque()
        self._pool = ThreadPoolExecutor(_THREADS, "score")
        self._running: list[int] = []  # the tokens of each batch

    @property
    def queued_tokens(self) -> int:
        return sum(job.tokens for job in self._waiting)

    async def score(self, rows: Rows) -> list[Result]:
        """Raises asyncio.QueueFull at once if there is no room."""
        if not rows:
            return []
        job = _Job(rows)
        if not self._has_room(job.tokens):
            raise asyncio.QueueFull
        self._waiting.append(job)
        self._dispatch()
        try:
            await job.done
        finally:
            if job in self._waiting:  # the client has gone
                self._waiting.remove(job)
        return [job.results[index] for index in range(len(rows))]

    def _has_room(self, wanted: int) -> bool:
        # The largest request is not counted, so that an idle server takes one of any size.
        # Another may take half of the room that is left, which leaves some for smaller ones.
        largest = max((job.tokens for job in self._waiting), default=0)
        room = self._queue_tokens - (self.queued_tokens - largest)
        return min(wanted, largest) <= room / 2

    def _dispatch(self) -> None:
        """There is no timer: a batch is whatever waits when the model is free."""
        while self._waiting and self._is_free():
            batch = self._take()
            self._running.append(size := sum(job.sizes[index] for job, index in batch))
            rows = [job.rows[index] for job, index in batch]
            scoring = asyncio.get_running_loop().run_in_executor(self._pool, self._score_rows, rows)
            scoring.add_done_callback(partial(self._finish, batch, size))

    def _is_free(self) -> bool:
        return len(self._running) < _THREADS and all(s > self._batch_tokens for s in self._running)

    def _take(self) -> _Batch:
        """A pair from each request in turn, so that none waits for a larger one to end."""
        batch: _Batch = []
        room = self._batch_tokens
        while self._waiting:
            job = self._waiting[0]
            size = job.sizes[job.taken]
            if batch and size > room:
                break
            batch.append((job, job.taken))
            room -= size
            job.tokens -= size
            job.taken += 1
            self._waiting.popleft()
            if job.taken < len(job.rows):
                self._waiting.append(job)
        return batch

    def _finish(self, batch: _Batch, size: int, scoring: asyncio.Future[list[Result]]) -> None:
        self._running.remove(size)
        self._dispatch()
        for position, (job, index) in enumerate(batch):
            if job.done.done():
                continue
            if error := scoring.exception():
                job.done.set_exception(error)
                continue
            job.results[index] = scoring.result()[position]
            if len(job.results) == len(job.rows):
                job.done.set_result(None)
