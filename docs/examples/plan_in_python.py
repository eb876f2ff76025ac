"""Builds a graph, plans it, and computes with NumPy in its arena."""

import numpy as np

import memplan

shape = (8, 1024)
graph = memplan.Graph(
    tensors={name: {"shape": shape, "dtype": "f32"} for name in ("x", "h", "y")},
    ops=[
        {"name": "double", "in": ["x"], "out": ["h"]},
        {"name": "relu", "in": ["h"], "out": ["y"], "inplace": {"y": "h"}},
    ],
    inputs=["x"],
    outputs=["y"],
)
plan = memplan.plan(graph)
print(plan)

arena = memplan.Arena(plan, "host")
x, h, y = (np.from_dlpack(arena.tensor(name, "f32", shape)) for name in ("x", "h", "y"))
x[:] = 21
np.multiply(x, 2, out=h)
np.maximum(h, 0, out=y)
print(y[0, 0], "at offset", plan.tensors["y"].offset)
