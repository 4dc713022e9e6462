"""Between machines, torch listens on every address. So these tests get a network of their own."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.test_privacy import sealed


def test_scoring_and_training_on_two_nodes(root):
    tests = Path(__file__).with_name("on_two_nodes.py")
    with tempfile.TemporaryDirectory(prefix="r") as folder:  # Ray's socket paths must stay short
        pytest = [sys.executable, "-m", "pytest", "-x", f"--basetemp={folder}/tests", str(tests)]
        run = subprocess.run(
            sealed(pytest),
            cwd=root,
            env=os.environ | {"RAY_TMPDIR": folder},
            capture_output=True,
            text=True,
            timeout=900,
        )
    assert run.returncode == 0, run.stdout + run.stderr
