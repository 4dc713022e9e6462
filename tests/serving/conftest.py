import http.client
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest


class Answer(NamedTuple):
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return value


class Server:
    """`sqator serve`, whose Ray keeps its files in `folder`."""

    secret = "Zyxqwv"  # put this in reports, and look for it in the logs

    def __init__(self, folder, options, key):
        self.folder, self.key = folder, key
        environment = {k: v for k, v in os.environ.items() if not k.startswith("RAY_")}
        environment |= {"TMPDIR": str(folder), "SQATOR_API_KEY": key or ""}
        command = [sys.executable, "-m", "sqator", "serve", "--port", "0", *map(str, options)]
        with (folder / "output").open("w") as output:
            self.process = psutil.Popen(
                command, env=environment, stdout=output, stderr=output, start_new_session=True
            )

    def output(self):
        return (self.folder / "output").read_text()

    def ready(self):
        until(lambda: "Serving on" in self.output() or self.process.poll() is not None)
        found = re.search(r"http://127.0.0.1:(\d+)", self.output())
        assert found, self.output()
        self.url, self.port = found[0], int(found[1])
        return self

    def processes(self):
        """All that live in the server's session, even if their parent has gone."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if os.getsid(process.pid) == self.process.pid and process.status() != "zombie":
                    found.append(process)
        return found

    def send(self, path, body=None, **headers):
        """Start a request. Closing the connection abandons it."""
        if self.key:
            headers.setdefault("Authorization", f"Bearer {self.key}")
        if isinstance(body, dict):
            body = json.dumps(body).encode()
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=180)
        connection.request("GET" if body is None else "POST", path, body, headers)
        return connection

    def ask(self, path, body=None, **headers):
        with closing(self.send(path, body, **headers)) as connection:
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def score(self, *pairs):
        return self.ask("/v1/score", {"pairs": pairs})

    def logs(self):
        files = (path for path in self.folder.rglob("*") if path.is_file())
        return b"".join(path.read_bytes() for path in files)


@contextmanager
def start(*options, key=None):
    with tempfile.TemporaryDirectory(prefix="s") as folder:  # Ray's socket paths must stay short
        server = Server(Path(folder), options, key)
        try:
            yield server
        finally:
            if server.process.poll() is None:
                server.process.terminate()
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                server.process.wait(60)
            for process in server.processes():
                process.kill()


@pytest.fixture(scope="session", name="until")
def until_fixture():
    return until


@pytest.fixture(scope="session", name="start")
def start_fixture():
    return start


@pytest.fixture(scope="package")
def server():
    with start("--min-replicas", 2, "--max-replicas", 2, key="a-key-for-the-tests") as server:
        yield server.ready()


@pytest.fixture(scope="session")
def records(pairs):
    return [{"id": pair.id, "junior": pair.junior, "senior": pair.senior} for pair in pairs]


@pytest.fixture(scope="session")
def expected(scorer, pairs):
    return list(scorer.stream(pairs))
