"""The commands that show a run."""

import inspect
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import nerlab
from nerlab.cli.options import RunFolder, given, names, pairs, text
from nerlab.messages import NerlabError, check_choice, listing

_TABLES = (
    "scores, means, tokens, entities, confusions, matrix, breakdown, budget, compare A B, changes A B, evidence WORD, "
    "recommendation, truecaser, probabilities, difficult_words, inconsistencies, drift, occurrences WORD, "
    "annotators, agreement, suspects, verdicts, rescored or corrected_corpus."
)
_Filter = Annotated[list[str] | None, text("Keep only these; repeat for more.")]


def table(
    run: RunFolder,
    name: Annotated[str, Argument(metavar="NAME", help=_TABLES)],
    arguments: Annotated[list[str] | None, Argument(metavar="[A B | WORD]", help="What to compare or look up.")] = None,
    system: _Filter = None,
    model: _Filter = None,
    strategy: _Filter = None,
    seed: _Filter = None,
    test_set: _Filter = None,
    variant: _Filter = None,
    word: Annotated[list[str] | None, text("Keep only this word, in any casing.", "WORD")] = None,
    match: Annotated[str | None, text("How --word is matched; exact unless given.", "exact|contains|regex")] = None,
    match_case: Annotated[bool, Option("--match-case", help="Match --word in its own casing only.")] = False,
    gold: Annotated[list[str] | None, text("Keep only this gold tag or type.", "LABEL")] = None,
    predicted: Annotated[list[str] | None, text("Keep only this predicted tag or type.", "LABEL")] = None,
    errors: Annotated[bool, Option("--errors", help="Keep only wrong tokens.")] = False,
    where: Annotated[list[str] | None, text("Keep only a slice, such as known=unknown.", "SLICE=VALUE")] = None,
    by: Annotated[str | None, text("What the rows are grouped or sliced by.", "SLICE")] = None,
    on: Annotated[str | None, text("What is counted: tokens, types, 'entity tokens' or entities.", "LEVEL")] = None,
    mix: Annotated[list[str] | None, text("For recommendation, such as lower=15.", "VARIANT=SHARE")] = None,
    curve: Annotated[bool, Option("--curve", help="For recommendation: at each share of recased text.")] = False,
    sentences: Annotated[bool, Option("--sentences", help="For evidence: each training sentence.")] = False,
    corrected: Annotated[bool, Option("--corrected", help="Against the gold as the verdicts correct it.")] = False,
    format: Annotated[
        str | None, text("text, csv, xlsx, json, parquet, markdown, latex or conll; svg or png for a chart.", "FORMAT")
    ] = None,
    out: Annotated[Path | None, text("Save it here, in the format of the suffix.", "FILE")] = None,
) -> None:
    """Print or save one of a run's tables."""
    from nerlab.run import TABLES
    from nerlab.views.export import render, save

    check_choice("table", name := name.replace("-", "_"), TABLES)
    if name in ("evidence", "occurrences") and not arguments:
        arguments, word = word, None
    cells = given(system=system, model=model, strategy=strategy, seed=seed, test_set=test_set, variant=variant)
    tokens = given(word=word, match=match, match_case=match_case or None, gold=gold, predicted=predicted)
    whole = nerlab.open_run(run).corrected() if corrected else nerlab.open_run(run)
    view = whole.where(**cells, **tokens, errors=errors or None).where(**pairs("--where", where))
    options = given(by=by, on=on, mix=_shares(mix), curve=curve or None, sentences=sentences or None)
    if name == "occurrences":
        options["match_case"] = match_case
    # Notices must not end up in the table.
    with redirect_stdout(sys.stderr):
        data: Any = _call(getattr(view, name), arguments or [], options)

    format = (format or (out.suffix.removeprefix(".") if out else "text")).lower()
    if format in ("svg", "png"):
        data = nerlab.chart(data)
    if out:
        print(f"Saved {save(render(data, format), out)}")
    elif format in ("xlsx", "parquet", "png") and sys.stdout.isatty():
        raise NerlabError(f"{format} is not text; give a file with --out")
    else:
        sys.stdout.buffer.write(render(data, format))
        sys.stdout.flush()


def lab(
    run: Annotated[Path | None, Argument(metavar="[RUN]", help="The run's folder; the demo unless given.")] = None,
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The first port to try.")] = 8888,
    browser: Annotated[bool, Option(help="Open a browser, or only print the address.")] = True,
) -> None:
    """Open a run's workbench in JupyterLab."""
    from nerlab.views.lab import launch

    launch(nerlab.open_run(run) if run else nerlab.demo(), port, browser)


def report(
    run: RunFolder,
    out: Annotated[Path, text("The HTML file to write.", "FILE")],
    system: _Filter = None,
    test_set: _Filter = None,
    variant: _Filter = None,
) -> None:
    """Write one HTML file with a run's tables, charts and errors, which opens offline."""
    print(f"Saved {nerlab.report(nerlab.open_run(run).where(system=system, test_set=test_set, variant=variant), out)}")


def datasets() -> None:
    """List the data sets that load by name, with their licences and citations."""
    from nerlab.corpus.datasets import DATASETS

    for name, dataset in DATASETS.items():
        print(f"{name}\n  {dataset.about}\n  Licence: {dataset.licence}\n  Cite: {dataset.citation}")


def _call(method: Any, arguments: list[str], options: dict[str, Any]) -> Any:
    parameters = inspect.signature(method).parameters
    needed = [name.upper() for name, parameter in parameters.items() if parameter.default is parameter.empty]
    if len(arguments) != len(needed):
        raise NerlabError(f"write it as: nerlab table RUN {' '.join([method.__name__, *needed])} [OPTIONS]")
    if unused := [f"--{name}" for name in options if name not in parameters]:
        raise NerlabError(f"the table {method.__name__} takes no {listing(unused)}; leave it out")
    return method(*arguments, **options)


def _shares(mix: list[str] | None) -> dict[str, float] | None:
    try:
        return {variant: float(share.rstrip("%")) for variant, share in pairs("--mix", names(mix)).items()} or None
    except ValueError:
        raise NerlabError("--mix takes numbers, as in original=80,lower=15,upper=5") from None


COMMANDS = (table, lab, report, datasets)
