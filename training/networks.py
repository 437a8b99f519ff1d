"""Fit the evidence network with PyTorch. Only fitting needs it: the product uses NumPy."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
import torch

from resolver.core.arrays import Ints, expand, offsets
from resolver.matching.estimating.agreement import Inputs
from resolver.matching.scoring.network import Network, PairNetwork
from training.examples import Labels

BATCH = 768
DECAY = 0.15
# The share of a network's first hidden layer that each example goes without. A network that must do
# so rests on several signs, and errs less on a kind of table that it has not met.
DROPOUT = 0.25
# Noise on the inputs. It is larger on what describes a column or the table, so that a network
# cannot recognise the few real tables that it sees.
NOISE, COLUMN_NOISE, TABLE_NOISE = 0.04, 0.12, 0.25
Layers = list[torch.Tensor]


def _layers(*widths: int) -> Layers:
    return [
        (torch.randn(inputs + 1, outputs) / inputs**0.5).requires_grad_()
        for inputs, outputs in pairwise(widths)
    ]


def _apply(layers: Layers, values: torch.Tensor, dropout: float = DROPOUT) -> torch.Tensor:
    for depth, layer in enumerate(layers):
        if depth == 1 and dropout:
            values = values * ((torch.rand(values.shape) > dropout) / (1 - dropout))
        values = torch.addmm(layer[-1], values.relu() if depth else values, layer[:-1])
    return values


def _network(layers: Layers) -> Network:
    return Network.from_list(Network(tuple(it.detach().numpy() for it in layers)).to_list())


def _descend(
    layers: Layers, odds: Callable[[Ints], torch.Tensor], labels: Labels, steps: int, seed: int
) -> None:
    """Minimise the weighted log loss."""
    optimiser = torch.optim.AdamW(layers, weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.008, total_steps=steps)
    chance = (labels.weight * labels.interest).astype(float)
    draws = np.random.default_rng(seed).choice(len(chance), (steps, BATCH), p=chance / chance.sum())
    # Gold labels have errors too: a little doubt keeps the log-odds from running away.
    target = torch.from_numpy((labels.truth * 0.999 + 0.0002).astype(np.float32))
    weight = torch.from_numpy((1 / labels.interest).astype(np.float32))
    for batch in draws:
        optimiser.zero_grad()
        loss = torch.nn.functional.binary_cross_entropy_with_logits
        loss(odds(batch), target[batch], weight[batch]).backward()
        optimiser.step()
        schedule.step()


def _noise(width: int) -> Callable[[int], torch.Tensor]:
    """Rows of normal noise, cut from one block: drawing it afresh takes longer than the step."""
    block = torch.randn(64 * BATCH, width)

    def rows(count: int) -> torch.Tensor:
        start = int(torch.randint(len(block) - count, ()))
        return block[start : start + count]

    return rows


def fit_pair_network(given: Sequence[Inputs], labels: Labels, steps: int, seed: int) -> PairNetwork:
    """A network over any number of columns, as `PairNetwork` evaluates it."""
    torch.manual_seed(seed)
    first_column = offsets(np.array([len(it.columns) for it in given]))
    column = np.concatenate([it.column + at for it, at in zip(given, first_column, strict=False)])
    sizes = np.concatenate([np.bincount(it.pair, minlength=len(it.whole)) for it in given])
    starts = offsets(sizes)
    read = [np.hstack([it.cells, it.odds[it.column, it.level]], dtype=np.float16) for it in given]
    cells = torch.from_numpy(np.concatenate(read))
    columns = torch.from_numpy(np.concatenate([it.columns for it in given]))
    whole = torch.from_numpy(np.concatenate([it.whole for it in given]))
    cell = _layers(cells.shape[1] + columns.shape[1], 32, 16)
    head = _layers(2 * 16 + whole.shape[1], 48, 16, 1)
    column_noise, whole_noise = _noise(columns.shape[1]), _noise(whole.shape[1])
    spread = torch.full((whole.shape[1],), NOISE)
    spread[-2:] = TABLE_NOISE

    def odds(batch: Ints) -> torch.Tensor:
        run, place = expand(sizes[batch])
        rows = torch.from_numpy(starts[batch][run] + place)
        described = columns.index_select(0, torch.from_numpy(column[rows.numpy()]))
        described += COLUMN_NOISE * column_noise(len(rows))
        read = torch.hstack([cells.index_select(0, rows).float(), described])
        hidden = _apply(cell, read, dropout=0).relu()
        total = torch.zeros(len(batch), 16).index_add(0, torch.from_numpy(run), hidden)
        mean = total / torch.from_numpy(sizes[batch]).clamp(min=1)[:, None]
        measures = whole[batch].float() + spread * whole_noise(BATCH)
        return _apply(head, torch.hstack([total.log1p(), mean, measures]))[:, 0]

    _descend(cell + head, odds, labels, steps, seed)
    return PairNetwork(_network(cell), _network(head))
