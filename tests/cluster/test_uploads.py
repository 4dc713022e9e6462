"""What leaves a checkout that has reports lying about in it."""

import subprocess
from pathlib import Path
from zipfile import ZipFile

import pytest
from pathspec import PathSpec
from ray._private.runtime_env.packaging import create_package
from ray.dashboard.modules.dashboard_sdk import SubmissionClient

STRAYS = ["a.csv", "a.tsv", "a.xlsx", "a.hl7", "a.jsonl", "a.json", "a.parquet", "a.txt", "IM0001"]
STRAYS += ["export/a.csv", "review/index.html"]


@pytest.fixture(scope="module")
def tracked(root):
    run = subprocess.run(["git", "ls-files"], cwd=root, capture_output=True, text=True)
    if run.returncode:
        pytest.skip("needs a git checkout")
    return set(run.stdout.splitlines())


@pytest.fixture(scope="module")
def checkout(root, tracked, tmp_path_factory):
    """Empty files by the project's names, and strays in each of its folders."""
    folder = tmp_path_factory.mktemp("checkout")
    strays = [Path(name).parent / stray for name in tracked for stray in STRAYS]
    for name in {*tracked, *strays}:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    for name in ".gitignore", ".rayignore":
        (folder / name).write_bytes((root / name).read_bytes())
    return folder


def package(tracked):
    return {name for name in tracked if name.startswith("sqator/")}


def test_a_job_without_a_working_folder_uploads_nothing(checkout, monkeypatch):
    monkeypatch.chdir(checkout)
    environment = {}
    # With no client behind them, these would fail on any attempt to upload.
    SubmissionClient._upload_working_dir_if_needed(None, environment)
    SubmissionClient._upload_py_modules_if_needed(None, environment)
    assert environment == {}


def test_a_job_with_the_checkout_as_its_folder_uploads_only_code(checkout, tracked, tmp_path):
    create_package(str(checkout), tmp_path / "job.zip", include_gitignore=True)
    with ZipFile(tmp_path / "job.zip") as archive:
        uploaded = {name for name in archive.namelist() if not name.endswith("/")}
    assert uploaded == package(tracked) | {"tune/sweep.py"}


def test_the_image_is_built_from_the_package_alone(root, checkout, tracked):
    # These patterns mean the same to Docker as to this library.
    rules = PathSpec.from_lines("gitignore", (root / ".dockerignore").read_text().splitlines())
    sent = set(rules.match_tree_files(checkout, negate=True))
    others = {"pyproject.toml", "constraints.txt", "README.md", "cluster/bin/train"}
    assert sent == package(tracked) | others
