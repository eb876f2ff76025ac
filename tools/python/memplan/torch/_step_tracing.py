"""Traces a model, its loss and its optimizer into one FX graph, on fake tensors.

The passes are made functional, since what is updated in place is rarely recomputed. The optimizer
stays in place, so each gradient can be freed as soon as it has been applied.
"""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.experimental.proxy_tensor import make_fx
from torch.utils import _pytree as pytree

from memplan._errors import BadInputError
from memplan.torch._dropout import SPLIT_DROPOUT
from memplan.torch._effects import tensors_in
from memplan.torch._stand_ins import (
    OptimizerState,
    Weights,
    call_model,
    refuse_hooks,
    state_by_name,
    step_optimizer,
    write_back,
)
from memplan.torch._trace import fake_mode


class Trainer:
    def __init__(
        self,
        model: torch.nn.Module,
        loss: Callable[..., torch.Tensor],
        optimizer: torch.optim.Optimizer,
    ) -> None:
        self._model, self._loss, self._optimizer = model, loss, optimizer
        self._names = {weight: name for name, weight in model.named_parameters()}
        optimized = [weight for group in optimizer.param_groups for weight in group["params"]]
        if any(weight not in self._names for weight in optimized):
            raise BadInputError(
                "the optimizer has a parameter that the model lacks; make it from "
                "model.parameters(), or give a module that holds them all"
            )
        self._trained = [self._names[weight] for weight in optimized if weight.requires_grad]
        if not self._trained:
            raise BadInputError("no parameter of the optimizer requires a gradient; unfreeze one")
        refuse_hooks(model, optimizer)
        self._traced_state_count = 0
        self._traced_batch = ""

    def trace(
        self, inputs: Sequence[Any], targets: Sequence[Any]
    ) -> tuple[torch.fx.GraphModule, list[Any], list[str]]:
        """The graph, an example for each placeholder, and the names of those that last."""
        batch = _batch_of(inputs, targets)
        mode = fake_mode()
        self._traced_batch = _text_of(batch)
        real = self._weights(), self._state(), batch
        weights, state, batch = pytree.tree_map_only(torch.Tensor, mode.from_tensor, real)
        try:
            with mode, enable_python_dispatcher():
                # One example may stand for both an input and a target.
                batch = pytree.tree_map_only(torch.Tensor, _of_unknown_value, batch)
                passes = self._trace_passes(weights, batch)
                # An optimizer makes its state in its first step, which is unlike the later ones.
                with mode.shape_env.ignore_fresh_unbacked_symbols():
                    _, state = self._step(passes, weights, state, batch)
                state = pytree.tree_map_only(torch.Tensor, _of_unknown_value, state)
                module = _trace(
                    functools.partial(self._later_step, passes), (weights, state, batch)
                )
        except BadInputError:
            raise
        except Exception as error:
            raise BadInputError(
                "the step does not run on fake tensors; check the batch, and that neither the "
                f"model nor the optimizer branches on data: {error}"
            ) from error
        _remove_profiler_marks(module.graph)
        self._traced_state_count = len(tensors_in(state))
        lasting = _name_placeholders(module, weights, state, batch)
        return module, tensors_in((weights, state, batch)), lasting

    def arguments(self, inputs: Sequence[Any], targets: Sequence[Any]) -> list[Any]:
        state = self._state()
        if len(tensors_in(state)) != self._traced_state_count:
            raise BadInputError(
                "the optimizer has not made the state that the step updates; take one ordinary "
                "step first, or load its state_dict"
            )
        batch = _batch_of(inputs, targets)
        if _text_of(batch) != self._traced_batch:
            raise BadInputError(
                f"the step was traced for {self._traced_batch}, not {_text_of(batch)}; "
                "trace one for each kind of batch"
            )
        return tensors_in((self._weights(), state, batch))

    def _weights(self) -> Weights:
        named = dict(self._model.named_parameters()) | dict(self._model.named_buffers())
        return {name: tensor.detach() for name, tensor in named.items()}

    def _state(self) -> OptimizerState:
        kept = state_by_name(self._optimizer, self._names)
        return {name: kept[name] for name in kept if name in self._trained}

    def _trace_passes(self, weights: Weights, batch: Any) -> torch.fx.GraphModule:
        """The graph returns the loss, and each trained weight's gradient or None."""

        def passes(weights: Weights, batch: Any) -> list[torch.Tensor | None]:
            inputs, targets = batch
            trained = {name: weights[name].detach().requires_grad_() for name in self._trained}
            with torch.enable_grad():
                outputs, assigned = call_model(self._model, weights | trained, inputs)
                loss = self._loss(outputs, *targets)
            if not isinstance(loss, torch.Tensor) or loss.numel() != 1:
                raise BadInputError("the loss is not a tensor of one element; take its mean")
            gradients = torch.autograd.grad(loss, list(trained.values()), allow_unused=True)
            for name, value in assigned.items():
                weights[name].copy_(value.detach())
            return [loss.detach(), *gradients]

        module = _trace(passes, (weights, batch), SPLIT_DROPOUT)
        return _functionalized(module, tensors_in((weights, batch)))

    def _step(
        self, passes: torch.fx.GraphModule, weights: Weights, state: OptimizerState, batch: Any
    ) -> tuple[torch.Tensor, OptimizerState]:
        loss, *gradients = passes(*tensors_in((weights, batch)))
        for name, gradient in zip(self._trained, gradients, strict=True):
            weights[name].grad = gradient
        afterwards = step_optimizer(self._optimizer, self._names, weights, state)
        for name in self._trained:
            weights[name].grad = None
        return loss, afterwards

    def _later_step(
        self, passes: torch.fx.GraphModule, weights: Weights, state: OptimizerState, batch: Any
    ) -> torch.Tensor:
        loss, afterwards = self._step(passes, weights, state, batch)
        write_back(state, afterwards)
        return loss


