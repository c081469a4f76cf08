"""Words as an encoder's subwords, in windows that it can read. A word stands at its first subword."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from nerlab.corpus.coded import Coded, Floats, Ints
from nerlab.messages import progress

_READING_SUBWORDS = 2048


@dataclass(frozen=True)
class Window:
    """`places` says where in `ids` each of `tokens` begins. `owners` has each subword's token, or -1."""

    ids: list[int]
    tokens: Ints
    places: Ints
    owners: Ints


@dataclass(frozen=True)
class Padded:
    """Windows as one batch. `inputs` are the encoder's, and `firsts` picks `tokens` out of its output."""

    inputs: dict[str, torch.Tensor]
    owners: Ints
    tokens: Ints
    firsts: tuple[Ints, Ints]


class Subwords:
    def __init__(self, tokenizer: Any, config: Any) -> None:
        self.tokenizer = tokenizer
        limit = min(tokenizer.model_max_length, getattr(config, "max_position_embeddings", 512))
        # Two to spare, as RoBERTa's positions start at 2.
        self.room = limit - tokenizer.num_special_tokens_to_add() - 2
        marked = tokenizer("a", return_special_tokens_mask=True)
        plain = np.flatnonzero(np.array(marked["special_tokens_mask"]) == 0)
        self._before, self._after = marked["input_ids"][: plain[0]], marked["input_ids"][plain[-1] + 1 :]

    @cached_property
    def is_uncased(self) -> bool:
        return self.tokenizer("An Owl")["input_ids"] == self.tokenizer("an owl")["input_ids"]

    def pieces(self, words: Coded) -> list[list[int]]:
        """For each distinct word."""
        # The space makes byte-level tokenizers cut a word as they would in running text.
        spelt = self.tokenizer([f" {word}" for word in words.values], add_special_tokens=False, verbose=False)
        return [ids[: self.room // 4] or [self.tokenizer.unk_token_id] for ids in spelt["input_ids"]]

    def windows(self, words: Coded, offsets: Ints) -> list[Window]:
        return [window for passage in self.windows_by_passage(words, offsets) for window in passage]

    def windows_by_passage(self, words: Coded, offsets: Ints) -> list[list[Window]]:
        """A passage that is too long is read in overlapping windows, and each answers for its middle."""
        pieces = self.pieces(words)
        passages = ((first, words.codes[first:end].tolist()) for first, end in pairwise(offsets.tolist()))
        return [list(self._cut(first, [pieces[code] for code in codes])) for first, codes in passages]

    def pad(self, windows: Sequence[Window], device: Any) -> Padded:
        lengths = np.array([len(window.ids) for window in windows])
        # Few distinct shapes, since the CPU's kernels are compiled for each.
        width = min(-(-lengths.max() // 8) * 8, self.room + len(self._before) + len(self._after))
        mask = np.arange(width) < lengths[:, None]
        ids, owners = np.full(mask.shape, self.tokenizer.pad_token_id or 0), np.full(mask.shape, -1)
        ids[mask], owners[mask] = np.concatenate([w.ids for w in windows]), np.concatenate([w.owners for w in windows])
        inputs = {"input_ids": ids, "attention_mask": mask}
        rows = np.repeat(np.arange(len(windows)), [len(window.tokens) for window in windows])
        return Padded(
            {name: torch.from_numpy(array).long().to(device) for name, array in inputs.items()},
            owners,
            np.concatenate([window.tokens for window in windows]),
            (rows, np.concatenate([window.places for window in windows])),
        )

    @torch.inference_mode()
    def read(
        self, windows: Sequence[Window], model: Callable[[Padded], torch.Tensor], device: Any, into: Floats
    ) -> None:
        """Puts what `model` gives for each window's tokens in their rows of `into`."""
        ordered, done = sorted(windows, key=lambda window: -len(window.ids)), 0
        with progress("Encoding", sum(len(window.tokens) for window in windows), "tokens") as bar:
            while done < len(ordered):
                size = max(_READING_SUBWORDS // len(ordered[done].ids), 1)
                batch, done = self.pad(ordered[done : done + size], device), done + size
                into[batch.tokens] = model(batch).float().cpu().numpy()
                bar.update(len(batch.tokens))

    def _cut(self, first: int, words: list[list[int]]) -> Iterator[Window]:
        ids, lengths, room = [piece for word in words for piece in word], list(map(len, words)), self.room
        starts, owners = np.cumsum([0, *lengths[:-1]]), first + np.repeat(np.arange(len(words)), lengths)
        step = room if len(ids) <= room else room // 2
        for own_start in range(0, len(ids), step):
            left = max(min(own_start - room // 4, len(ids) - room), 0)
            own = np.arange(*np.searchsorted(starts, [own_start, own_start + step]))
            yield Window(
                self._before + ids[left : left + room] + self._after,
                first + own,
                starts[own] - left + len(self._before),
                np.concatenate(
                    [np.full(len(self._before), -1), owners[left : left + room], np.full(len(self._after), -1)]
                ),
            )
