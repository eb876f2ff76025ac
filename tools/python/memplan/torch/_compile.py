"""Takes a graph from Dynamo through AOTAutograd, with the planner as its partitioner."""

import functools
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import torch
from torch._dynamo.backends.common import aot_autograd
from torch._dynamo.backends.debugging import boxed_nop
from torch._guards import TracingContext
from torch._subclasses.fake_tensor import unset_fake_temporarily

from memplan._errors import Error
from memplan._inputs import Graph
from memplan._plan import Plan
from memplan.torch._dropout import SPLIT_DROPOUT
from memplan.torch._dynamic import guard_exact_sizes, guard_no_larger
from memplan.torch._graph_breaks import refuse_graph_break
from memplan.torch._joint import Passes, describe_passes, prepare_passes
from memplan.torch._unroll import split_passes, unroll


def compile_module(
    module: torch.fx.GraphModule,
    example_inputs: Sequence[Any],
    planner: Callable[[Graph], Plan],
    costs: str,
) -> Callable[..., Any]:
    def order_of(graph: torch.fx.GraphModule, passes: Passes | None) -> list[str]:
        with unset_fake_temporarily(), torch._C._DisableAutocast():
            found = planner(describe_passes(graph, passes, costs))
        guard_no_larger(graph)
        return [step.name for step in found.graphs[0].steps]

    def partition(
        joint: torch.fx.GraphModule, _inputs: Any, *, num_fwd_outputs: int, **_unused: Any
    ) -> tuple[torch.fx.GraphModule, torch.fx.GraphModule]:
        passes = prepare_passes(joint, num_fwd_outputs)
        return split_passes(unroll(joint, order_of(joint, passes)), num_fwd_outputs)

    def compile_inference(graph: torch.fx.GraphModule, inputs: Any) -> Any:
        return boxed_nop(unroll(graph, order_of(graph, None)), inputs)

    compiler = aot_autograd(
        fw_compiler=_compile_forward,
        bw_compiler=_compile_backward,
        inference_compiler=compile_inference,
        partition_fn=partition,
        decompositions=SPLIT_DROPOUT,
        keep_inference_input_mutations=True,
    )
    try:
        refuse_graph_break(module)
        compiled: Callable[..., Any] = compiler(module, example_inputs)
    except Error as error:
        # Dynamo would wrap the error in its own or, with `suppress_errors`, run with no budget.
        guard_exact_sizes(module)
        return functools.partial(_raise, error)
    return compiled


def _compile_forward(graph: torch.fx.GraphModule, inputs: Any) -> Any:
    # No saved tensor is overwritten. Without this, PyTorch may refuse `retain_graph=True`.
    TracingContext.get().fw_metadata.bw_donated_idxs = []
    return boxed_nop(graph, inputs)


def _compile_backward(graph: torch.fx.GraphModule, inputs: Any) -> Any:
    run = boxed_nop(graph, inputs)

    # The graph has its casts already, and a rerun must not get others.
    def without_autocast(arguments: list[Any]) -> Any:
        with torch._C._DisableAutocast():
            return run(arguments)

    return functools.update_wrapper(without_autocast, run)


def _raise(error: Error, *_arguments: Any) -> NoReturn:
    raise error.with_traceback(None)
