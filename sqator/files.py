"""Write a file or folder whole or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write to. It takes the target's place only if the block ends well."""
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".sqator-", dir=target.parent) as scratch:
        new, old = Path(scratch, f"new{target.suffix}"), Path(scratch, "old")
        yield new
        try:
            if new.is_dir() and target.is_dir():
                target.rename(old)  # a folder cannot be renamed over another
            new.replace(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
