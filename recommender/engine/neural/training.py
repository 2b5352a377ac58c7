"""What the neural signals share: seeded weights, the training loop and plain-array storage.

Signals train side by side in threads, so nothing here may use torch's global random state.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from recommender.engine.arrays import Arrays
from recommender.engine.neural.layers import Layers

Network = TypeVar("Network", bound=nn.Module)
OnLayers = TypeVar("OnLayers", bound=Layers)


def training_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


class Dropout:
    def __init__(self, rate: float, seed: int, device: torch.device) -> None:
        self.rate = rate
        self.generator = torch.Generator(device).manual_seed(seed)

    def __call__(self, values: Tensor) -> Tensor:
        chance = torch.rand(values.shape, generator=self.generator, device=values.device)
        return values * (chance >= self.rate) / (1 - self.rate)


def initialise(network: nn.Module, seed: int) -> None:
    generator = torch.Generator().manual_seed(seed)
    for module in network.modules():
        for weights in module.parameters(recurse=False):
            if weights.dim() == 1:
                nn.init.zeros_(weights)
            elif isinstance(module, nn.Embedding):
                nn.init.normal_(weights, std=0.03, generator=generator)
            else:
                nn.init.xavier_uniform_(weights, gain=0.7, generator=generator)


def assembled(parts: list[nn.Module], seed: int, device: torch.device) -> nn.Module:
    network = nn.ModuleList(parts)
    initialise(network, seed)
    return network.to(device)


def learning(kind: type[OnLayers], weights: nn.Module) -> OnLayers:
    """A network on weights that torch can train."""
    return kind(dict(weights.named_parameters()), torch, nn.functional)


def optimise(
    network: nn.Module, loss: Callable[[], Tensor], *, steps: int, rate: float, decay: float
) -> Arrays:
    """Minimise `loss`, which draws its own batch; returns the training curve."""
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay, fused=True)
    curve = np.empty(steps, np.float32)
    for step in range(steps):
        optimiser.param_groups[0]["lr"] = rate * min((step + 1) / 10, 1.05 - step / steps)
        optimiser.zero_grad()
        value = loss()
        value.backward()
        optimiser.step()
        curve[step] = value.item()
    return {"curve": curve}


def to_arrays(network: nn.Module) -> Arrays:
    return {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}


def from_arrays(network: Network, arrays: Arrays) -> Network:
    network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    return network.eval().requires_grad_(False)
