"""`attune user`: staff accounts."""

import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import StateDir

if TYPE_CHECKING:
    from ..escalation.store import Store

app = typer.Typer(help="Add, list and remove staff accounts.", no_args_is_help=True)


class Role(str, Enum):
    agent = "agent"
    supervisor = "supervisor"


Name = Annotated[str, typer.Argument(help="What they sign in with. Customers see it too.")]


@app.command()
def add(
    name: Name,
    role: Annotated[Role, typer.Option(case_sensitive=False)] = Role.agent,
    team: Annotated[list[str] | None, typer.Option(help="A team from attune.yml.")] = None,
    state_dir: StateDir = None,
) -> None:
    """Add an account. Without a terminal, print a generated password."""
    from ..desk import accounts

    typed = _ask_password()
    password = accounts.add(_open(state_dir), None, name, role.value, typed, team)
    print(f"Added {name}." if typed else password)


@app.command()
def token(name: Name, state_dir: StateDir = None) -> None:
    """Print a new API token for an account."""
    from ..desk import accounts

    with _open(state_dir).writing() as tx:
        issued = accounts.issue(tx, name, accounts.API)
    print(issued)


@app.command()
def password(name: Name, state_dir: StateDir = None) -> None:
    """Reset a password, and end the account's sessions and API tokens."""
    from ..desk import accounts

    typed = _ask_password()
    new = accounts.set_password(_open(state_dir), None, name, typed)
    print(f"Changed the password of {name}." if typed else new)


@app.command()
def remove(name: Name, state_dir: StateDir = None) -> None:
    """Remove an account, and return its cases to the queue."""
    from ..desk import accounts

    accounts.remove(_open(state_dir), None, name)
    print(f"Removed {name}.")


@app.command("list")
def list_accounts(state_dir: StateDir = None) -> None:
    """List the accounts."""
    from ..escalation import roster

    with _open(state_dir).reading() as tx:
        for member in roster.everyone(tx):
            print(f"{member.name}\t{member.role}\t{member.presence}\t{','.join(member.teams)}")


def _open(state_dir: Path | None) -> "Store":
    from ..escalation.store import Store
    from ..settings import load_settings

    return Store(load_settings(state_dir))


def _ask_password() -> str | None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    prompt = "Password (leave empty to generate one)"
    typed = typer.prompt(prompt, "", hide_input=True, confirmation_prompt=True, show_default=False)
    return typed or None
