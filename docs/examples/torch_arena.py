"""Runs a PyTorch program node by node, with every result at its planned place in one arena."""

import operator
from typing import Any

import torch
from torch.utils import _pytree as pytree

import memplan
import memplan.torch


def run(
    module: torch.fx.GraphModule,
    values: list[Any],
    graph: memplan.torch.TorchGraph,
    plan: memplan.Plan,
    device: str = "host",
) -> Any:
    """One run, in an arena of its own."""
    return run_in_arena(module, values, graph, memplan.Arena(plan, device))


def run_in_arena(
    module: torch.fx.GraphModule,
    values: list[Any],
    graph: memplan.torch.TorchGraph,
    arena: memplan.Arena,
    dims: dict[str, int] | None = None,
    index: int = 0,
) -> Any:
    """Runs the FX `module` on `values`, one for each placeholder. Those of state are not used.

    `graph` came from `to_graph`, and is graph `index` of the arena's plan. If it has ranges, `dims`
    is the point that `values` are at.
    """
    planned = arena.plan.graphs[index]
    # A result that is copied home is first written elsewhere.
    first_places = {copy.source.name: copy.source for copy in planned.copies}

    # A result that is recomputed has another place each time, so the step matters.
    def tensor(name: str | memplan.Placement, step: int | None = None) -> torch.Tensor:
        return graph.tensor(arena, name, graph=index, dims=dims, step=step)

    def settle(name: str, value: Any, step: int | None) -> Any:
        if value is None or name not in planned.tensors:
            return value
        place = tensor(first_places.get(name, name), step)
        if value.data_ptr() == place.data_ptr():
            return value  # A view or an in-place result is there already.
        # An expanded tensor repeats its elements, and PyTorch refuses to write one twice.
        strides = zip(value.stride(), place.stride(), strict=True)
        once = tuple(slice(1) if pair == (0, 0) else slice(None) for pair in strides)
        place[once].copy_(value[once])
        return place

    def settle_all(node: torch.fx.Node, result: Any, step: int | None = None) -> Any:
        if isinstance(result, torch.Tensor):
            return settle(node.name, result, step)
        leaves, structure = pytree.tree_flatten(result)
        return structure.unflatten(
            [settle(f"{node.name}.{i}", leaf, step) for i, leaf in enumerate(leaves)]
        )

    interpreter = torch.fx.Interpreter(module)
    results = interpreter.env
    nodes = {node.name: node for node in module.graph.nodes}
    with torch.no_grad():
        for node, value in zip(module.graph.find_nodes(op="placeholder"), values, strict=True):
            is_state = node.name in graph.state
            results[node] = tensor(node.name) if is_state else settle_all(node, value)
        for node in module.graph.find_nodes(op="get_attr"):
            results[node] = operator.attrgetter(node.target)(module)
        for position, step in enumerate(planned.steps):
            if source := graph.assignments.get(step.name):
                tensor(first_places.get(step.name, step.name)).copy_(results[nodes[source]])
            else:
                node = nodes[step.name]
                results[node] = settle_all(node, interpreter.run_node(node), position)
            for copy in (each for each in planned.copies if each.after == position):
                at_home = tensor(copy.target).copy_(tensor(copy.source))
                if copy.target.name in nodes:
                    results[nodes[copy.target.name]] = at_home
        return interpreter.run_node(module.graph.output_node())


def main() -> None:
    model = torch.nn.TransformerEncoderLayer(64, 4, 256, batch_first=True).eval()
    x = torch.randn(1, 32, 64)
    program = torch.export.export(model, (x,))

    graph = memplan.torch.to_graph(program)
    plan = memplan.plan(graph, order="min-peak")

    weights = [program.state_dict[name] for name in program.graph_signature.parameters]
    (y,) = run(program.graph_module, [*weights, x], graph, plan)
    torch.testing.assert_close(y, model(x))
    print(f"{plan.arena_bytes} bytes; the output matches eager PyTorch")


if __name__ == "__main__":
    main()
