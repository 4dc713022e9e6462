"""Each replica counts for itself, and a scrape gathers the counts of all."""

from collections import Counter as Tally
from collections.abc import Iterable, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Metric, generate_latest

from sqator.records import Result

_OUTCOMES = {True: "qualified", False: "unqualified", None: "skipped"}
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)
_PAIRS = (1, 2, 4, 8, 16, 32, 64, 128, 256)


class Metrics:
    def __init__(self, replica: str) -> None:
        self._replica = replica
        self._registry = registry = CollectorRegistry()
        self.requests = Counter(
            "sqator_requests", "Requests to score", ["status"], registry=registry
        )
        self.seconds = Histogram(
            "sqator_request_seconds", "Time to answer", buckets=_SECONDS, registry=registry
        )
        self.queued = Gauge("sqator_queued_tokens", "Work that waits", registry=registry)
        self._pairs = Counter("sqator_pairs", "Pairs scored", ["outcome"], registry=registry)
        self._batches = Histogram(
            "sqator_batch_pairs", "Pairs in a batch", buckets=_PAIRS, registry=registry
        )
        # A series that appears only with its first count would hide that count from rate().
        self.requests.labels(200)
        for outcome in _OUTCOMES.values():
            self._pairs.labels(outcome)

    def count_batch(self, results: Sequence[Result]) -> None:
        self._batches.observe(len(results))
        for qualified, count in Tally(result["qualified"] for result in results).items():
            self._pairs.labels(_OUTCOMES[qualified]).inc(count)

    def collect(self) -> list[Metric]:
        """Labelled by replica, because a total would fall when one is lost."""
        families = list(self._registry.collect())
        for family in families:
            family.samples = [
                sample._replace(labels=sample.labels | {"replica": self._replica})
                for sample in family.samples
                if not sample.name.endswith("_created")
            ]
        return families


class Merged:
    """Prometheus wants each family once, with the samples of every replica."""

    def __init__(self, replicas: Iterable[list[Metric]]) -> None:
        self._families: dict[str, Metric] = {}
        for families in replicas:
            for family in families:
                if self._families.setdefault(family.name, family) is not family:
                    self._families[family.name].samples += family.samples

    def collect(self) -> Iterable[Metric]:
        return self._families.values()

    def text(self) -> bytes:
        return generate_latest(self)
