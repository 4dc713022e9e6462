"""Make an encoder's graph multiply in 8-bit integers, with a scale for each token.

ONNX Runtime's own quantiser takes one scale for a whole batch, which makes a result depend on its
neighbours. The weights file stays as it is: the graph rounds the weights, once, as it is loaded.
"""

from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

# Without VNNI instructions, sums of two products are held in 16 bits: 2 * 255 * 64 just fits.
_CONSTANTS: dict[str, np.ndarray] = {
    "weight_steps": np.array(64, np.float32),
    "step": np.array(1 / 127, np.float32),
    "zero": np.array(128, np.uint8),
    "tiny": np.array(1e-12, np.float32),
    "first_axis": np.array([0]),
    "last_axis": np.array([-1]),
}


def quantise(model: onnx.ModelProto) -> None:
    graph = model.graph
    stored = {tensor.name for tensor in graph.initializer}
    weights = {n.output[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in stored}
    nodes: list[onnx.NodeProto] = []
    for node in graph.node:
        linear = node.op_type == "MatMul" and node.input[1] in weights
        nodes += _product(node.input[0], node.input[1], node.output[0]) if linear else [node]
    graph.ClearField("node")
    graph.node.extend(nodes)
    graph.initializer.extend(numpy_helper.from_array(v, name) for name, v in _CONSTANTS.items())
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _product(states: str, weights: str, result: str) -> list[onnx.NodeProto]:
    nodes: list[onnx.NodeProto] = []

    def op(kind: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        name = f"{result}.{len(nodes)}"
        nodes.append(helper.make_node(kind, inputs, [name], None, None, domain, **attributes))
        return name

    def largest(values: str, axis: str, keepdims: int) -> str:
        return op("Add", op("ReduceMax", op("Abs", values), axis, keepdims=keepdims), "tiny")

    column_scales = op("Div", largest(weights, "first_axis", 0), "weight_steps")
    rounded = op("Cast", op("Round", op("Div", weights, column_scales)), to=onnx.TensorProto.INT8)
    token_scales = largest(states, "last_axis", 1)
    tokens = op("QuantizeLinear", op("Div", states, token_scales), "step", "zero")
    inputs = tokens, rounded, "step", column_scales, "zero"
    product = op("MatMulIntegerToFloat", *inputs, domain="com.microsoft")
    return [*nodes, helper.make_node("Mul", [product, token_scales], [result])]
