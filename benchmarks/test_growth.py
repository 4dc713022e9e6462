"""How scoring time grows with the length of reports that have nothing in common."""

import time

import pytest

import sqator


@pytest.mark.parametrize("end", [". ", ", ", " ", "、"])
def test_four_times_the_length(end, capsys):
    scorer = sqator.load()

    def seconds(count):
        junior = "".join(f"left lung nodule of {i} mm{end}" for i in range(count))
        senior = "".join(f"no {i}.5 cm right lung nodule{end}" for i in range(count))
        started = time.process_time()
        assert scorer.score(junior, senior)["status"] == "scored"
        return time.process_time() - started

    short, long = seconds(300), seconds(1200)
    with capsys.disabled():
        print(f" joined by {end!r}: {long / short:.1f} times the time, {long:.1f} s")
