"""A TFLite model of one operator for each kernel, type and geometry that may overlap its input."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from micro_by_hand import Code, Model, Type, serialise
from tensorflow.lite.python import schema_py_generated as schema

IMAGE = 2, 9, 8, 4
ROWS = 2, 6, 4
TYPES = Type.FLOAT32, Type.INT8, Type.INT16
SCALES = {Type.INT8: 1 / 16, Type.INT16: 1 / 4096}

UNARY = """ABS CEIL COS ELU EXP FLOOR HARD_SWISH LEAKY_RELU LOG LOGISTIC NEG RELU RELU6 ROUND RSQRT
    SIN SQRT SQUARE TANH"""
BINARY = "ADD ADD_N DIV FLOOR_MOD MAXIMUM MINIMUM MUL PRELU SQUARED_DIFFERENCE SUB"
COMPARISONS = "EQUAL GREATER GREATER_EQUAL LESS LESS_EQUAL"
OPTIONS = {
    "ADD": schema.AddOptionsT(potScaleInt16=False),
    "DIV": schema.DivOptionsT(),
    "LEAKY_RELU": schema.LeakyReluOptionsT(alpha=0.25),
    "MUL": schema.MulOptionsT(),
    "SUB": schema.SubOptionsT(potScaleInt16=False),
}


class Kernel(NamedTuple):
    operator: str
    description: str
    model: bytes


def quantised(tensor: Any, scale: float | None) -> Any:
    if scale is not None:
        tensor.quantization = schema.QuantizationParametersT(scale=[scale], zeroPoint=[0])
    return tensor


def activation(shape: Sequence[int], kind: int) -> Any:
    return quantised(schema.TensorT(shape=list(shape), type=kind), SCALES.get(kind))


def weights_and_bias(built: Model, shape: Sequence[int], channels: int, kind: int) -> list[Any]:
    if kind == Type.FLOAT32:
        return [built.weights(*shape), built.weights(channels)]
    values = np.random.default_rng(shape).integers(-127, 127, shape, np.int8)
    bias = (np.int32, Type.INT32) if kind == Type.INT8 else (np.int64, Type.INT64)
    scale = 1 / 512
    return [
        quantised(built.constant(values, Type.INT8), scale),
        quantised(built.constant(np.zeros(channels, bias[0]), bias[1]), scale * SCALES[kind]),
    ]


def finish(built: Model, operator: str, tensors: list[Any], options: Any = None) -> Kernel:
    """The last tensor is the operator's result, and the rest are its operands."""
    operands = list(range(len(tensors) - 1))
    step = built.operator(getattr(Code, operator), operands, len(operands), options)
    built.add_subgraph(tensors, [i for i in operands if tensors[i].buffer == 0], step)
    forms = [(each.type, each.shape) for each in tensors]
    return Kernel(operator, f"{forms} {vars(options) if options else ''}", serialise(built.model))


def window_kernel(
    operator: str, kind: int, taps: Sequence[int], growth: int, **fields: int
) -> Kernel:
    """`growth` multiplies the channels."""

    def extent(axis: int, letter: str) -> int:
        span = (taps[axis - 1] - 1) * fields.get(f"dilation{letter}Factor", 1) + 1
        starts = IMAGE[axis] if fields["padding"] == schema.Padding.SAME else IMAGE[axis] - span + 1
        return -(-starts // fields[f"stride{letter}"])

    built, channels = Model(), IMAGE[3] * growth
    if operator == "CONV_2D":
        constants = weights_and_bias(built, (channels, *taps, IMAGE[3]), channels, kind)
        options = schema.Conv2DOptionsT(**fields)
    elif operator == "DEPTHWISE_CONV_2D":
        constants = weights_and_bias(built, (1, *taps, channels), channels, kind)
        options = schema.DepthwiseConv2DOptionsT(depthMultiplier=growth, **fields)
    else:
        constants = []
        options = schema.Pool2DOptionsT(filterHeight=taps[0], filterWidth=taps[1], **fields)
    result = activation((IMAGE[0], extent(1, "H"), extent(2, "W"), channels), kind)
    return finish(built, operator, [activation(IMAGE, kind), *constants, result], options)


def window_kernels() -> Iterator[Kernel]:
    strides = (1, 1), (2, 2), (3, 1), (1, 3)
    paddings = schema.Padding.SAME, schema.Padding.VALID
    windows = (1, 1), (3, 3), (4, 2)
    for kind, taps, (down, across), padding in itertools.product(TYPES, windows, strides, paddings):
        fields = {"strideH": down, "strideW": across, "padding": padding}
        for pool in "AVERAGE_POOL_2D", "L2_POOL_2D", "MAX_POOL_2D":
            yield window_kernel(pool, kind, taps, 1, **fields)
        for (tall, wide), growth in itertools.product([(1, 1), (2, 2), (1, 3)], [1, 2, 3]):
            dilated = fields | {"dilationHFactor": tall, "dilationWFactor": wide}
            yield window_kernel("CONV_2D", kind, taps, growth, **dilated)
            yield window_kernel("DEPTHWISE_CONV_2D", kind, taps, growth, **dilated)


def elementwise_kernels() -> Iterator[Kernel]:
    for kind in TYPES:
        for operator in UNARY.split():
            tensors = [activation(IMAGE, kind)] * 2
            yield finish(Model(), operator, tensors, OPTIONS.get(operator))
        for other in set(TYPES) - {kind}:
            for operator in "CAST", "DEQUANTIZE" if other == Type.FLOAT32 else "QUANTIZE":
                yield finish(Model(), operator, [activation(IMAGE, kind), activation(IMAGE, other)])
        for operator in BINARY.split() + COMPARISONS.split():
            smaller = [] if operator == "ADD_N" else [(4,), (1, 9, 1, 4), (2, 1, 1, 1)]
            result = activation(IMAGE, Type.BOOL if operator in COMPARISONS.split() else kind)
            for shape, is_swapped in itertools.product([IMAGE, *smaller], [False, True]):
                operands = [activation(IMAGE, kind), activation(shape, kind)]
                if is_swapped:
                    operands.reverse()
                yield finish(Model(), operator, [*operands, result], OPTIONS.get(operator))


def product_kernels() -> Iterator[Kernel]:
    for kind, width in itertools.product(TYPES, [3, 4, 12]):
        built, result = Model(), activation((*ROWS[:2], width), kind)
        constants = weights_and_bias(built, (width, ROWS[2]), width, kind)
        options = schema.FullyConnectedOptionsT(keepNumDims=True)
        yield finish(
            built, "FULLY_CONNECTED", [activation(ROWS, kind), *constants, result], options
        )
        for is_transposed in False, True:
            shape = (ROWS[0], width, ROWS[2]) if is_transposed else (ROWS[0], ROWS[2], width)
            tensors = [activation(ROWS, kind), activation(shape, kind), result]
            options = schema.BatchMatMulOptionsT(adjY=is_transposed)
            yield finish(Model(), "BATCH_MATMUL", tensors, options)


def kernels() -> Iterator[Kernel]:
    return itertools.chain(window_kernels(), elementwise_kernels(), product_kernels())
