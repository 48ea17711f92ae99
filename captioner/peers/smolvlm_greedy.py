"""Caption pictures greedily with transformers: float32, one tile.

Prints each picture's tokens, and the seconds that they took once warm. The Go
tests give it pictures that are already 512 pixels square, so both see the same pixels.
"""

import argparse
import json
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


def main() -> None:
    """Print one JSON object, by the pictures' names."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, help="a folder with config.json, tokenizer.json and model.safetensors")
    parser.add_argument("pictures", type=Path, nargs="+")
    args = parser.parse_args()

    model = AutoModelForImageTextToText.from_pretrained(args.model, dtype=torch.float32).eval()
    tokenizer = Tokenizer.from_file(str(args.model / "tokenizer.json"))
    ids, end = torch.tensor([tokenizer.encode(PROMPT).ids]), tokenizer.token_to_id("<end_of_utterance>")

    found: dict[str, dict[str, list[int] | float]] = {}
    for path in [args.pictures[0], *args.pictures]:  # the first run only warms up
        started = time.perf_counter()
        square = Image.open(path).convert("RGB").resize((SIDE, SIDE), Image.Resampling.LANCZOS)
        pixels = pil_to_tensor(square)[None, None] / 127.5 - 1
        output = model.generate(
            input_ids=ids,
            attention_mask=torch.ones_like(ids),
            pixel_values=pixels,
            do_sample=False,
            max_new_tokens=MAX_TOKENS,
            eos_token_id=end,
        )
        tokens = [token for token in output[0, ids.shape[1] :].tolist() if token != end]
        found[path.stem] = {"tokens": tokens, "seconds": time.perf_counter() - started}
    print(json.dumps(found))


if __name__ == "__main__":
    main()
