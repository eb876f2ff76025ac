"""Copies of a model and an optimizer to trace, so that no fake tensor stays in the real ones."""

import collections
import copy
from typing import Any

import torch

from memplan._errors import BadInputError
from memplan.torch._effects import tensors_in

Weights = dict[str, torch.Tensor]
# By the name of its weight, what the optimizer keeps.
OptimizerState = dict[str, dict[str, Any]]


def refuse_hooks(model: torch.nn.Module, optimizer: Any) -> None:
    """The stand-ins have none, so the graph would leave out what they do."""
    hooked = [
        f"the parameter {name!r}"
        for name, weight in model.named_parameters()
        if weight._backward_hooks or weight._post_accumulate_grad_hooks
    ]
    if optimizer._optimizer_step_pre_hooks or optimizer._optimizer_step_post_hooks:
        hooked.append("the optimizer")
    if hooked:
        raise BadInputError(
            f"{hooked[0]} has a hook, which cannot be traced; do its work in the optimizer's "
            "step(), or train with memplan.torch.backend"
        )


def call_model(
    model: torch.nn.Module, weights: Weights, inputs: tuple[Any, ...]
) -> tuple[Any, Weights]:
    """The outputs, and the new tensor of each buffer that the model has assigned to."""
    held = tensors_in([vars(module) for module in model.modules()])
    stand_in = copy.deepcopy(model, {id(tensor): tensor for tensor in held})
    afterwards = dict(weights)
    outputs = torch.func.functional_call(stand_in, afterwards, inputs)
    buffers = dict(model.named_buffers())
    return outputs, {
        name: afterwards[name] for name in buffers if afterwards[name] is not weights[name]
    }


def step_optimizer(
    optimizer: Any, names: dict[torch.Tensor, str], weights: Weights, state: OptimizerState
) -> OptimizerState:
    """Returns the state afterwards. `names` are those of the optimizer's own weights."""
    stand_in = copy.copy(optimizer)
    stand_in.param_groups = [
        group | {"params": [weights[names[weight]] for weight in group["params"]]}
        for group in optimizer.param_groups
    ]
    stand_in.state = collections.defaultdict(dict)
    stand_in.state.update({weights[name]: dict(kept) for name, kept in state.items()})
    stand_in.step()
    return state_by_name(stand_in, {weights[name]: name for name in names.values()})


def state_by_name(optimizer: Any, names: dict[torch.Tensor, str]) -> OptimizerState:
    """In an order that does not depend on how the state came about."""
    return {
        name: dict(sorted(optimizer.state[weight].items()))
        for weight, name in names.items()
        if optimizer.state.get(weight)
    }


def write_back(state: OptimizerState, afterwards: OptimizerState) -> None:
    """A graph can change the caller's state only by writing to its tensors."""
    for name, kept in afterwards.items():
        for key, new in kept.items():
            old = state.get(name, {}).get(key)
            if new is old:
                continue
            if isinstance(new, torch.Tensor) and isinstance(old, torch.Tensor):
                old.copy_(new)
            elif tensors_in([old, new]) or new != old:
                raise BadInputError(
                    f"the optimizer's {key!r} changes from step to step, but is not a tensor; "
                    "keep it in one"
                )
