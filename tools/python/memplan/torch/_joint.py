"""AOTAutograd's joint graph of a forward and a backward pass, as a graph to plan.

One more operator stands for the caller's code between the passes. It reads the outputs and writes
their gradients, which AOTAutograd calls tangents.
"""

import functools
from dataclasses import dataclass
from typing import Any

import torch
from torch._functorch._aot_autograd.descriptors import InputMutationAOTOutput
from torch.fx import Node
from torch.utils import _pytree as pytree

from memplan._errors import Note
from memplan._inputs import Graph, Use
from memplan._worker import warn
from memplan.torch._costs import estimated_costs
from memplan.torch._describe import describe, fixed_sizes, single_runs
from memplan.torch._dynamic import at_current_sizes
from memplan.torch._gradients import lay_out_gradients
from memplan.torch._program import Program
from memplan.torch._state import State
from memplan.torch._timing import measured_costs
from memplan.torch._trace import Trace, fake_mode, trace_program
from memplan.torch._variants import Variants, load_fixed

# No node can have this name.
BOUNDARY = "backward:start"

aten = torch.ops.aten


@dataclass(frozen=True)
class Passes:
    """Names of nodes. The caller changes the inputs that are `mutated_between` the passes."""

    forward: set[str]
    outputs: list[str]
    tangents: list[str]
    mutated_between: list[str]


def is_tangent(node: Node) -> bool:
    return node.op == "placeholder" and "tangents" in str(node.target)


def prepare_passes(joint: torch.fx.GraphModule, output_count: int) -> Passes:
    """Edits `joint`, so that its forward pass comes first and can be run again."""
    graph = joint.graph
    lay_out_gradients(graph)
    placeholders = graph.find_nodes(op="placeholder")
    tangents = [node for node in placeholders if is_tangent(node)]
    outputs = pytree.tree_leaves(graph.output_node().args)[:output_count]

    calls = [node for node in graph.nodes if node.op == "call_function"]
    # The copies to mutated inputs are listed after the backward pass.
    copies = [node for node in calls if _tag(node) == "must_be_in_forward"]
    last = max((node for node in calls if _tag(node) == "is_forward"), default=placeholders[-1])
    for copy in copies:
        if copy > last:
            last.append(copy)
            last = copy

    mutated_between = _mutated_by_the_caller(graph)
    mutated = [node.args[0] for node in copies if node.target is aten.copy_.default]
    snapshots = [_read_from_snapshot(node) for node in dict.fromkeys(mutated + mutated_between)]
    forward = [node for node in calls if node <= last] + [node for node in snapshots if node]
    return Passes(
        forward={node.name for node in forward},
        outputs=[node.name for node in outputs if isinstance(node, Node)],
        tangents=[node.name for node in tangents],
        mutated_between=[node.name for node in mutated_between],
    )


def describe_passes(module: torch.fx.GraphModule, passes: Passes | None, costs: str) -> Graph:
    """Without `passes` there is no backward pass. The inputs are the caller's."""
    mode = fake_mode()
    with mode:
        placeholders = module.graph.find_nodes(op="placeholder")
        examples = {node.name: at_current_sizes(node.meta.get("val")) for node in placeholders}
    external = set(examples).difference(passes.tangents if passes else [])
    trace = trace_program(Program(module, examples, external, recorded=set()), mode)

    times = measured_costs(trace) if costs == "measured" else estimated_costs(trace)
    description, notes = describe(trace, functools.partial(fixed_sizes, trace), State(), times)
    for note in notes:
        warn(Note(note))
    description["name"] = "training" if passes else "inference"
    description["cost_basis"] = "measured" if costs == "measured" else "operations"
    once = single_runs(trace)
    if passes:
        _add_boundary(description, trace, passes)
        once |= {BOUNDARY, *_writers_of_outputs(trace, passes)}
    variants = Variants(description, load_fixed, once, permissions={})
    return variants.graph_for(Use(may_recompute=True))


def _tag(node: Node) -> str | None:
    tag: str | None = node.meta.get("partitioner_tag")
    return tag


def _mutated_by_the_caller(graph: torch.fx.Graph) -> list[Node]:
    """AOTAutograd returns some inputs' new values, and copies them after the forward pass."""
    outputs = pytree.tree_leaves(graph.output_node().meta.get("desc", []))
    mutated = [each.mutated_input for each in outputs if isinstance(each, InputMutationAOTOutput)]
    return [node for node in graph.find_nodes(op="placeholder") if node.meta.get("desc") in mutated]


def _read_from_snapshot(mutated: Node) -> Node | None:
    """Lets the readers of an input run again after it has changed, as batch norm's must."""
    readers = [
        user
        for user in mutated.users
        if user.op != "output"
        and not (user.target is aten.copy_.default and user.args[0] is mutated)
    ]
    # A copy may lie otherwise in its storage.
    counts_offsets = any("as_strided" in str(reader.target) for reader in readers)
    if counts_offsets or all(reader.target is aten.clone.default for reader in readers):
        return None
    graph, value = mutated.graph, mutated.meta["val"]
    with graph.inserting_after(graph.find_nodes(op="placeholder")[-1]), value.fake_mode:
        snapshot = graph.create_node(
            "call_function", aten.clone.default, (mutated,), name=f"old_{mutated.name}"
        )
        snapshot.meta["val"] = value.detach().clone()
    for reader in readers:
        reader.replace_input_with(mutated, snapshot)
    return snapshot


def _tensors_named(names: list[str], trace: Trace) -> list[str]:
    """Some nodes are numbers."""
    return [name for name in dict.fromkeys(names) if name in trace.tensors]


def _writers_of_outputs(trace: Trace, passes: Passes) -> set[str]:
    """The caller holds the outputs' first instances, so another would only add to them."""
    held = {trace.tensors[name][0].name for name in _tensors_named(passes.outputs, trace)}
    return {call.node.name for call in trace.calls if held.intersection(call.created)}


def _add_boundary(description: dict[str, Any], trace: Trace, passes: Passes) -> None:
    forward = [each for each in description["ops"] if each["name"] in passes.forward]
    backward = [each for each in description["ops"] if each["name"] not in passes.forward]
    # Whatever else the forward pass makes only for the backward pass may wait until then.
    due = [
        call.node.name
        for call in trace.calls
        if call.node.name in passes.forward
        and (call.keeps_order or call.updates or call.node.name in passes.outputs)
    ]
    boundary = {
        "name": BOUNDARY,
        "in": _tensors_named(passes.outputs, trace),
        "out": description["inputs"],
        "updates": _tensors_named(passes.mutated_between, trace),
        "after": due,
    }
    for operator in backward:
        operator["after"].append(BOUNDARY)
    description |= {"ops": [*forward, boundary, *backward], "inputs": []}
