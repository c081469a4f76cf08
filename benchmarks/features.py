"""Each feature through Python and the command line, from files on disk, in a new process each time.

python benchmarks/features.py CONLL2003_FOLDER [INPUT ...]

Python's time leaves out importing nerlab, and the command's is the whole process. The memory is the higher peak.
"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import command, prepare, python

INPUTS = ("sample", "conll", "tenfold", "200-tags", "one-sentence", "12x833000", "2x5000000")
TABLES = (
    *("scores", "means", "tokens", "entities", "confusions", "matrix", "breakdown", "budget"),
    *("compare system-0 system-1", "changes system-0 system-1", "evidence the", "inconsistencies", "drift"),
    *("agreement", "suspects", "rescored"),
)
_IMPORTS = "nerlab.open_run, nerlab.collect, nerlab.load_corpus"


def features() -> Iterator[tuple[str, str, str]]:
    """A name, the Python, and the command's arguments."""
    files = "'system-0.conll', 'new', gold='test.conll', train='train.conll'"
    yield (
        "collect",
        f"nerlab.collect({files})",
        "collect system-0.conll --gold test.conll --train train.conll --out new",
    )
    for table in TABLES:
        name, *arguments = table.split()
        call = f"nerlab.open_run('run').{name}({', '.join(map(repr, arguments))})"
        yield name, call, f"table run {table} --out out.parquet"
    export = "nerlab.export(nerlab.open_run('run').where(word='the').confusions(), 'out.csv')"
    yield "filter, export", export, "table run confusions --word the --out out.csv"
    yield "report", "nerlab.report('run', 'out.html')", "report run --out out.html"


def main(conll: str, names: list[str], scratch: Path) -> None:
    for name in names:
        folder = prepare(name, conll, scratch)
        print(f"\n{name:18}{'Python, s':>10}{'command, s':>12}{'peak, MB':>10}")
        for title, code, arguments in features():
            direct = python(code, folder, _IMPORTS)
            shutil.rmtree(folder / "new", ignore_errors=True)
            whole = command("nerlab", *arguments.split(), folder=folder)
            peak = max(direct.megabytes, whole.megabytes)
            print(f"{title:18}{direct.seconds:10.2f}{whole.seconds:12.2f}{peak:10.0f}", flush=True)
        print("opening the workbench:", python("nerlab.Workbench('run')", folder, "nerlab.Workbench"))
        print(
            "import nerlab, open_run:", command("python", "-c", "import nerlab; nerlab.open_run('run')", folder=folder)
        )
        shutil.rmtree(folder)
    print("\nnerlab --help:", command("nerlab", "--help"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(sys.argv[1], sys.argv[2:] or list(INPUTS), Path(temporary))
