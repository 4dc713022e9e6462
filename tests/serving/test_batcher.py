import asyncio
from threading import Semaphore

from sqator.records import Pair
from sqator.serving.batcher import Batcher, tokens

SIZE = tokens(Pair(None, "a", "b"))


def rows(name, count=1):
    return [Pair(f"{name}{number}", "a", "b") for number in range(count)]


class Rig:
    """A batcher whose model answers with the ids, and only when it is let."""

    def __init__(self):
        self.batches = []
        self.turns = Semaphore(0)
        self.batcher = Batcher(self.model, batch_tokens=4 * SIZE, queue_tokens=20 * SIZE)

    def model(self, batch):
        self.turns.acquire(timeout=30)
        self.batches.append([row.id for row in batch])
        if batch[0].id == "fault0":
            raise MemoryError
        return [row.id for row in batch]

    async def submit(self, batch):
        task = asyncio.create_task(self.batcher.score(batch))
        await asyncio.sleep(0)
        return task

    async def finish(self, *tasks):
        self.turns.release(1000)
        return await asyncio.gather(*tasks, return_exceptions=True)


def while_busy(scenario):
    """Run the scenario while the model is taken."""

    async def main():
        rig = Rig()
        first = await rig.submit(rows("x"))
        await scenario(rig)
        assert await rig.finish(first) == [["x0"]]
        assert rig.batches[0] == ["x0"]  # it waited for no company
        assert rig.batcher.queued_tokens == 0

    return lambda: asyncio.run(main())


@while_busy
async def test_waiting_requests_share_batches_up_to_the_budget(rig):
    tasks = [await rig.submit(rows(name)) for name in "abcdef"]
    assert await rig.finish(*tasks) == [[f"{name}0"] for name in "abcdef"]
    assert ["a0", "b0", "c0", "d0"] in rig.batches
    assert ["e0", "f0"] in rig.batches


@while_busy
async def test_a_small_request_joins_the_next_batch_of_a_large_one(rig):
    large, small = await rig.submit(rows("a", 500)), await rig.submit(rows("b"))
    assert await rig.finish(large, small) == [[row.id for row in rows("a", 500)], ["b0"]]
    assert ["a0", "b0", "a1", "a2"] in rig.batches


@while_busy
async def test_a_pair_over_the_budget_is_scored_alone(rig):
    tasks = [await rig.submit([Pair("long", "a" * 5000, "b")]), await rig.submit(rows("b"))]
    assert await rig.finish(*tasks) == [["long"], ["b0"]]
    assert ["long"] in rig.batches


def test_only_a_long_pair_lets_another_batch_run_beside_it():
    async def main():
        rig = Rig()
        tasks = [await rig.submit([Pair("long", "a" * 5000, "b")])]
        tasks += [await rig.submit(rows(name)) for name in "ab"]
        assert rig.batcher.queued_tokens == SIZE
        assert await rig.finish(*tasks) == [["long"], ["a0"], ["b0"]]

    asyncio.run(main())


@while_busy
async def test_the_queue_refuses_large_requests_before_small_ones(rig):
    tasks = [await rig.submit(rows("a", size)) for size in (500, 11, 10, 6, *[1] * 12)]
    refused = [isinstance(outcome, asyncio.QueueFull) for outcome in await rig.finish(*tasks)]
    assert refused == [False, True, False, True, *[False] * 9, *[True] * 3]
    assert await rig.batcher.score(rows("b")) == ["b0"]


@while_busy
async def test_an_abandoned_request_leaves_no_work(rig):
    gone, stays = await rig.submit(rows("a", 500)), await rig.submit(rows("b"))
    gone.cancel()
    await asyncio.sleep(0)
    assert rig.batcher.queued_tokens == SIZE
    assert await rig.finish(stays) == [["b0"]]
    assert not any("a0" in batch for batch in rig.batches)


@while_busy
async def test_a_failed_batch_does_not_hang_the_queue(rig):
    (outcome,) = await rig.finish(await rig.submit(rows("fault", 9)))
    assert isinstance(outcome, MemoryError)
    assert await rig.batcher.score(rows("b")) == ["b0"]
    assert await rig.batcher.score([]) == []
