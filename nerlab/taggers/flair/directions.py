"""A BiLSTM's two directions on a core each. Unlike threads within one product, that changes no sum."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import torch

from nerlab.taggers.flair.training import low_precision, one_thread

Both = Callable[[Callable[[int], Any]], tuple[Any, Any]]


def in_turn(work: Callable[[int], Any]) -> tuple[Any, Any]:
    return work(0), work(1)


@contextmanager
def two_cores() -> Iterator[Both]:
    """Gives what calls `work(0)` and `work(1)`: at once, if this process has two threads."""
    spare = torch.get_num_threads() > 1
    with one_thread(), ThreadPoolExecutor(1, initializer=torch.set_num_threads, initargs=(1,)) as helper:

        def at_once(work: Callable[[int], Any]) -> tuple[Any, Any]:
            second = helper.submit(work, 1)
            return work(0), second.result()

        yield at_once if spare else in_turn


def bidirectional(lstm: torch.nn.LSTM, inputs: torch.Tensor, both: Both) -> torch.Tensor:
    """As `lstm(inputs)[0]` in training, for one layer and `[sentence, position, feature]` inputs."""
    return _Directions.apply(both, inputs, *lstm.parameters())


class _Directions(torch.autograd.Function):
    """Autograd runs a backward pass on one thread, so each direction gets a graph of its own."""

    @staticmethod
    def forward(context: Any, both: Both, inputs: torch.Tensor, *weights: torch.Tensor) -> torch.Tensor:
        def read(side: int) -> tuple[list[torch.Tensor], torch.Tensor]:
            leaves = [each.detach().requires_grad_() for each in (inputs, *weights[4 * side : 4 * side + 4])]
            start = [inputs.new_zeros(1, len(inputs), weights[1].shape[1])] * 2
            with torch.enable_grad(), low_precision():
                ordered = leaves[0].flip(1) if side else leaves[0]
                hidden = torch.lstm(ordered, start, leaves[1:], True, 1, 0.0, True, False, True)[0]
                return leaves, hidden.flip(1) if side else hidden

        context.both, context.graphs = both, both(read)
        return torch.cat([hidden for _, hidden in context.graphs], dim=2)

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        def differentiate(side: int) -> tuple[torch.Tensor, ...]:
            leaves, hidden = context.graphs[side]
            return torch.autograd.grad(hidden, leaves, gradients[0].chunk(2, dim=2)[side])

        ahead, back = context.both(differentiate)
        return None, ahead[0] + back[0], *ahead[1:], *back[1:]
