"""The `feedbackbridge` command."""

import io
import sys
from importlib import metadata
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from ..errors import FeedbackBridgeError
from . import _outcomes, _trying, _upkeep, _views, demo, mcp, serve
from ._output import say


class _Commands(TyperGroup):
    """Turns each mistake, in usage or in a value, into one line on stderr."""

    def main(self, *args: Any, **options: Any) -> NoReturn:
        try:
            status = super().main(*args, **{**options, "standalone_mode": False})
        except typer.Abort:
            _fail("Stopped.")
        except typer.TyperException as error:
            command = getattr(getattr(error, "ctx", None), "command_path", "feedbackbridge")
            problem = error.format_message()
            if " " not in command and getattr(error, "option_name", None) in ("--ledger", "--json"):
                problem = f"Put {error.option_name!r} after the command."  # type: ignore[attr-defined]
            stop = "" if problem.endswith((".", "?")) else "."
            _fail(f"{problem}{stop} See '{command} --help'.", error.exit_code)
        except FeedbackBridgeError as error:
            _fail(str(error))
        except OSError as error:
            _fail(f"Cannot use {str(error.filename)!r}: {error.strerror}." if error.filename else f"{error}.")
        sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int = 1) -> NoReturn:
    say(f"error: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)


app = typer.Typer(
    name="feedbackbridge",
    cls=_Commands,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@app.callback(invoke_without_command=True)
def _root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Outcome feedback for agent memory."""
    if version:
        say(f"feedbackbridge {metadata.version('feedbackbridge')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


app.command("demo")(demo.command)
app.command(context_settings={"ignore_unknown_options": True})(_outcomes.outcome)
for _command in (
    *(_trying.replay, _trying.audit),
    *(_outcomes.correct, _outcomes.retract, _outcomes.explain, _outcomes.release, _outcomes.set_aside),
    *(_views.stats, _views.review, _views.gaps, _views.report, _views.doctor),
    *(_upkeep.export, _upkeep.export_user, _upkeep.import_, _upkeep.outbox),
    *(_upkeep.erase, _upkeep.prune, _upkeep.rebuild, _upkeep.backup, _upkeep.copy),
    *(serve.serve, serve.proxy),
):
    app.command(_command.__name__.rstrip("_").replace("_", "-"))(_command)
# Options after the server's own command belong to that server.
app.command("mcp", context_settings={"allow_interspersed_args": False})(mcp.command)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack some of users' letters
    app(prog_name="feedbackbridge")
