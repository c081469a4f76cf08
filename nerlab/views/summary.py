"""A run's scores as a few lines of text."""

from nerlab.messages import counted, listing
from nerlab.run import Run
from nerlab.views.export import render


def summary(run: Run) -> str:
    """For each test set but dev: the grid of systems and variants or, with one variant, the counts behind it."""
    parts = []
    for test_set in [name for name in run.test_sets if name != "dev"] or run.test_sets:
        view = run.where(test_set=test_set)
        seeds = len(view.values_of("seed"))
        if len(view.values_of("variant")) > 1 or seeds > 1:
            mean = f", the mean of up to {counted(seeds, 'seed')}" if seeds > 1 else ""
            title, table = f"{view.metric} on {test_set}{mean}", view.grid()
        else:
            table = view.scores(intervals=False).drop(columns=["model", "strategy", "seed", "test_set", "variant"])
            title = f"Scores on {test_set}, {view.keys[0].variant} text"
            table = table.drop(columns=["sentences", "tokens", "correct_tokens"] if run.task == "span" else [])
        if reading := view.systems_with_context:
            title += f" (with document context: {listing(reading)})"
        parts.append(f"{title}\n{render(table, 'text').decode()}")
    return "\n".join(parts)
