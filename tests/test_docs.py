import re

import pytest

from sqator.training.config import TrainConfig


@pytest.mark.parametrize(
    ("page", "printed"),
    [("README.md", "False 侧别：左 → 右\n"), ("docs/scoring.md", "False side: left → right\n")],
)
def test_the_python_example_runs(root, capsys, page, printed):
    (code,) = re.findall(r"```python\n(.*?)```", (root / page).read_text("utf-8"), re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out == printed


def test_every_training_setting_is_described(root):
    described = set(re.findall(r"`(\w+)`", (root / "docs/training.md").read_text("utf-8")))
    assert set(TrainConfig().model_dump(by_alias=True)) <= described
