"""The PyTorch sides of training.py."""

import json
import sys
from pathlib import Path

import numpy as np
import torch
from side import Json, answer_job
from steps import Arrays, read_batches, rows_to_check, time_steps
from torch_network import PointerGenerator


def _tensors(batch: Arrays) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(values).long() for name, values in batch.items()}


def train(job: Json) -> Json:
    folder, mixed = Path(job["folder"]), job.get("mixed", False)
    settings = json.loads((folder / "settings.json").read_text(encoding="utf-8"))
    if settings["optimizer"] != "adam" or settings["clip_norm"]:
        sys.exit("the PyTorch side has only Adam, without clipping")
    with np.load(folder / "weights.npz") as stored:
        network = PointerGenerator({n: torch.from_numpy(stored[n]) for n in stored}, settings)
    weights = [weight for weight in network.parameters() if weight.requires_grad]

    loss = network.eval()(**_tensors(rows_to_check(job)))
    answer = {
        "peer": f"torch {torch.__version__}",
        "parameters": sum(weight.numel() for weight in weights),
        "loss": loss.item(),
        "norms": [gradient.norm().item() for gradient in torch.autograd.grad(loss, weights)],
    }

    network.train()
    # Keras's Adam decays its weights apart from the gradient, as AdamW does.
    rate, decay = settings["learning_rate"], settings["weight_decay"]
    optimizer = torch.optim.AdamW(weights, rate, eps=1e-7, weight_decay=decay, fused=True)
    if mixed and not torch.ops.mkldnn._is_mkldnn_bf16_supported():
        torch.backends.mkldnn.enabled = False  # Its LSTM would refuse, and not fall back.

    def step(batch: Arrays) -> None:
        optimizer.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
            loss = network(**_tensors(batch))
        loss.backward()
        if not torch.nn.utils.get_total_norm([weight.grad for weight in weights]).isfinite():
            raise ArithmeticError("the gradient is not finite")
        optimizer.step()

    return answer | time_steps(step, read_batches(job), job)


if __name__ == "__main__":
    answer_job(train)
