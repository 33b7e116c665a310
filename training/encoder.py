"""DeBERTa's encoder with low-rank corrections, as crates/inference runs it.

A correction applies to tokens and not to distances, whose projections the engine prepares once.
The usual libraries would correct both.
"""

import math

import torch
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional as F

HEADS, WIDTH, RANK = 12, 768, 8
LAYERS, FIRST_CORRECTED = 12, 6
PRODUCTS = [
    "attention.self.query_proj",
    "attention.self.key_proj",
    "attention.self.value_proj",
    "attention.output.dense",
    "intermediate.dense",
    "output.dense",
]
QUERY, KEY, VALUE, MIX, EXPAND, CONTRACT = range(6)
HALF = torch.bfloat16


def rounded(rows: torch.Tensor) -> torch.Tensor:
    """To 8 bits, as the engine holds a product's weights and the word table."""
    step = rows.float().abs().amax(1, keepdim=True).clamp(min=1e-30) / 127
    return (rows / step).round() * step


class Weights:
    def __init__(self, path: str) -> None:
        self.tensors = load_file(path)

    def __getitem__(self, name: str) -> torch.Tensor:
        return self.tensors[f"deberta.{name}"]

    def of(self, name: str) -> tuple[torch.Tensor, torch.Tensor]:
        return self[f"{name}.weight"].float(), self[f"{name}.bias"].float()

    def normalise(self, name: str, states: torch.Tensor) -> torch.Tensor:
        return F.layer_norm(states.float(), (WIDTH,), *self.of(name), 1e-7)


def bucket(distances: torch.Tensor) -> torch.Tensor:
    size = distances.abs().float()
    far = ((size.clamp(min=1) / 128).log() / math.log(511 / 128) * 127).ceil() + 128
    return (256 + distances.sign() * torch.where(size > 128, far, size).long()).clamp(0, 511)


def by_token(scores: torch.Tensor) -> torch.Tensor:
    """Turns each token's scores for every distance into its scores for the other tokens."""
    tokens = scores.shape[-2]
    flat = scores.flatten(-2)[..., tokens - 1 :][..., : tokens * (2 * tokens - 1)]
    return flat.unflatten(-1, (tokens, -1))[..., :tokens]


class Layer(nn.Module):
    def __init__(self, weights: Weights, index: int) -> None:
        super().__init__()
        self.weights, self.name = weights, f"encoder.layer.{index}"
        products = [weights.of(f"{self.name}.{product}") for product in PRODUCTS]
        products = [(rounded(weight), bias) for weight, bias in products]
        distances = weights.normalise("encoder.LayerNorm", weights["encoder.rel_embeddings.weight"])
        self.distances = [
            F.linear(distances, *products[at]).to(HALF).unflatten(1, (HEADS, -1)).permute(1, 2, 0)
            for at in (QUERY, KEY)
        ]
        self.products = [(weight.to(HALF), bias.to(HALF)) for weight, bias in products]
        shapes = [weight.shape for weight, _ in products if index >= FIRST_CORRECTED]
        self.down = nn.ParameterList(torch.randn(RANK, size) / (2 * size**0.5) for _, size in shapes)
        self.up = nn.ParameterList(torch.zeros(RANK, size) for size, _ in shapes)

    def multiply(self, product: int, states: torch.Tensor) -> torch.Tensor:
        states = states.to(HALF)
        output = F.linear(states, *self.products[product])
        if self.down:
            output.addmm_(F.linear(states, self.down[product].to(HALF)), self.up[product].to(HALF))
        return output

    def attend(self, states: torch.Tensor, padding: torch.Tensor) -> torch.Tensor:
        texts, tokens = padding.shape
        queries, keys, values = (
            self.multiply(product, states).view(texts, tokens, HEADS, -1).permute(2, 0, 1, 3).contiguous()
            for product in (QUERY, KEY, VALUE)
        )
        rising = torch.arange(2 * tokens) - (tokens - 1)

        def meet(rows: torch.Tensor, product: int, distances: torch.Tensor) -> torch.Tensor:
            scores = rows.flatten(1, 2) @ self.distances[product][..., bucket(distances)]
            return by_token(scores.view(HEADS, texts, tokens, -1))

        scores = queries @ keys.mT + meet(queries, KEY, -rising) + meet(keys, QUERY, rising).mT
        scores = scores / math.sqrt(3 * WIDTH / HEADS) - 1e4 * padding[:, None].to(HALF)
        return (scores.softmax(-1) @ values).permute(1, 2, 0, 3).reshape(-1, WIDTH)

    def forward(self, states: torch.Tensor, padding: torch.Tensor, wanted: torch.Tensor | slice) -> torch.Tensor:
        mixed = states[wanted] + self.multiply(MIX, self.attend(states.to(HALF), padding)[wanted])
        mixed = self.weights.normalise(f"{self.name}.attention.output.LayerNorm", mixed)
        output = mixed + self.multiply(CONTRACT, F.gelu(self.multiply(EXPAND, mixed)))
        return self.weights.normalise(f"{self.name}.output.LayerNorm", output)


class Encoder(nn.Module):
    def __init__(self, path: str) -> None:
        super().__init__()
        self.weights = Weights(path)
        self.layers = nn.ModuleList(Layer(self.weights, index) for index in range(LAYERS))
        self.probe = nn.Linear(WIDTH, 1)
        nn.init.zeros_(self.probe.weight)

    def forward(self, ids: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        """The mark of each wanted token. `ids` has a row for each pair, padded with zeros."""
        words = rounded(self.weights["embeddings.word_embeddings.weight"][ids.flatten()])
        states = self.weights.normalise("embeddings.LayerNorm", words)
        for layer in self.layers:
            states = layer(states, ids == 0, wanted.flatten() if layer is self.layers[-1] else slice(None))
        return self.probe(states)[:, 0]
