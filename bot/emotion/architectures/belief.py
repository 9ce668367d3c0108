"""A deep belief network: Boltzmann machines that learn one by one, and are then fine-tuned."""

from collections.abc import Sequence
from itertools import pairwise

import torch
from torch import Tensor, nn

_EPOCHS, _BATCH = 5, 64


class BoltzmannMachine(nn.Module):
    """Binary hidden units, over visible ones that are binary or have Gaussian noise."""

    def __init__(self, visible: int, hidden: int, gaussian: bool) -> None:
        super().__init__()
        self.up = nn.Linear(visible, hidden)
        self.visible_bias = nn.Buffer(torch.zeros(visible))
        self._gaussian = gaussian

    def forward(self, visible: Tensor) -> Tensor:
        return self.up(visible).sigmoid()

    def reconstruct(self, hidden: Tensor) -> Tensor:
        mean = hidden @ self.up.weight + self.visible_bias
        return mean if self._gaussian else mean.sigmoid()

    @torch.no_grad()
    def learn(self, rows: Tensor) -> None:
        """Contrastive divergence, with one step of Gibbs sampling."""
        # Gaussian units are unbounded, and diverge at the rate that suits binary ones.
        rate = (0.01 if self._gaussian else 0.1) / _BATCH
        for _ in range(_EPOCHS):
            for chosen in torch.randperm(len(rows)).split(_BATCH):
                seen = rows[chosen]
                hidden = self(seen)
                dreamt = self.reconstruct(hidden.bernoulli())
                if self._gaussian:
                    dreamt += torch.randn_like(dreamt)
                echo = self(dreamt)
                self.up.weight.add_(hidden.T @ seen - echo.T @ dreamt, alpha=rate)
                self.up.bias.add_((hidden - echo).sum(dim=0), alpha=rate)
                self.visible_bias.add_((seen - dreamt).sum(dim=0), alpha=rate)


class BeliefNetwork(nn.Module):
    def __init__(self, sizes: Sequence[int]) -> None:
        super().__init__()
        self.mean = nn.Buffer(torch.zeros(sizes[0]))
        self.deviation = nn.Buffer(torch.ones(sizes[0]))
        self.machines = nn.Sequential(
            *(BoltzmannMachine(*pair, gaussian=not at) for at, pair in enumerate(pairwise(sizes)))
        )

    def forward(self, rows: Tensor) -> Tensor:
        return self.machines((rows - self.mean) / self.deviation)

    @torch.no_grad()
    def pretrain(self, rows: Tensor) -> None:
        """Without labels. The first machine takes its input to have a variance of one."""
        self.mean.copy_(rows.mean(dim=0))
        self.deviation.copy_(rows.std(dim=0, correction=0).clamp(min=0.01))
        rows = (rows - self.mean) / self.deviation
        for machine in self.machines:
            machine.learn(rows)  # type: ignore[operator]
            rows = machine(rows)
