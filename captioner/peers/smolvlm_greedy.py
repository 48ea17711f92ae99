"""Caption pictures greedily with transformers, from one tile.

It takes a path on each line, and prints a line of JSON: the tokens, and the seconds to the first and to the last.
"""

import argparse
import json
import sys
import time
from pathlib import Path

import torch
from PIL import Image
from tokenizers import Tokenizer
from torchvision.transforms.functional import pil_to_tensor
from transformers import AutoModelForImageTextToText

SIDE = 512
MAX_TOKENS = 40
PROMPT = (
    "<|im_start|>User:<fake_token_around_image><global-img>"
    + "<image>" * 64
    + "<fake_token_around_image>Describe this image in ten words or fewer.<end_of_utterance>\nAssistant:"
)


class Clock:
    """A streamer that notes when the prompt, and then each token, is put out."""

    def __init__(self) -> None:
        self.started = time.perf_counter()
        self.times: list[float] = []

    def put(self, _: torch.Tensor) -> None:
        """Note the time."""
        self.times.append(time.perf_counter() - self.started)

    def end(self) -> None:
        """Do nothing."""


def main() -> None:
    """Caption until standard input ends."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder with config.json, tokenizer.json and model.safetensors")
    parser.add_argument("precision", choices=["float32", "bfloat16"])
    args = parser.parse_args()

    model = AutoModelForImageTextToText.from_pretrained(args.model, dtype=getattr(torch, args.precision)).eval()
    tokenizer = Tokenizer.from_file(str(args.model / "tokenizer.json"))
    ids, end = torch.tensor([tokenizer.encode(PROMPT).ids]), tokenizer.token_to_id("<end_of_utterance>")

    for line in sys.stdin:
        clock = Clock()
        square = Image.open(line.rstrip("\n")).convert("RGB").resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        output = model.generate(
            input_ids=ids,
            attention_mask=torch.ones_like(ids),
            pixel_values=pil_to_tensor(square)[None, None] / 127.5 - 1,
            do_sample=False,
            max_new_tokens=MAX_TOKENS,
            eos_token_id=end,
            streamer=clock,
        )
        tokens = [token for token in output[0, ids.shape[1] :].tolist() if token != end]
        print(json.dumps({"tokens": tokens, "first": clock.times[1], "seconds": clock.times[-1]}), flush=True)


if __name__ == "__main__":
    main()
