"""The baselines of serving.py, on a Ray set up like Sqator's: `endpoints.py empty|recipe PORT`."""

import os

os.environ["RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH"] = ""  # without Sqator's middleware
from sqator.serving.launch import launch  # first, since it sets what Ray reads on import

# isort: split
import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor

from loky import cpu_count
from ray import serve

from sqator.records import Pair
from sqator.serving.ports import confine_replica_port


@serve.deployment(max_ongoing_requests=512)
class Empty:
    def __init__(self):
        confine_replica_port()

    async def __call__(self, request):
        return {}


@serve.deployment(ray_actor_options={"num_cpus": cpu_count()})
class PlainRecipe:
    def __init__(self):
        from recipe import Recipe

        confine_replica_port()
        self.recipe = Recipe()
        self.thread = ThreadPoolExecutor(1)  # on the event loop it would fail Ray's health checks

    async def __call__(self, request):
        pairs = [Pair(**pair) for pair in (await request.json())["pairs"]]
        scores = asyncio.get_running_loop().run_in_executor(self.thread, self.recipe, pairs)
        return {"results": await scores}


if __name__ == "__main__":
    deployment = {"empty": Empty, "recipe": PlainRecipe}[sys.argv[1]]
    launch(deployment.bind, "127.0.0.1", int(sys.argv[2]), cpu_count())
