"""The `nerlab` command: arguments in, one library call, print. Commands import the library only when they run."""

import io
import os
import sys
from collections.abc import Sequence

import typer

from nerlab.cli import making, showing
from nerlab.messages import NerlabError

app = typer.Typer(
    help="An error-analysis workbench for sequence taggers. Start with `nerlab lab`.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120},
)
for _command in (*making.COMMANDS, *showing.COMMANDS):
    app.command()(_command)


def main(arguments: Sequence[str] | None = None) -> int:
    """A refusal is one line on standard error, and status 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return (
            app(list(sys.argv[1:] if arguments is None else arguments) or ["--help"], "nerlab", standalone_mode=False)
            or 0
        )
    except NerlabError as error:
        refusal = str(error)
    except typer.TyperException as error:
        refusal = f"{error.format_message().rstrip('.')} (see --help)"
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    print("nerlab:", " ".join(refusal.splitlines()), file=sys.stderr)
    return 2
