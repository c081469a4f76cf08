"""Flair's `ModelTrainer`, fed whole batches, with a one-cycle schedule and the best epoch on dev kept."""

import errno
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import flair
import torch
from flair.data import Corpus
from flair.trainers import ModelTrainer
from flair.trainers.plugins import TrainerPlugin

from nerlab.corpus.coded import Ints
from nerlab.messages import progress
from nerlab.taggers.base import Job

MODEL_FILE = "model.pt"


@dataclass(eq=False)
class Batch:
    """To Flair's trainer, one data point. Its `sampler=` would pickle the training set into the model."""

    encoded: Any
    rows: Any
    tags: Ints
    token_count: int
    _embeddings: dict[str, Any] = field(default_factory=dict)

    def clear_embeddings(self, names: object = None) -> None:
        pass


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Repeatable random numbers that leave the caller's own as they were."""
    with torch.random.fork_rng(devices=[flair.device] if flair.device.type == "cuda" else []):
        torch.manual_seed(seed)
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    """Sums come out differently on several threads, so a model would depend on how many run side by side."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def low_precision() -> Any:
    """Matrix products in bfloat16, where the processor has instructions for it."""
    on_cpu = flair.device.type == "cpu"
    supported = torch.cpu._is_avx512_bf16_supported() if on_cpu else flair.device.type == "cuda"
    return torch.autocast(
        flair.device.type, torch.bfloat16, enabled=supported and (on_cpu or torch.cuda.is_bf16_supported())
    )


def fit(model: Any, job: Job, next_epoch: Callable[[], Sequence[Batch]], dev_score: Callable[[], float]) -> None:
    """Train `model` on as many epochs as the job says, and save it. Every epoch must have as many batches."""
    course = _Course(job, next_epoch, dev_score)
    with warnings.catch_warnings(), course.bar:
        warnings.filterwarnings("ignore", message=".*GradScaler", category=FutureWarning)
        ModelTrainer(model, Corpus(course.batches, sample_missing_splits=False)).train_custom(
            job.folder,
            learning_rate=job.settings["learning_rate"],
            max_epochs=job.settings["epochs"],
            mini_batch_size=1,
            shuffle=False,
            optimizer=torch.optim.AdamW,
            fused=True,
            weight_decay=job.settings["weight_decay"],
            embeddings_storage_mode="none",
            use_final_model_for_eval=True,
            save_final_model=False,
            create_file_logs=False,
            create_loss_file=False,
            plugins=[course],
        )
    model.load_state_dict(course.best_parameters, strict=False)
    model.eval().zero_grad()
    # The card would carry this machine's paths into a file that gets shared.
    model.model_card = None
    try:
        model.save(job.folder / MODEL_FILE)
    except RuntimeError as error:  # torch's way to report a failed write
        raise OSError(errno.EIO, "the model could not be saved; is the disk full?", str(job.folder)) from error


class _Course(TrainerPlugin):
    def __init__(self, job: Job, next_epoch: Callable[[], Sequence[Batch]], dev_score: Callable[[], float]) -> None:
        super().__init__()
        self.epochs, self.next_epoch, self.dev_score = job.settings["epochs"], next_epoch, dev_score
        self.batches = list(next_epoch())
        self.bar = progress(job.title, self.epochs * sum(batch.token_count for batch in self.batches), "tokens")
        self.best_score = -1.0
        self.best_parameters: dict[str, torch.Tensor] = {}

    @TrainerPlugin.hook
    def after_setup(self, learning_rate: float, **_: object) -> None:
        steps = self.epochs * len(self.batches)
        warm = max(steps // 10, 1)
        self.schedule = torch.optim.lr_scheduler.LambdaLR(
            self.trainer.optimizer, lambda step: min((step + 1) / warm, (steps - step) / max(steps - warm, 1))
        )

    @TrainerPlugin.hook
    def before_training_epoch(self, epoch: int, **_: object) -> None:
        if epoch > 1:
            self.batches[:] = self.next_epoch()

    @TrainerPlugin.hook
    def after_training_batch(self, batch: list[Batch], **_: object) -> None:
        self.schedule.step()
        self.bar.update(batch[0].token_count)

    @TrainerPlugin.hook
    def after_evaluation(self, epoch: int, **_: object) -> None:
        # While the learning rate is high, an epoch is almost never the best one.
        # With one epoch left to choose from, there is no need to score it.
        if 3 * epoch <= 2 * self.epochs or self.epochs <= 3:
            return
        score = self.dev_score()
        if score >= self.best_score:
            learnt = ((name, value) for name, value in self.model.named_parameters() if value.grad is not None)
            self.best_score, self.best_parameters = score, {name: value.detach().clone() for name, value in learnt}

    @TrainerPlugin.hook
    def training_interrupt(self, **_: object) -> None:
        # Flair would return as if training had finished.
        raise KeyboardInterrupt
