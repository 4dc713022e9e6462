import os
import signal
import subprocess
import sys
import time

import pytest


def in_the_foreground():
    os.setsid()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # which a background job ignores


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_score_leaves_only_the_earlier_output(tmp_path, pairs, write_pairs, number):
    source, out = write_pairs(tmp_path / "in.jsonl", pairs * 100), tmp_path / "out.jsonl"
    out.write_text("earlier")
    command = [sys.executable, "-m", "sqator", "score", source, "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=in_the_foreground) as process:
        while not any(path.stat().st_size for path in tmp_path.glob(".sqator-*/*")):
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, number)  # as a terminal or a service manager does
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, b"Traceback" in errors) == (128 + number, False)
    assert sorted(tmp_path.iterdir()) == [source, out]
    assert out.read_text() == "earlier"
