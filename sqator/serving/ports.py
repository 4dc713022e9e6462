"""Where Ray Serve listens. It has no public way to ask or to say."""

from typing import Any

import ray
from ray._common.tls_utils import add_port_to_grpc_server
from ray.serve._private import replica
from ray.serve.context import _get_global_client


def address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def http_host() -> str | None:
    """The address of the running proxies, however they were configured."""
    client: Any = _get_global_client()
    host: str | None = client.http_config.host
    return host


def confine_replica_port() -> None:
    """Call this in a replica's constructor, after which Ray opens a gRPC port on every address.

    Its peers use only the node's address, which is loopback on one machine.
    """

    def add_port(server: Any, _: str) -> Any:
        return add_port_to_grpc_server(server, address(ray.util.get_node_ip_address(), 0))

    vars(replica)["add_port_to_grpc_server"] = add_port
