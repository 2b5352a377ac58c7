"""What the neural signals share: seeded weights, the training loop and plain-array storage.

Signals train side by side in threads, so nothing here may use torch's global random state.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from recommender.engine.arrays import Arrays, Floats, Ints, Mask

EMBEDDING_SPREAD, LAYER_GAIN = 0.03, 0.7  # Small first weights leave a network near its baseline.
FEWEST_STEPS, WARM_UP_STEPS = 30, 10
DECAY_FROM = 1.05  # a linear schedule that ends just above zero


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def tensor(array: Floats | Ints | Mask, device: torch.device) -> Tensor:
    kind = torch.int64 if array.dtype.kind == "i" else torch.float32
    return torch.as_tensor(array, dtype=kind, device=device)


class Dropout:
    def __init__(self, rate: float, seed: int, device: torch.device) -> None:
        self.rate = rate
        self.generator = torch.Generator(device).manual_seed(seed)

    def __call__(self, values: Tensor) -> Tensor:
        chance = torch.rand(values.shape, generator=self.generator, device=values.device)
        return values * (chance >= self.rate) / (1 - self.rate)


def assembled(parts: list[nn.Module], seed: int, device: torch.device) -> nn.Module:
    """As one module, with seeded weights."""
    network = nn.ModuleList(parts)
    generator = torch.Generator().manual_seed(seed)
    for module in network.modules():
        for weights in module.parameters(recurse=False):
            if weights.dim() == 1:
                nn.init.zeros_(weights)
            elif isinstance(module, nn.Embedding):
                nn.init.normal_(weights, std=EMBEDDING_SPREAD, generator=generator)
            else:
                nn.init.xavier_uniform_(weights, gain=LAYER_GAIN, generator=generator)
    return network.to(device)


def trainable(kind: Any, *sizes: int) -> tuple[Any, nn.Module]:
    """A kind of `Layers` on tensors that torch can train, and the module that holds them."""
    weights = nn.ModuleDict(kind.layers(nn, *sizes))
    return kind(dict(weights.named_parameters()), torch, nn.functional), weights


def optimise(
    network: nn.Module, loss: Callable[[], Tensor], *, steps: int, rate: float, decay: float
) -> Arrays:
    """Minimise `loss`, which draws its own batch; returns the training curve."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    curve = np.empty(steps, np.float32)
    for step in range(steps):
        schedule = min((step + 1) / WARM_UP_STEPS, DECAY_FROM - step / steps)
        optimiser.param_groups[0]["lr"] = rate * schedule
        optimiser.zero_grad()
        value = loss()
        value.backward()
        optimiser.step()
        curve[step] = value.item()
    return {"curve": curve}


def to_arrays(network: nn.Module) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def from_arrays(network: nn.Module, arrays: Arrays) -> nn.Module:
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return network.eval().requires_grad_(False)
