"""Generates tokens with a language model whose cache stays in one arena, under one plan.

    memplan plan model.onnx --dim batch=1..4 --dim seq=1..16 --dim past=0..63 \\
        --dim total=past+seq --tie 'present.*=past.*' -o plan.json
    python generate_onnx.py model.onnx plan.json --batch 1 3 --prompt 1 5 16

The model takes `input_ids`, its cache and perhaps `attention_mask` and `position_ids`. Its first
output is the logits. Each token is compared with that of an ordinary session, which is handed its
cache at every step.
"""

import argparse
import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from run_onnx import Arrays, Executor, open_session

import memplan

Tokens = NDArray[np.int64]
# Takes the new tokens and the number of earlier ones, and gives the logits.
Decoder = Callable[[Tokens, int], NDArray[Any]]


class LanguageModel:
    def __init__(self, model: onnx.ModelProto, plan: memplan.Plan) -> None:
        self.plan = plan
        self.executor = Executor(model, plan)
        self.session = open_session(model)
        self.shapes = {each.name: each.shape for each in self.session.get_inputs()}
        self.outputs = [each.name for each in self.session.get_outputs()]
        self.homes = {name: home for name in self.outputs if (home := plan.tensors[name].home)}
        self.types = {each.name: each.type.tensor_type.elem_type for each in model.graph.input}
        self.vocabulary = self.session.get_outputs()[0].shape[-1]
        self.cache: Arrays = {}

    def point(self, tokens: Tokens, past: int) -> dict[str, int]:
        """Raises an error if the plan does not cover it."""
        point = dict(zip(self.shapes["input_ids"], tokens.shape, strict=True))
        for extent in self.shapes[next(iter(self.homes.values()))]:
            if isinstance(extent, str):
                point.setdefault(extent, past)
        return self.plan.at(point).graphs[0].dims

    def blank_cache(self, tokens: Tokens, past: int) -> Arrays:
        point = self.point(tokens, past)
        return {
            name: np.zeros(
                [point.get(extent, extent) for extent in self.shapes[name]],
                onnx.helper.tensor_dtype_to_np_dtype(self.types[name]),
            )
            for name in self.homes.values()
        }

    def feeds(self, tokens: Tokens, past: int) -> Arrays:
        batch, count = tokens.shape
        usual = {
            "input_ids": tokens,
            "attention_mask": np.ones((batch, past + count), np.int64),
            "position_ids": np.tile(np.arange(past, past + count), (batch, 1)),
        }
        return {name: value for name, value in usual.items() if name in self.shapes}

    def decode_in_arena(self, tokens: Tokens, past: int) -> NDArray[Any]:
        feeds = self.feeds(tokens, past)
        self.executor.rehearse(self.blank_cache(tokens, past) | feeds)
        return self.executor.run(feeds)[self.outputs[0]]

    def decode_in_session(self, tokens: Tokens, past: int) -> NDArray[Any]:
        if past == 0:
            self.cache = self.blank_cache(tokens, past)
        results = self.session.run(self.outputs, self.cache | self.feeds(tokens, past))
        by_name: Arrays = dict(zip(self.outputs, results, strict=True))
        self.cache = {home: by_name[name] for name, home in self.homes.items()}
        return by_name[self.outputs[0]]


def generate(decode: Decoder, prompt: Tokens, count: int) -> Tokens:
    """The prompt, and after it the likeliest token, `count` times."""
    text, past = prompt, 0
    for _ in range(count):
        logits = decode(text[:, past:], past)
        past = text.shape[1]
        text = np.hstack([text, logits[:, -1:].argmax(axis=-1)])
    return text


def main() -> int:
    parser = argparse.ArgumentParser(description="Generate tokens in a planned arena.")
    parser.add_argument("model")
    parser.add_argument("plan")
    parser.add_argument("--batch", type=int, nargs="+", default=[1], help="batch sizes")
    parser.add_argument("--prompt", type=int, nargs="+", default=[4], help="prompt lengths")
    parser.add_argument("--tokens", type=int, default=32, help="how many to generate")
    arguments = parser.parse_args()
    model = LanguageModel(onnx.load(arguments.model), memplan.load_plan(arguments.plan))
    if not model.homes:
        parser.error("the plan keeps no cache; make it with --tie")

    all_match = True
    for batch, length in itertools.product(arguments.batch, arguments.prompt):
        prompt = np.random.default_rng(length).integers(0, model.vocabulary, (batch, length))
        got = generate(model.decode_in_arena, prompt, arguments.tokens)
        wanted = generate(model.decode_in_session, prompt, arguments.tokens)
        matches = np.array_equal(got, wanted)
        all_match &= matches
        verdict = "match" if matches else "DO NOT match"
        print(f"batch {batch}, prompt {length}: {arguments.tokens} tokens {verdict} ONNX Runtime")
    return 0 if all_match else 1


if __name__ == "__main__":
    raise SystemExit(main())
