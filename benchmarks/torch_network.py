"""The pointer-generator preset in PyTorch, built from the Keras network's exported weights.

It is written to be fast. Its LSTMs read padded tensors, which run on oneDNN's fused kernel where
packed sequences do not. Like ours, it batches attention and takes the loss at the target word.
"""

from collections.abc import Mapping

import torch
from side import Json
from torch import Tensor, nn
from torch.nn import functional

_INPUT_SCALE, _TIED_SCALE = 2.0, 0.4


def _linear(weights: Mapping[str, Tensor], name: str) -> nn.Linear:
    state = {"weight": weights[f"{name}/kernel"].T}
    if f"{name}/bias" in weights:
        state["bias"] = weights[f"{name}/bias"]
    layer = nn.Linear(*weights[f"{name}/kernel"].shape, bias="bias" in state)
    layer.load_state_dict(state)
    return layer


def _lstm(weights: Mapping[str, Tensor], name: str) -> nn.LSTM:
    kernel, recurrent, bias = (
        weights[f"{name}/stock/cell/{part}"] for part in ("kernel", "recurrent_kernel", "bias")
    )
    layer = nn.LSTM(len(kernel), len(recurrent), batch_first=True)
    matrices = {"weight_ih_l0": kernel.T, "weight_hh_l0": recurrent.T}
    layer.load_state_dict(matrices | {"bias_ih_l0": bias, "bias_hh_l0": torch.zeros_like(bias)})
    layer.bias_hh_l0.requires_grad_(False)  # Keras has one bias where PyTorch has two.
    return layer


def _shifted(marks: Tensor) -> Tensor:
    return functional.pad(marks[..., :-1], (1, 0))


def _attend(query: Tensor, states: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """query [B, T, H], states [B, S, H] -> context [B, T, H], weights [B, T, S]."""
    weights = ((query @ states.mT).float() + bias).softmax(-1)
    return weights @ states, weights


class PointerGenerator(nn.Module):
    def __init__(self, weights: Mapping[str, Tensor], settings: Json) -> None:
        super().__init__()
        self.settings = settings
        self.table = nn.Parameter(weights["embedding/table"])
        self.feature_table = nn.Parameter(weights["embedding/feature_table"])
        self.rightward = _lstm(weights, "document_encoder/forward")
        self.leftward = _lstm(weights, "document_encoder/backward")
        self.salience = _linear(weights, "salience")
        self.read = _linear(weights, "generator/history/read")
        self.trust = _linear(weights, "generator/history/trust")
        decoders = ("generator/first", "generator/second")
        self.bridges = nn.ModuleList(_linear(weights, f"{name}/bridge") for name in decoders)
        self.decoders = nn.ModuleList(_lstm(weights, f"{name}/lstm") for name in decoders)
        self.glance = _linear(weights, "generator/glance/query")
        self.glanced = _linear(weights, "generator/glanced")
        self.query = _linear(weights, "generator/attention/original/query")
        self.expand = _linear(weights, "generator/output_state/expand")
        self.reduce = _linear(weights, "generator/output_state/reduce")
        self.gamma = nn.Parameter(weights["generator/output_state/normalize/gamma"])
        self.beta = nn.Parameter(weights["generator/output_state/normalize/beta"])
        self.word_bias = nn.Parameter(weights["chooser/bias"])
        self.gate = _linear(weights, "chooser/gate")

    def _dropout(self, values: Tensor) -> Tensor:
        """The same features at every position of a row."""
        ones = torch.ones_like(values[:, :1])
        return values * functional.dropout(ones, self.settings["dropout"], self.training)

    def _encode(self, words: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """-> states [B, S, H], and both final states [B, H]."""
        present = torch.zeros(*words.shape, len(self.feature_table)).scatter_(-1, features, 1.0)
        embedded = functional.embedding(words, self.table) + present @ self.feature_table
        embedded = self._dropout(embedded * _INPUT_SCALE)
        keep, (rows, width) = words > 0, words.shape
        # Each row reversed within its own length, so that the padding stays on the right.
        starts, last = torch.arange(rows)[:, None] * width, keep.sum(1, keepdim=True) - 1
        mirror = (starts + (last - torch.arange(width)) % width).flatten()

        def reverse(values: Tensor) -> Tensor:
            return values.flatten(0, 1).index_select(0, mirror).view(rows, width, -1)

        rightward, _ = self.rightward(embedded)
        leftward = reverse(self.leftward(reverse(embedded))[0])
        summary = torch.cat([rightward[torch.arange(rows), last[:, 0]], leftward[:, 0]], -1)
        return torch.cat([rightward, leftward], -1) * keep[..., None], summary

    def _history(self, previous: Tensor, copies: Tensor, states: Tensor) -> tuple[Tensor, Tensor]:
        """The states under the previous word [B, T, E], and four marks [B, T, 4, S]."""
        here = (previous[..., None] == copies[:, None]).float()
        follows = _shifted(here)
        follows_two = follows * _shifted(functional.pad(follows[:, :-1], (0, 0, 1, 0)))
        marks = [follows, follows_two, _shifted(follows), here.cumsum(1).clamp(max=1)]
        share = here / here.sum(-1, keepdim=True).clamp(min=1)
        return self.read(share @ states), torch.stack(marks, 2)

    def _recur(self, level: int, inputs: Tensor, summary: Tensor) -> Tensor:
        cell = self.bridges[level](summary)[None]
        return self.decoders[level](inputs, (cell.tanh(), cell))[0]

    def forward(self, words: Tensor, copies: Tensor, features: Tensor, target: Tensor) -> Tensor:
        """The mean loss of a batch."""
        size, keep = len(self.word_bias), words > 0
        states, summary = self._encode(words, features)
        padding = torch.where(keep, 0.0, -1e9)[:, None]

        previous = functional.pad(target[:, :-1], (1, 0), value=self.settings["start_id"])
        copied_word = words.gather(1, (previous - size).clamp(min=0))
        inputs = functional.embedding(previous.where(previous < size, copied_word), self.table)
        read, marks = self._history(previous, copies, states)
        lower = self._recur(0, self._dropout(inputs * _INPUT_SCALE + read), summary)
        lower = lower + self.glanced(_attend(self.glance(lower), states, padding)[0])
        query = lower + self._recur(1, lower, summary)
        bias = (2 * self.trust(query)[..., None] * marks).sum(2)
        context, attention = _attend(self.query(query), states, bias + padding)

        evidence = self._dropout(torch.cat([query, context], -1))
        output = self.reduce(functional.silu(self.expand(evidence))).float()
        output = functional.layer_norm(output, self.gamma.shape, self.gamma, self.beta)
        logits = functional.linear(output * _TIED_SCALE, self.table[:size], self.word_bias)
        surprise = functional.cross_entropy(
            logits.flatten(0, 1).float(), target.flatten().clamp(max=size - 1), reduction="none"
        )
        generated = (-surprise).exp().view_as(target) * (target < size)
        points_at_target = target[..., None] == copies[:, None]
        copied = (attention * points_at_target).sum(-1)
        gate = self.gate(evidence)[..., 0].float()
        mixed = gate.sigmoid() * generated + (-gate).sigmoid() * copied
        title = -((mixed + 1e-12).log() * (target > 0)).sum(1)

        errors = functional.binary_cross_entropy_with_logits(
            self.salience(states)[..., 0].float(), points_at_target.any(1).float(), reduction="none"
        )
        salience = (errors * keep).sum(1) / keep.sum(1).clamp(min=1)
        return (title + self.settings["salience_weight"] * salience).mean()
