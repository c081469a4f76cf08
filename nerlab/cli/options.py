"""Options that several commands share, and their small syntaxes."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from nerlab.messages import NerlabError


def text(help: str, metavar: str = "NAME", *names: str) -> Any:
    return Option(*names, help=help, metavar=metavar, show_default=False)


RunFolder = Annotated[Path, Argument(metavar="RUN", help="The run's folder.", show_default=False)]
CorpusName = Annotated[str | None, Argument(metavar="[CORPUS]", help="A data set's name, a folder or a test file.")]
Out = Annotated[Path, text("The run's folder: a new one, or one to add to.", "RUN")]
Train = Annotated[Path | None, text("The training file.", "FILE")]
Tests = Annotated[list[str] | None, text("A test file; repeat for more.", "[NAME=]FILE")]
System = Annotated[str | None, text("The system's name in the run.", "NAME")]
Seed = Annotated[int, Option(min=0, metavar="N", help="Which of the system's seeds this is.")]
Variants = Annotated[list[str] | None, text("original, lower, upper (the default three) or title.", "NAME")]
Language = Annotated[str | None, text("The text's language; en unless given.", "CODE")]
Task = Annotated[str | None, text("What is scored; worked out from the tags unless given.", "span|token")]
Encoding = Annotated[str, Option(metavar="NAME", help="The text files' encoding.")]
WordColumn = Annotated[str | None, text("The words' column: a number from 1, or a name.", "COLUMN")]
TagColumn = Annotated[str | None, text("The gold tags' column: a number, a name, xpos or misc:KEY.", "COLUMN")]
Labels = Annotated[str | None, text("The names of integer tags, in order.", "O,B-PER,...")]
MapLabel = Annotated[list[str] | None, text("Score the label A as B, in gold and predictions.", "A=B")]
IgnoreLabel = Annotated[list[str] | None, text("Leave this type out of gold and predictions.", "TYPE")]
Jobs = Annotated[int | None, text("How many models to train side by side; the faster way unless given.", "N")]
Scheduler = Annotated[str | None, text("Train on the Dask cluster at this address.", "ADDRESS")]
Annotators = Annotated[Path | None, text("A table of documents and their annotators.", "FILE")]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for pair in given or []:
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not (name and equals and value):
            raise NerlabError(f"{option} {pair!r}: write it as NAME=VALUE")
        if found.setdefault(name, value) != value:
            raise NerlabError(f"{option} gives {name!r} twice; keep one")
    return found


def names(given: list[str] | str | None) -> list[str] | None:
    """The values of a repeated option, each of which may be a list with commas."""
    values = [given] if isinstance(given, str) else given
    return [name.strip() for value in values for name in value.split(",")] if values else None


def test_files(given: list[str] | None) -> dict[str, str] | None:
    """The first file is `test` and the others take their file's name, unless they are given one."""
    named: dict[str, str] = {}
    for number, value in enumerate(given or []):
        name, _, file = value.partition("=")
        if not file or Path(value).exists():
            name, file = Path(value).stem if number else "test", value
        if named.setdefault(name, file) != file:
            raise NerlabError(f"two test files are called {name!r}; give each as --test NAME=FILE")
    return named or None


def given(**options: Any) -> dict[str, Any]:
    """Without those that the user left out, so that the library's defaults hold."""
    return {name: value for name, value in options.items() if value is not None}
