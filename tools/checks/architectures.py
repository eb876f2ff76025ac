"""Small models of well-known architectures, with random weights and symbolic dimensions."""

from collections.abc import Iterator
from dataclasses import dataclass

import torch
import torchvision
import transformers

# An input's extents: a number, or the name of a dimension.
Extents = tuple[int | str, ...]

LAYERS, HEADS, KV_HEADS, HIDDEN = 2, 4, 2, 64
TRANSFORMER = {
    "num_hidden_layers": LAYERS,
    "num_attention_heads": HEADS,
    "hidden_size": HIDDEN,
    "intermediate_size": 96,
}
TEXT = {**TRANSFORMER, "vocab_size": 100, "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}


@dataclass(frozen=True)
class Input:
    extents: Extents
    dtype: torch.dtype = torch.float32


@dataclass(frozen=True)
class Architecture:
    name: str
    module: torch.nn.Module
    inputs: dict[str, Input]


IMAGE = Input(("batch_size", 3, "height", "width"))
TOKENS = Input(("batch_size", "sequence_length"), torch.int64)


class Positional(torch.nn.Module):
    """Gives a `transformers` model what exporters need: tensors in order, and tensors out."""

    def __init__(self, model: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.model = model
        self.names = names

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model(**dict(zip(self.names, inputs, strict=True)))[0]


class DecodeStep(torch.nn.Module):
    """Takes the ids, the mask, then each layer's keys and values. Returns logits and the cache."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: torch.Tensor) -> list[torch.Tensor]:
        ids, mask, *past = inputs
        cache = transformers.DynamicCache()
        for layer, (keys, values) in enumerate(zip(past[::2], past[1::2], strict=True)):
            cache.update(keys, values, layer)
        logits = self.model(input_ids=ids, attention_mask=mask, past_key_values=cache).logits
        return [logits, *(half for layer in cache.layers for half in (layer.keys, layer.values))]


class Tagger(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = torch.nn.Embedding(100, 24)
        self.gru = torch.nn.GRU(24, 20, num_layers=2, bidirectional=True, batch_first=True)
        self.lstm = torch.nn.LSTM(40, 16, batch_first=True)
        self.tags = torch.nn.Linear(16, 7)

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        states, _ = self.gru(self.embed(inputs[0]))
        states, _ = self.lstm(states)
        return self.tags(states).log_softmax(-1)


class Classifier(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.model(*inputs).softmax(-1)


def from_config(name: str, config: transformers.PretrainedConfig, **inputs: Input) -> Architecture:
    model = transformers.AutoModel.from_config(config)
    return Architecture(name, Positional(model, list(inputs)), inputs)


def decoder(name: str, config: transformers.PretrainedConfig) -> Architecture:
    inputs = {
        "input_ids": Input(("batch_size", 1), torch.int64),
        "attention_mask": Input(("batch_size", "total_length"), torch.int64),
    }
    cache = Input(("batch_size", KV_HEADS, "past_length", HIDDEN // HEADS))
    inputs |= {f"past_{half}_{i}": cache for i in range(LAYERS) for half in ("keys", "values")}
    model = transformers.AutoModelForCausalLM.from_config(config)
    return Architecture(name, DecodeStep(model), inputs)


def architectures() -> Iterator[Architecture]:
    convnext = transformers.ConvNextConfig(hidden_sizes=[8, 16, 24, 32], depths=[1, 1, 2, 1])
    yield from_config("convnext", convnext, pixel_values=IMAGE)
    blocks = torchvision.models.regnet.BlockParams.from_init_params(
        depth=5, w_0=16, w_a=12, w_m=2, group_width=8, se_ratio=0.25
    )
    regnet = torchvision.models.RegNet(blocks, num_classes=10)
    yield Architecture("regnet", Classifier(regnet), {"image": IMAGE})
    # The dynamo exporter writes a GRU's length into the model, so that cannot vary.
    yield Architecture("gru_tagger", Tagger(), {"tokens": Input(("batch_size", 12), torch.int64)})

    deberta = transformers.DebertaV2Config(
        **TEXT, relative_attention=True, position_buckets=16, pos_att_type=["p2c", "c2p"]
    )
    yield from_config("deberta_v2", deberta, input_ids=TOKENS, attention_mask=TOKENS)

    wav2vec2 = transformers.Wav2Vec2Config(**TEXT, conv_dim=[16] * 7)
    yield from_config("wav2vec2", wav2vec2, input_values=Input(("batch_size", "samples")))

    vision = {**TRANSFORMER, "image_size": 32, "patch_size": 8}
    clip = transformers.CLIPConfig(text_config=TEXT, vision_config=vision)
    yield from_config("clip", clip, input_ids=TOKENS, pixel_values=Input(("batch_size", 3, 32, 32)))

    yield decoder("qwen2", transformers.Qwen2Config(**TEXT, num_key_value_heads=KV_HEADS))
    yield decoder("phi", transformers.PhiConfig(**TEXT, num_key_value_heads=KV_HEADS))
