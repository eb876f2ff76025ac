"""A ResNet, a GPT-2 and a Llama from transformers, with random weights and random batches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
import transformers


@dataclass(frozen=True)
class Workload:
    """`blocks` are the modules that one would checkpoint. `batch` draws the model's keywords."""

    model: torch.nn.Module
    blocks: list[torch.nn.Module]
    batch: Callable[[], dict[str, torch.Tensor]]

    def on(self, device: str) -> "Workload":
        """Moves the model, and each batch that is drawn."""

        def draw() -> dict[str, torch.Tensor]:
            return {name: tensor.to(device) for name, tensor in self.batch().items()}

        return Workload(self.model.to(device), self.blocks, draw)


def resnet(batch: int = 16, side: int = 96, depths: tuple[int, ...] = (3, 4, 6, 3)) -> Workload:
    """ResNet-50's layers at half their width."""
    widths = [128, 256, 512, 1024][: len(depths)]
    config = transformers.ResNetConfig(
        embedding_size=32, hidden_sizes=widths, depths=list(depths), num_labels=100
    )
    # Otherwise the first call sets this, and the second is compiled anew.
    config.problem_type = "single_label_classification"
    model = transformers.ResNetForImageClassification(config)
    model.loss_type = "ForSequenceClassification"
    blocks = [layer for stage in model.resnet.encoder.stages for layer in stage.layers]

    def draw() -> dict[str, torch.Tensor]:
        images = torch.randn(batch, 3, side, side)
        return {"pixel_values": images, "labels": torch.randint(config.num_labels, (batch,))}

    return Workload(model.train(), blocks, draw)


def gpt2(batch: int = 4, tokens: int = 256, layers: int = 6, width: int = 256) -> Workload:
    """It has dropout of 0.1, and its output layer is tied to its embedding."""
    config = transformers.GPT2Config(
        n_layer=layers, n_embd=width, n_head=_heads(width), n_positions=tokens, **_TEXT
    )
    model = transformers.GPT2LMHeadModel(config)
    return _language_model(model, model.transformer.h, batch, tokens)


def llama(batch: int = 4, tokens: int = 256, layers: int = 6, width: int = 256) -> Workload:
    config = transformers.LlamaConfig(
        num_hidden_layers=layers,
        hidden_size=width,
        intermediate_size=width * 11 // 4,
        num_attention_heads=_heads(width),
        num_key_value_heads=_heads(width) // 2,
        **_TEXT,
    )
    model = transformers.LlamaForCausalLM(config)
    return _language_model(model, model.model.layers, batch, tokens)


_TEXT = {"vocab_size": 1024, "bos_token_id": 0, "eos_token_id": 0, "use_cache": False}


def _heads(width: int) -> int:
    return max(4, width // 64)


def _language_model(model: Any, blocks: Any, batch: int, tokens: int) -> Workload:
    # Without this, transformers logs a warning in the forward pass, which breaks the graph.
    model.loss_type = "ForCausalLM"

    def draw() -> dict[str, torch.Tensor]:
        text = torch.randint(model.config.vocab_size, (batch, tokens))
        return {"input_ids": text, "labels": text.clone()}

    return Workload(model.train(), list(blocks), draw)


WORKLOADS: dict[str, Callable[[], Workload]] = {"ResNet": resnet, "GPT-2": gpt2, "Llama": llama}

# Large enough that a GPU spends its time in kernels, and not in waiting for Python.
GPU_WORKLOADS: dict[str, Callable[[], Workload]] = {
    "ResNet": lambda: resnet(batch=256, side=224),
    "GPT-2": lambda: gpt2(batch=16, tokens=1024, width=1024),
    "Llama": lambda: llama(batch=16, tokens=1024, width=1024),
}
