#!/usr/bin/env python3
"""Check that no tensor of a Piper voice outgrows its place, as ONNX Runtime speaks five sentences.

It needs espeak-ng, and `pip install onnx onnxruntime`. The voices are in Hugging Face's
rhasspy/piper-voices. Keep a voice's .onnx.json beside its .onnx.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from onnx_sizes import DEFAULT_PROGRAM, real_sizes

SENTENCES = (
    "Hello.",
    "The train to the coast leaves at a quarter past nine.",
    "Would you like tea, or would you rather have coffee?",
    "After the rain had stopped, we walked down to the harbour and watched the boats come in.",
    "Nobody in the village could remember a colder winter, and by the end of January even the "
    "river, which had never frozen before, was hard enough to carry a horse and cart.",
)
# The one bound that memplan cannot prove: how many frames of speech there may be.
FLAGS = "--dim batch_size=1 --dim phonemes=1..512 --dynamic bound --shape /Range_output_0=2000"


def inputs_for(sentence: str, voice: Path) -> dict[str, np.ndarray]:
    config = json.loads(voice.with_suffix(".onnx.json").read_text())
    command = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], sentence]
    phonemes = " ".join(subprocess.check_output(command, text=True).split())
    # A voice expects a mark at each end, and a pad between any two symbols.
    symbols = "_".join(f"^{phonemes}$")
    ids = [number for symbol in symbols for number in config["phoneme_id_map"][symbol]]
    scales = [config["inference"][key] for key in ("noise_scale", "length_scale", "noise_w")]
    return {
        "input": np.array([ids], np.int64),
        "input_lengths": np.array([len(ids)], np.int64),
        "scales": np.array(scales, np.float32),
    }


def check_voice(program: Path, voice: Path) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        plan_file = Path(folder, "plan.json")
        command = [str(program), "plan", str(voice), *FLAGS.split(), "-o", str(plan_file)]
        subprocess.run(command, check=True)
        (plan,) = json.loads(plan_file.read_text())["graphs"]

    places = {tensor["name"]: tensor["bytes"] for tensor in plan["tensors"]}
    passed = not plan["dynamic"]
    for sentence in SENTENCES:
        real = real_sizes(voice, inputs_for(sentence, voice))
        compared = places.keys() & real.keys()
        outgrown = sorted(name for name in compared if real[name] > places[name])
        print(f"{len(outgrown)} of {len(compared)} tensors outgrow their places: {sentence}")
        for name in outgrown:
            print(f"     {name} takes {real[name]} bytes of {places[name]}")
        passed = passed and not outgrown
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("voice", type=Path, metavar="VOICE.onnx")
    parser.add_argument("--program", type=Path, default=DEFAULT_PROGRAM)
    args = parser.parse_args()
    raise SystemExit(0 if check_voice(args.program, args.voice) else 1)


if __name__ == "__main__":
    main()
