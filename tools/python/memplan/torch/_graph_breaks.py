"""Tells whether the graph that Dynamo is compiling is only a part of the model."""

import traceback
from types import FrameType

import torch
from torch._dynamo.symbolic_convert import InstructionTranslator

from memplan._errors import BadInputError

# Between `torch.compile` and the model's own code there are only these.
_CALLING_MODULES = {"torch._dynamo.eval_frame", "torch.nn.modules.module"}


def refuse_graph_break(module: torch.fx.GraphModule) -> None:
    reason = getattr(module, "compile_subgraph_reason", None)
    if reason is not None and reason.graph_break:
        places = [f"at {each.filename}:{each.lineno}" for each in reason.user_stack[-1:]]
        place = places[0] if places else "in it"
    elif not InstructionTranslator.current_tx().one_graph and (caller := _eager_caller()):
        place = f"in {caller.f_code.co_qualname} of {caller.f_code.co_filename}"
    else:
        return
    raise BadInputError(
        f"a budget covers the forward and backward pass of one graph, but the model has a graph "
        f"break {place}; pass fullgraph=True to torch.compile to see its cause, and remove that"
    )


def _eager_caller() -> FrameType | None:
    """After a break in a loop, Dynamo runs that function eagerly and compiles what it calls."""
    callers: list[FrameType] = []
    for frame, _ in traceback.walk_stack(None):
        module = frame.f_globals.get("__name__")
        if module == "torch._dynamo.convert_frame":
            callers = []
        elif module == "torch._dynamo.eval_frame" and frame.f_code.co_name == "compile_wrapper":
            return callers[0] if callers else None
        elif module not in _CALLING_MODULES:
            callers.append(frame)
    return None
