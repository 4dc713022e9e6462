"""Join the workers' shares of a checkpoint, so that any number of workers can resume from it."""

import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def joined(folder: Path, tag: str) -> Iterator[Path]:
    """A private copy in DeepSpeed's universal format, with the weights and the optimiser."""
    from deepspeed.checkpoint import ds_to_universal

    with tempfile.TemporaryDirectory() as scratch:
        options = Namespace(
            input_folder=str(folder / tag),
            output_folder=str(Path(scratch, tag)),
            num_extract_workers=1,  # more would fork this process, and CUDA with it
            num_merge_workers=1,
            keep_temp_folder=False,
            strict=True,
            inject_missing_state=True,
        )
        ds_to_universal.main(options)
        yield Path(scratch)
