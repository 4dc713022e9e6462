"""sqator score --ray"""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack

from sqator.cli.score import score_files
from sqator.errors import require_extra
from sqator.private_ray import ray_session
from sqator.readers.source import Source
from sqator.records import Result
from sqator.scoring.scorer import Scorer


def run(args: Namespace) -> None:
    require_extra("train", "--ray", "ray", "pandas")
    from sqator.archive.pipeline import score_archive

    with ExitStack() as running:

        def stream(scorer: Scorer, source: Source) -> Iterator[Result]:
            running.enter_context(ray_session())  # late, so that a wrong path is refused at once
            yield from score_archive(scorer, source)

        score_files(args, stream)
