"""The `attune` command. Each module imports its heavy parts only when its command runs."""

import sys

import typer

from ..errors import AttuneError
from . import (
    backup,
    classify,
    compare,
    doctor,
    erase,
    evaluate,
    explain,
    init,
    reply,
    train,
    tune,
    up,
    user,
)

app = typer.Typer(
    help="Emotion-aware customer care for Rasa.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with local variables would print customers' messages.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(up.up)
app.command()(init.init)
app.command()(classify.classify)
app.command()(reply.reply)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(compare.compare)
app.command()(tune.tune)
app.command()(explain.explain)
app.add_typer(user.app, name="user")
app.command()(erase.erase)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(doctor.doctor)


def main() -> None:
    # A terminal that cannot show a customer's accent must not end the command.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app()
    except AttuneError as error:
        sys.exit(f"attune: {error}")
