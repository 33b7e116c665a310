"""Fits the adapter of crates/inference to the claims that words.mjs has listed."""

import json
import os
import random
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from difflib import SequenceMatcher
from pathlib import Path

import torch
from encoder import FIRST_CORRECTED, LAYERS, Encoder
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from torch.nn.functional import softplus

EPOCHS = 2
BATCH_TOKENS, BATCHES_A_STEP = 600, 4
RATE, WARM_STEPS = 1.2e-3, 40
# The judge reads a claim with its nearest evidence, and with more if that fails.
WIDE_SHARE = 0.35
# A weight is rounded to this share of its row's usual size, which packs into about 3.3 bits.
ROUNDING = 0.6


@dataclass
class Example:
    ids: list[int]
    # One for each token of the claim, which ends before the last id.
    is_wrong: torch.Tensor
    may_lack_evidence: bool


def wrong_letters(claim: str, hypothesis: str) -> list[bool]:
    """Carries the brackets of `claim` over to `hypothesis`, whose dates and amounts may be respelt."""
    parts = claim.replace("]", "[").split("[")
    is_inside = [at % 2 == 1 for at, part in enumerate(parts) for _ in part]
    matcher = SequenceMatcher(None, "".join(parts), hypothesis, autojunk=False)
    wrong: list[bool] = []
    for change, start, end, first, last in matcher.get_opcodes():
        theirs = is_inside[start:end]
        wrong += theirs if change == "equal" else [any(theirs)] * (last - first)
    return [is_wrong and letter != " " for is_wrong, letter in zip(wrong, hypothesis)]


def draw(rows: list[dict], tokenizer: Tokenizer) -> list[Example]:
    # Twins are read in the same way, so that only their fault tells them apart.
    is_wide = [random.random() < WIDE_SHARE for _ in rows]
    examples = []
    for row in rows:
        premises = row["premises"]
        premise = premises[-1 if is_wide[row["group"]] else 0]
        pair = tokenizer.encode(premise, row["hypothesis"])
        wrong = wrong_letters(row["claim"], row["hypothesis"])
        spans = [span for span, text in zip(pair.offsets, pair.sequence_ids) if text == 1]
        is_wrong = torch.tensor([any(wrong[start:end]) for start, end in spans])
        if is_wrong.any() == ("[" in row["claim"]):
            examples.append(Example(pair.ids, is_wrong, premise != premises[-1]))
    return examples


def in_batches(examples: list[Example]) -> list[list[Example]]:
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda it: (len(it.ids), random.random())):
        if (len(batches[-1]) + 1) * len(example.ids) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(example)
    random.shuffle(batches)
    return batches


def loss(marks: torch.Tensor, example: Example) -> torch.Tensor:
    weakest, is_wrong = -torch.logsumexp(-2 * marks, 0) / 2, example.is_wrong
    right = softplus(-marks[~is_wrong]).sum() / (~is_wrong).sum().clamp(min=1)
    if is_wrong.any():
        return softplus(weakest) + (softplus(marks[is_wrong]).mean() + right) / 2
    # To pass a claim whose evidence was left out is the wrong lesson.
    weight = 0.3 if example.may_lack_evidence and marks.min() < -1 else 1
    return weight * (softplus(-weakest) + right)


def learn(encoder: Encoder, batch: list[Example]) -> tuple[tuple[torch.Tensor, ...], int]:
    """The gradients, and how many claims were judged rightly."""
    ids = torch.zeros(len(batch), -(-len(batch[-1].ids) // 8) * 8, dtype=torch.long)
    wanted = torch.zeros_like(ids, dtype=torch.bool)
    for at, example in enumerate(batch):
        end = len(example.ids)
        ids[at, :end] = torch.tensor(example.ids)
        wanted[at, end - 1 - len(example.is_wrong) : end - 1] = True
    marked = list(zip(encoder(ids, wanted).split(wanted.sum(1).tolist()), batch))
    total = sum(loss(*pair) for pair in marked) / (8 * BATCHES_A_STEP)
    right = sum(int((marks.min() < 0) == example.is_wrong.any()) for marks, example in marked)
    return torch.autograd.grad(total, list(encoder.parameters())), right


def fit(encoder: Encoder, batches: list[list[Example]]) -> None:
    steps = [batches[at : at + BATCHES_A_STEP] for at in range(0, len(batches), BATCHES_A_STEP)]
    optimizer = torch.optim.AdamW(encoder.parameters(), RATE, betas=(0.9, 0.98), fused=True)
    pace = lambda step: min((step + 1) / WARM_STEPS, 1, (1 - step / len(steps)) / 0.7)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, pace)
    # The products are too small to share among threads, so each takes a batch.
    torch.set_num_threads(1)
    right = seen = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for number, step in enumerate(steps, 1):
            gradients, counts = zip(*pool.map(lambda batch: learn(encoder, batch), step))
            for parameter, parts in zip(encoder.parameters(), zip(*gradients)):
                parameter.grad = sum(parts)
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 2)
            optimizer.step()
            schedule.step()
            right, seen = right + sum(counts), seen + sum(map(len, step))
            if number % 50 == 0:
                print(f"Step {number} of {len(steps)}: {right / seen:.1%} right.", flush=True)
                right = seen = 0


def encode(row: torch.Tensor, step: torch.Tensor) -> bytes:
    whole = (row / step).round().clamp(-127, 127)
    return struct.pack("<f", whole @ row / (whole @ whole)) + whole.to(torch.int8).numpy().tobytes()


@torch.no_grad()
def as_file(encoder: Encoder) -> bytes:
    """In the format that network/adapter.rs describes."""
    ways = [way for layer in encoder.layers for both in zip(layer.down, layer.up) for way in both]
    rows = [encode(row, ROUNDING * row.square().mean().sqrt()) for way in ways for row in way]
    rows += [encode(row, row.abs().max() / 127) for row in (encoder.probe.weight[0], encoder.probe.bias)]
    return bytes([FIRST_CORRECTED, LAYERS]) + b"".join(rows)


def main(model: str, revision: str, claims: str, output: str) -> None:
    random.seed(0)
    torch.manual_seed(0)
    tokenizer = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json", revision=revision))
    tokenizer.no_padding()
    encoder = Encoder(hf_hub_download(model, "model.safetensors", revision=revision))
    rows = json.loads(Path(claims).read_text("utf8"))
    fit(encoder, [batch for _ in range(EPOCHS) for batch in in_batches(draw(rows, tokenizer))])
    Path(output).write_bytes(as_file(encoder))
    print(f"adapter.bin: {len(rows)} claims.")


if __name__ == "__main__":
    main(*sys.argv[1:])
