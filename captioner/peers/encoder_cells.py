"""Print an encoder's cells for a square picture, by torchvision or transformers.

A torchvision network gets seeded random weights, which are saved in WEIGHTS.
For the others, WEIGHTS is read.
"""

import argparse
import json
from pathlib import Path

import torch
import torchvision
import transformers
from PIL import Image
from safetensors.torch import load_file, save_file
from torchvision.models.feature_extraction import create_feature_extractor
from torchvision.transforms.functional import normalize, to_tensor

LAST_LAYERS = {"resnet50": "layer4", "resnet101": "layer4", "googlenet": "inception5b"}


def from_torchvision(name: str, weights: Path, pixels: torch.Tensor) -> torch.Tensor:
    """Make up weights, with statistics that fit them, and run the network."""
    torch.manual_seed(1)
    options = {"aux_logits": False, "init_weights": True, "transform_input": True} if name == "googlenet" else {}
    model = torchvision.models.get_model(name, **options)
    for module in model.modules():
        if isinstance(module, torch.nn.BatchNorm2d):
            module.momentum = 1.0
            module.weight.uniform_(0.1, 0.4)
            module.bias.uniform_(-0.1, 0.2)
    model(torch.cat([pixels, pixels.flip(1, 3)]))
    save_file(model.eval().state_dict(), weights)
    grid: torch.Tensor = create_feature_extractor(model, {LAST_LAYERS[name]: "grid"})(pixels)["grid"]
    return grid.flatten(2).mT


def from_transformers(model: torch.nn.Module, weights: Path, pixels: torch.Tensor) -> torch.Tensor:
    """Load published weights, whatever the prefix of their names, and run the network."""
    stored = load_file(weights)
    model.load_state_dict(
        {name: next(stored[p + name] for p in ("", "resnet.", "vision_model.") if p + name in stored) for name in model.state_dict()}
    )
    states: torch.Tensor = model.eval()(pixels).last_hidden_state
    return states if states.dim() == 3 else states.flatten(2).mT


def main() -> None:
    """Print the cells as one JSON list."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*LAST_LAYERS, "resnet-50", "siglip"])
    parser.add_argument("weights", type=Path)
    parser.add_argument("picture", type=Path)
    args = parser.parse_args()

    torch.set_grad_enabled(False)
    picture = to_tensor(Image.open(args.picture).convert("RGB"))[None]
    pixels = normalize(picture, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    if args.name == "siglip":
        cells = from_transformers(transformers.SiglipVisionModel(transformers.SiglipVisionConfig()), args.weights, 2 * picture - 1)
    elif args.name == "resnet-50":
        cells = from_transformers(transformers.ResNetModel(transformers.ResNetConfig()), args.weights, pixels)
    else:
        cells = from_torchvision(args.name, args.weights, pixels)
    print(json.dumps(cells.flatten().tolist()))


if __name__ == "__main__":
    main()
