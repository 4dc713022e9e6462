import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import sqator
from sqator.scoring.workers import spread

several_cores = pytest.mark.skipif(os.cpu_count() < 2, reason="needs two cores")
ENDLESS = """
import itertools, os
from sqator.scoring.workers import spread
for pid in spread(lambda chunk: os.getpid(), itertools.count(), True):
    print(pid, flush=True)
"""


def beside_another_thread(function):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function).result()


@several_cores
@pytest.mark.parametrize(("chunks", "elsewhere"), [(5, False), (100, True)])
def test_without_forking_only_much_work_is_worth_new_processes(chunks, elsewhere):
    done = beside_another_thread(
        lambda: list(spread(lambda i: (i, os.getpid()), iter(range(chunks)), True))
    )
    assert [i for i, _ in done] == list(range(chunks))
    assert {pid != os.getpid() for _, pid in done} == {elsewhere}


def test_work_is_read_only_as_results_are_taken():
    chunks = iter(range(10_000))
    assert next(spread(str, chunks, portable=False)) == "0"
    assert next(chunks) < 200


@several_cores
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_workers_end_with_a_killed_parent():
    with subprocess.Popen([sys.executable, "-c", ENDLESS], stdout=subprocess.PIPE) as parent:
        assert int(parent.stdout.readline()) != parent.pid
        assert len(psutil.Process(parent.pid).children()) > 1
        parent.kill()
        parent.communicate(timeout=60)  # the pipe stays open while any worker lives


def test_forked_workers_give_the_same_results(scorer, pairs):
    texts = [(pair.junior, pair.senior) for pair in pairs]
    code = (
        "import pickle, sys, sqator; texts = pickle.load(sys.stdin.buffer);"
        "pickle.dump(sqator.load().score_many(texts), sys.stdout.buffer)"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(texts))
    assert pickle.loads(printed) == [scorer.score(*text) for text in texts]


def test_a_scorer_keeps_its_options_in_another_process():
    lenient = sqator.load(major_only=True)
    assert pickle.loads(pickle.dumps(lenient)).name == lenient.name != sqator.load().name
