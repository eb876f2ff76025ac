#!/usr/bin/env python3
"""Makes the manual's models, with random weights. It needs `pip install onnx tensorflow-cpu`."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
import tensorflow as tf
from numpy.typing import NDArray

FOLDER = Path(__file__).parent

CNN = """
<ir_version: 9, opset_import: ["": 20]>
cnn (float[batch, 4, 32, 32] image) => (float[batch, 4] scores) {
    stem = Conv<pads = [1, 1, 1, 1]>(image, k1)
    skip = Relu(stem)
    inner = Conv<pads = [1, 1, 1, 1]>(skip, k2)
    active = Relu(inner)
    outer = Conv<pads = [1, 1, 1, 1]>(active, k3)
    joined = Add(outer, skip)
    pooled = GlobalAveragePool(joined)
    flat = Flatten(pooled)
    scores = Softmax(flat)
}
"""

DECODER = """
<ir_version: 9, opset_import: ["": 20]>
decoder (float[batch, 1, 16] token, float[batch, past, 16] past_keys)
    => (float[batch, 1, 16] mixed, float[batch, total, 16] present_keys) {
    query = MatMul(token, wq)
    key = MatMul(token, wk)
    present_keys = Concat<axis = 1>(past_keys, key)
    turned = Transpose<perm = [0, 2, 1]>(present_keys)
    scores = MatMul(query, turned)
    weights = Softmax(scores)
    mixed = MatMul(weights, present_keys)
}
"""

DETECTOR = """
<ir_version: 9, opset_import: ["": 20]>
detector (float[1000, 4] boxes, float[1000] scores, float threshold) => (float[kept, 4] best) {
    is_likely = Greater(scores, threshold)
    likely = Compress<axis = 0>(boxes, is_likely)
    best = Round(likely)
}
"""

draw = np.random.default_rng(0)


def weights(*shape: int) -> NDArray[Any]:
    return draw.standard_normal(shape, dtype=np.float32) / 4


def write_onnx(text: str, names: list[str], shape: tuple[int, ...]) -> None:
    model = onnx.parser.parse_model(text)
    for name in names:
        model.graph.initializer.append(onnx.numpy_helper.from_array(weights(*shape), name))
    onnx.save(model, FOLDER / f"{model.graph.name}.onnx")


def residual_block(image: Any) -> Any:
    def convolve(x: Any) -> Any:
        return tf.nn.relu(tf.nn.conv2d(x, weights(3, 3, 4, 4), 1, "SAME"))

    skip = convolve(image)
    return tf.reshape(convolve(convolve(skip)) + skip, (1, -1))


def write_tflite() -> None:
    image = tf.TensorSpec((1, 32, 32, 4), name="image")
    traced = tf.function(residual_block).get_concrete_function(image)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced])
    (FOLDER / "cnn.tflite").write_bytes(converter.convert())


if __name__ == "__main__":
    write_onnx(CNN, ["k1", "k2", "k3"], (4, 4, 3, 3))
    write_onnx(DECODER, ["wq", "wk"], (16, 16))
    write_onnx(DETECTOR, [], ())
    write_tflite()
