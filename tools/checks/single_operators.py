"""Models of one `com.microsoft` node each, for the forms that the whole models do not reach."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import onnx

# A node's input: a graph input, a constant, or omitted.
Operand: TypeAlias = onnx.TypeProto | onnx.TensorProto | None
Case = tuple[str, onnx.ModelProto]


def real(*shape: int) -> onnx.TypeProto:
    return onnx.helper.make_tensor_type_proto(onnx.TensorProto.FLOAT, shape)


def byte(*shape: int) -> onnx.TypeProto:
    return onnx.helper.make_tensor_type_proto(onnx.TensorProto.UINT8, shape)


def index(*shape: int) -> onnx.TypeProto:
    return onnx.helper.make_tensor_type_proto(onnx.TensorProto.INT64, shape)


def constant(value: object, dtype: str) -> onnx.TensorProto:
    return onnx.numpy_helper.from_array(np.array(value, dtype))


# A scale and a zero point.
SCALING = [constant(0.5, "float32"), constant(0, "uint8")]


def quantized(*shape: int) -> list[Operand]:
    return [byte(*shape), *SCALING]


def model(
    op: str, operands: list[Operand], outputs: int = 1, /, **attributes: Any
) -> onnx.ModelProto:
    graph = onnx.GraphProto(name=op)
    names = ["" if operand is None else f"in{i}" for i, operand in enumerate(operands)]
    for name, operand in zip(names, operands, strict=True):
        if isinstance(operand, onnx.TypeProto):
            graph.input.add(name=name, type=operand)
        elif operand is not None:
            graph.initializer.append(operand)
            graph.initializer[-1].name = name
    results = [f"out{i}" for i in range(outputs)]
    graph.node.append(
        onnx.helper.make_node(op, names, results, domain="com.microsoft", **attributes)
    )
    graph.output.extend(onnx.ValueInfoProto(name=name) for name in results)
    opsets = [onnx.helper.make_opsetid("", 21), onnx.helper.make_opsetid("com.microsoft", 1)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=10)


def multi_head(operands: list[Operand]) -> onnx.ModelProto:
    """With every output. ONNX Runtime needs to be told the type of the scores."""
    result = model("MultiHeadAttention", operands, 4, num_heads=4)
    result.graph.output[3].type.tensor_type.elem_type = onnx.TensorProto.FLOAT
    return result


def attention_cases() -> Iterator[Case]:
    projected = [real(2, 5, 16), real(16, 48), real(48)]
    past = real(2, 2, 4, 7, 4)
    yield "attention_past", model("Attention", [*projected, None, past], 2, num_heads=4)
    uneven: list[Operand] = [real(2, 5, 16), real(16, 40), real(40)]
    yield "attention_uneven", model("Attention", uneven, num_heads=4, qkv_hidden_sizes=[8, 8, 24])

    query = real(2, 5, 16)
    cross: list[Operand] = [query, real(2, 9, 16), real(2, 9, 24)]
    yield "multi_head_cross", multi_head(cross)
    split: list[Operand] = [query, real(2, 4, 9, 4), real(2, 4, 9, 4)]
    yield "multi_head_split", model("MultiHeadAttention", split, num_heads=4)
    step = [*[real(2, 1, 16)] * 3, None, None, None, *[real(2, 4, 7, 4)] * 2]
    yield "multi_head_past", multi_head(step)
    shared = [*step, constant([3], "int32"), constant(np.zeros((2, 1, 7)), "int32")]
    yield "multi_head_shared", multi_head(shared)

    heads = {"num_heads": 4, "kv_num_heads": 2}
    lengths = [constant([7, 7], "int32"), constant(8, "int32")]
    token = [real(2, 1, 64), real(2, 1, 32), real(2, 1, 32)]
    grown: list[Operand] = [*token, *[real(2, 2, 7, 16)] * 2, *lengths]
    yield "grouped_past", model("GroupQueryAttention", grown, 4, qk_output=1, **heads)
    roomy: list[Operand] = [*token, *[real(2, 2, 32, 16)] * 2, *lengths]
    yield "grouped_shared", model("GroupQueryAttention", roomy, 4, qk_output=1, **heads)
    packed = [real(2, 8, 128), None, None, None, None, *lengths]
    yield "grouped_packed", model("GroupQueryAttention", packed, 3, **heads)
    window: list[Operand] = [*token, *[real(2, 2, 4, 16)] * 2, *lengths]
    sliding = {**heads, "sliding_window_cache": 1, "local_window_size": 4}
    yield "grouped_window", model("GroupQueryAttention", window, 3, **sliding)

    rotary: list[Operand] = [real(2, 4, 5, 8), index(2, 5), real(16, 4), real(16, 4)]
    yield "rotary", model("RotaryEmbedding", rotary)


def product_cases() -> Iterator[Case]:
    batched: list[Operand] = [real(5, 2, 3, 7), real(4, 2, 3, 5)]
    flags = dict.fromkeys(["transA", "transB", "transBatchA", "transBatchB"], 1)
    yield "matmul_transposed", model("FusedMatMul", batched, **flags)
    yield "matmul_vector", model("FusedMatMul", [real(5), real(2, 3, 5)], transA=1, transB=1)
    yield "gemm", model("FusedGemm", [real(5, 3), real(5, 7)], transA=1, activation="Relu")
    yield "gemm_to_real", model("QGemm", [*quantized(3, 5), *quantized(7, 5)], transB=1)
    blocks = {"K": 32, "N": 16, "block_size": 16, "quant_type": 1}
    yield "bnb4", model("MatMulBnb4", [real(3, 16), byte(256), real(32)], transB=0, **blocks)
    yield "distances", model("CDist", [real(3, 5), real(7, 5)], metric="euclidean")
    experts = [real(6, 8), real(6, 4), real(4, 32, 8), None, real(4, 8, 16)]
    yield "experts", model("MoE", experts, k=2, activation_type="swiglu", swiglu_fusion=1)


def window_cases() -> Iterator[Case]:
    window = {"kernel_shape": [3, 2], "strides": [2, 3], "pads": [1, 1, 1, 1]}
    image = quantized(2, 10, 8, 4)
    conv = [*image, *quantized(6, 4, 3, 2), *SCALING]
    yield "conv_nhwc", model("QLinearConv", conv, channels_last=1, **window)
    yield "max_pool_nhwc", model("NhwcMaxPool", image[:1], ceil_mode=1, **window)
    pooled = [*image, *SCALING]
    yield "pool", model("QLinearAveragePool", pooled, ceil_mode=1, **window)
    yield "pool_nhwc", model("QLinearAveragePool", pooled, ceil_mode=1, channels_last=1, **window)
    yield "global_pool_nhwc", model("QLinearGlobalAveragePool", pooled, channels_last=1)


def other_cases() -> Iterator[Case]:
    summed: list[Operand] = [real(2, 5, 8), real(5, 8), real(8)]
    yield "skip_norm", model("SkipLayerNormalization", summed, 4)
    ids = constant(np.zeros((2, 5)), "int32")
    embedded = [ids, None, real(9, 8), real(6, 8), None, real(8), real(8)]
    yield "embed_norm", model("EmbedLayerNormalization", embedded, 3)

    table: list[Operand] = [byte(9, 16), index(2, 3), real(9, 2)]
    yield "gather_bytes", model("GatherBlockQuantized", table, block_size=16, bits=4)
    yield "gather_nd", model("GatherND", [real(3, 4, 5), index(6, 2)])
    yield "grid_sample", model("GridSample", [real(2, 3, 4, 5), real(2, 6, 7, 2)])

    parts = [*SCALING, *quantized(2, 3), *quantized(2, 5)]
    yield "concat", model("QLinearConcat", parts, axis=-1)
    mask = constant(np.ones((4, 1, 1)), "bool")
    yield "where", model("QLinearWhere", [mask, *quantized(2, 1), *quantized(3), *SCALING])
    yield "quantize", model("QuantizeLinear", [real(3, 5), SCALING[0], constant(0, "int16")])
    yield "dequantize", model("DequantizeLinear", quantized(3, 5))


def single_operators() -> Iterator[Case]:
    for cases in (attention_cases, product_cases, window_cases, other_cases):
        yield from cases()
