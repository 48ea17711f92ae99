"""Time a training step of each decoder in PyTorch, and count its parameters.

A step is the forward and backward pass with dropout, clipping, and fused Adam.
As in Descry, a picture's captions share its cells, which are projected once.
"""

import argparse
import json
import math
import statistics
import time

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, LAYERS, CELLS, CHANNELS, CAPTIONS, DROPOUT = 512, 4, 49, 2048, 5, 0.1


class Layer(nn.Module):
    """A dense block's causal, gated convolution, and its attention."""

    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.squeeze = nn.Sequential(
            nn.LayerNorm(inputs), nn.ReLU(), nn.Linear(inputs, WIDTH // 2, bias=False), nn.LayerNorm(WIDTH // 2), nn.ReLU()
        )
        self.convolution = nn.Conv1d(WIDTH // 2, 2 * WIDTH, 3)
        self.query, self.attended = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)

    def forward(self, x: Tensor, embedded: Tensor, memory: Tensor) -> Tensor:
        gates = self.convolution(functional.pad(self.squeeze(x).mT, (2, 0))).mT
        z = functional.dropout(functional.glu(gates).tanh(), DROPOUT)
        query = (self.query(z) + embedded).tanh().reshape(len(memory), -1, WIDTH)
        seen = (query @ memory.mT / math.sqrt(WIDTH)).softmax(-1) @ memory
        output: Tensor = z + self.attended(seen).view_as(z)
        return output


class MaskedConv(nn.Module):
    """The masked-convolution decoder."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding, self.output = nn.Embedding(words, WIDTH), nn.Linear(WIDTH, words)
        self.cells, self.summary = nn.Linear(CHANNELS, WIDTH), nn.Linear(CHANNELS, WIDTH)
        self.input = nn.Linear(2 * WIDTH, WIDTH)
        self.layers = nn.ModuleList(Layer((2 + n) * WIDTH) for n in range(LAYERS))
        self.positions = torch.randn(64, WIDTH)  # as costly as sinusoids

    def forward(self, cells: Tensor, words: Tensor) -> Tensor:
        embedded, memory = self.embedding(words) + self.positions[: words.shape[1]], self.cells(cells)
        summary = self.summary(cells.mean(1, keepdim=True)).repeat_interleave(CAPTIONS, 0)
        x = torch.cat([embedded, summary.expand_as(embedded)], -1)
        h = self.input(x)
        for layer in self.layers:
            h = (layer(x, embedded, memory) + h) * math.sqrt(0.5)
            x = torch.cat([x, h], -1)
        logits: Tensor = self.output(functional.dropout(h, DROPOUT))
        return logits


class ShowAndTell(nn.Module):
    """The LSTM decoder."""

    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding, self.output = nn.Embedding(words, WIDTH), nn.Linear(WIDTH, words)
        self.summary, self.lstm = nn.Linear(CHANNELS, WIDTH), nn.LSTM(WIDTH, WIDTH, batch_first=True)

    def forward(self, cells: Tensor, words: Tensor) -> Tensor:
        seen = self.summary(cells.mean(1, keepdim=True)).repeat_interleave(CAPTIONS, 0)
        states, _ = self.lstm(torch.cat([seen, functional.dropout(self.embedding(words), DROPOUT)], 1))
        logits: Tensor = self.output(functional.dropout(states[:, 1:], DROPOUT))
        return logits


def main() -> None:
    """Print the median seconds of a warm step, and the parameters."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=["masked-conv", "show-and-tell"])
    for size in ("words", "pictures", "tokens", "steps"):
        parser.add_argument(size, type=int)
    args = parser.parse_args()

    model = (MaskedConv if args.architecture == "masked-conv" else ShowAndTell)(args.words)
    optimiser = torch.optim.Adam(model.parameters(), 1e-5, fused=True)
    cells = torch.randn(args.pictures, CELLS, CHANNELS)
    words = torch.randint(args.words, (args.pictures * CAPTIONS, args.tokens + 1))
    times: list[float] = []
    for _ in range(args.steps):
        started = time.perf_counter()
        optimiser.zero_grad()
        functional.cross_entropy(model(cells, words[:, :-1]).flatten(0, 1), words[:, 1:].flatten()).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 5)
        optimiser.step()
        times.append(time.perf_counter() - started)
    print(json.dumps({"seconds": statistics.median(times), "parameters": sum(p.numel() for p in model.parameters())}))


if __name__ == "__main__":
    main()
