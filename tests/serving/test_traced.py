"""Both ways to start a server, traced as in test_privacy.py."""

import pytest

from tests.test_privacy import attempts, pytestmark, traced  # noqa: F401  (the mark applies here)

CLIENT = """
import time, urllib.request
for _ in range(600):
    try:
        body = b'{"pairs": [{"junior": "A mass.", "senior": "No mass."}]}'
        request = urllib.request.Request("http://127.0.0.1:8000/v1/score", body)
        request.add_header("X-Request-Id", "\\xe9")  # on which Ray's proxy alone would fail
        print(urllib.request.urlopen(request).read().decode())
        print(urllib.request.urlopen("http://127.0.0.1:8000/metrics").read().decode())
        break
    except OSError:
        time.sleep(0.5)
"""


@pytest.mark.parametrize("command", ["sqator serve --max-replicas 1", "{root}/serve/run"])
def test_serving_stays_on_this_machine(command, tmp_path, root):
    (tmp_path / "client.py").write_text(CLIENT)
    output, trace = traced(
        f"""
        set -m
        {command.format(root=root)} &
        python client.py
        kill $!
        wait $! || [ $? = 15 ]  # as `serve run` answers SIGTERM
        """,
        tmp_path,
        after="; ss -Hltn > afterwards",
    )
    assert '"qualified":false' in output
    assert "sqator_pairs_total" in output
    assert "htons(8000)" in trace
    assert attempts(trace) == []
    assert (tmp_path / "afterwards").read_text() == ""
