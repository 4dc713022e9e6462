"""The machines of the Ray cluster that this process has joined."""

from pathlib import Path

import ray
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy


def machines() -> list[dict[str, float]]:
    """Each living machine's resources."""
    return [node["Resources"] for node in ray.nodes() if node["Alive"]]


def here() -> dict[str, str]:
    """A label selector for this machine, for work that must not be lost with another."""
    return {"ray.io/node-id": ray.get_runtime_context().get_node_id()}


def blind_to(path: Path) -> list[str]:
    """The names of the working machines that cannot see this path."""
    exists = ray.remote(_exists)
    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    places = [NodeAffinitySchedulingStrategy(node["NodeID"], soft=True) for node in nodes]
    looks = [exists.options(num_cpus=0, scheduling_strategy=place) for place in places]
    seen = ray.get([look.remote(path.resolve()) for look in looks])
    return [node["NodeName"] for node, sees in zip(nodes, seen, strict=True) if not sees]


def _exists(path: Path) -> bool:
    return path.exists()
