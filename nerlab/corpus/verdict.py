"""What a reviewer decided about one place in a split."""

from dataclasses import dataclass

GOLD_WRONG, MODEL_WRONG, UNSURE = VERDICTS = ("gold wrong", "model wrong", "unsure")


@dataclass(frozen=True)
class Verdict:
    """`split` is a checksum. Only where the gold is wrong is there a `label`, for `new_start` to `new_end`."""

    split: str
    sentence: int
    start: int
    end: int
    verdict: str
    label: str | None
    new_start: int
    new_end: int
    time: str

    @property
    def place(self) -> tuple[str, int, int, int]:
        return self.split, self.sentence, self.start, self.end
