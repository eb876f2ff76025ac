"""A whole training step as one graph. PyTorch is imported only when one is asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from memplan._errors import needing_extra
from memplan.torch._graph import TorchGraph, to_graph

if TYPE_CHECKING:
    import torch

    from memplan.torch._step_tracing import Trainer


@dataclass(frozen=True, eq=False)
class TrainingStep:
    """What `training_step` returns. `graph` is that of the FX `module`, which returns the loss."""

    graph: TorchGraph
    module: "torch.fx.GraphModule" = field(repr=False)
    _trainer: "Trainer" = field(repr=False)

    def arguments(self, inputs: Sequence[Any], targets: Sequence[Any] = ()) -> list[Any]:
        """The values of the `module`'s placeholders, for a batch like the traced one.

        They include the model's and the optimizer's own tensors, which a run updates.
        """
        return self._trainer.arguments(inputs, targets)


def training_step(
    model: "torch.nn.Module",
    loss: Callable[..., "torch.Tensor"],
    optimizer: "torch.optim.Optimizer",
    inputs: Sequence[Any],
    targets: Sequence[Any] = (),
    *,
    name: str = "training",
    costs: Literal["estimated", "measured"] | Mapping[str, float] = "estimated",
) -> TrainingStep:
    """Traces `loss(model(*inputs), *targets)`, its backward pass and the optimizer's step.

    The batch and the gradients are in the arena. The weights, the buffers and the optimizer's state
    are the caller's, and tracing does not change them. The learning rate and the optimizer's other
    numbers become constants. `name` and `costs` are as for `to_graph`.
    """
    with needing_extra("torch"):
        from memplan.torch._step_tracing import Trainer

    trainer = Trainer(model, loss, optimizer)
    module, examples, owned = trainer.trace(inputs, targets)
    graph = to_graph(module, examples, external=owned, name=name, costs=costs)
    return TrainingStep(graph, module, trainer)