def _batch_of(inputs: Sequence[Any], targets: Sequence[Any]) -> Any:
    if isinstance(inputs, torch.Tensor) or isinstance(targets, torch.Tensor):
        raise TypeError("inputs and targets are tuples of arguments; write (x,) and (y,)")
    return tuple(inputs), tuple(targets)


def _text_of(batch: Any) -> str:
    """All of it that a trace depends on."""
    return repr(
        pytree.tree_map_only(torch.Tensor, lambda each: f"{each.dtype}{list(each.shape)}", batch)
    )


def _of_unknown_value(like: torch.Tensor) -> torch.Tensor:
    """A fake tensor that counts steps remembers its number, which would be traced as a constant."""
    return torch.empty_strided(like.shape, like.stride(), dtype=like.dtype, device=like.device)


def _trace(
    function: Callable[..., Any], arguments: tuple[Any, ...], decompositions: Any = None
) -> torch.fx.GraphModule:
    """The graph takes the tensors among the arguments. The other leaves become constants."""
    leaves, structure = pytree.tree_flatten(arguments)

    def of_tensors(*tensors: torch.Tensor) -> Any:
        given = iter(tensors)
        filled = [next(given) if isinstance(leaf, torch.Tensor) else leaf for leaf in leaves]
        return function(*structure.unflatten(filled))

    return make_fx(of_tensors, decompositions)(*tensors_in(leaves))


def _functionalized(module: torch.fx.GraphModule, examples: list[Any]) -> torch.fx.GraphModule:
    """What it mutates among its inputs, such as running statistics, is copied there at the end."""
    functional = make_fx(torch.func.functionalize(module))(*examples)
    functional.graph.eliminate_dead_code()
    functional.recompile()
    return functional


def _remove_profiler_marks(graph: torch.fx.Graph) -> None:
    for node in reversed(graph.nodes):
        if getattr(node.target, "namespace", None) == "profiler":
            graph.erase_node(node)


def _name_placeholders(
    module: torch.fx.GraphModule, weights: Weights, state: OptimizerState, batch: Any
) -> list[str]:
    """Returns the names of the weights and of the optimizer's state."""
    inputs, targets = batch
    wanted = [f"model_{name}" for name in weights]
    wanted += [
        f"optimizer_{name}_{key}"
        for name, kept in state.items()
        for key, value in kept.items()
        for _ in tensors_in(value)
    ]
    lasting_count = len(wanted)
    wanted += [f"input_{index}" for index, _ in enumerate(tensors_in(inputs))]
    wanted += [f"target_{index}" for index, _ in enumerate(tensors_in(targets))]

    placeholders = module.graph.find_nodes(op="placeholder")
    for node, name in zip(placeholders, wanted, strict=True):
        node._rename(name)
        node.target = node.name
    module.graph.set_codegen(torch.fx.CodeGen())
    module.recompile()
    return [node.name for node in placeholders[:lasting_count]]
