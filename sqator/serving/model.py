"""Score a batch so that a fault in one pair harms no other."""

import logging
import traceback

from sqator.records import Result, Skipped
from sqator.scoring.scorer import Scorer
from sqator.serving.batcher import Rows

_logger = logging.getLogger("ray.serve")


def score_safely(scorer: Scorer, rows: Rows) -> list[Result]:
    try:
        return scorer.score_rows(rows)
    except Exception as error:
        # Not the message, which can quote a report.
        fault, frames = type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
    if len(rows) > 1:
        return [result for row in rows for result in score_safely(scorer, [row])]
    _logger.error("Scoring a pair raised %s:\n%s", fault, frames)
    return scorer.score_rows([Skipped(rows[0].id, f"scoring failed with an internal {fault}")])
