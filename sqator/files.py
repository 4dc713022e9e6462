"""Write a file or folder whole or not at all."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the target's place only if the block ends well."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with _scratch(target.parent) as scratch:
        new, old = scratch / f"new{target.suffix}", scratch / "old"
        yield new
        try:
            if new.is_dir() and target.is_dir():
                target.rename(old)  # a folder cannot be renamed over another
            new.replace(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)


@contextmanager
def drafting(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files move into `folder` only if the block ends well."""
    with _scratch(folder) as scratch:
        yield scratch
        for path in sorted(scratch.iterdir()):
            path.replace(folder / path.name)


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    """Not tempfile's folder: on Windows, what is moved out of that stays closed to other users."""
    folder = parent / f".sqator-{secrets.token_hex(8)}"
    try:
        folder.mkdir()
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
