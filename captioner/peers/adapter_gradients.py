"""Print the loss of an adapted SmolVLM on some captions, and its gradients, from PyTorch.

Each caption is a sequence of its own here, and the adapter is switched off over the picture.
"""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModelForImageTextToText, AutoTokenizer

BEFORE, EDGE = "<|im_start|>User:<fake_token_around_image><global-img>", "<fake_token_around_image>"
REQUEST = "Describe this image in ten words or fewer.<end_of_utterance>\nAssistant:"
SCALE = 2


class Adapted(nn.Module):
    """A linear layer, with a low-rank addition from some position on."""

    def __init__(self, base: nn.Module, down: Tensor, up: Tensor, start: int) -> None:
        super().__init__()
        self.base, self.down, self.up, self.start = base, down, up, start

    def forward(self, x: Tensor) -> Tensor:
        active = (torch.arange(x.shape[1]) >= self.start)[None, :, None]
        output: Tensor = self.base(x) + active * SCALE * (x @ self.down.T @ self.up.T)
        return output


def main() -> None:
    """Take the model's folder, safetensors with an adapter and a picture's tokens, and the captions."""
    folder, tensors, captions = Path(sys.argv[1]), load_file(sys.argv[2]), sys.argv[3:]
    model = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def ids(text: str) -> Tensor:
        return torch.tensor(tokenizer.encode(text, add_special_tokens=False))

    embed = model.get_input_embeddings()
    opening = torch.cat([embed(ids(BEFORE)), tensors.pop("picture"), embed(ids(EDGE))])
    for name in [name.removesuffix(".lora_A.weight") for name in tensors if "lora_A" in name]:
        down, up = (tensors[f"{name}.lora_{part}.weight"].requires_grad_() for part in "AB")
        model.set_submodule(name, Adapted(model.get_submodule(name), down, up, len(opening)))
    loss, count = torch.zeros(()), 0
    for caption in captions:
        answer = ids(f" {caption}<end_of_utterance>")
        sequence = torch.cat([opening, embed(ids(REQUEST)), embed(answer[:-1])])
        states = model.model.text_model(inputs_embeds=sequence[None]).last_hidden_state[0, -len(answer) :]
        loss, count = loss + nn.functional.cross_entropy(model.lm_head(states), answer, reduction="sum"), count + len(answer)
    (loss / count).backward()
    gradients = {name: tensor.grad.flatten().tolist() for name, tensor in tensors.items() if tensor.grad is not None}
    print(json.dumps({"loss": loss.item() / count, "gradients": gradients}))


if __name__ == "__main__":
    main()
