"""Small inputs that take the place of the files that a reader of the manual would bring."""

import pickle

import onnx
from onnx import TensorProto, helper


def write_table(path, steps):
    """In each step 50 lifetimes nest, as activations do in training, so any packer solves them."""
    rows = ["id,lower,upper,size\n"]
    for step in range(steps):
        begin, end = 100 * step, 100 * (step + 1)
        rows += [f"{step}_{i},{begin + i},{end - i},{256 * (1 + i % 13)}\n" for i in range(50)]
    path.write_text("".join(rows))


def write_decoder(path, new, past, total):
    """A model that grows its cache. The arguments are the extents of the tokens, old and new."""

    def tensor(name, *shape):
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", *shape])

    nodes = [
        helper.make_node("Concat", ["past.keys", "tokens"], ["present.keys"], axis=1),
        helper.make_node("MatMul", ["mask", "present.keys"], ["mixed"]),
    ]
    inputs = [tensor("tokens", new, 8), tensor("past.keys", past, 8), tensor("mask", new, total)]
    outputs = [tensor("mixed", new, 8), tensor("present.keys", total, 8)]
    graph = helper.make_graph(nodes, "decoder", inputs, outputs)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)]), path)


def write_snapshot(path):
    """A PyTorch memory snapshot, in which one block of a segment is allocated and freed."""
    size = 2**21
    blocks = [{"requested_size": size, "state": "inactive"}]
    segment = {"device": 0, "stream": 0, "address": 0, "total_size": size, "blocks": blocks}
    trace = [
        {"action": action, "addr": 0, "size": size, "stream": 0}
        for action in ("segment_alloc", "alloc", "free_requested", "free_completed")
    ]
    path.write_bytes(pickle.dumps({"segments": [segment], "device_traces": [trace]}))
