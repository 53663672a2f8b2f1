"""The `logwright` command."""

import sys

import click

from engine.errors import LogwrightError
from logwright.commands.action import action
from logwright.commands.classify import classify
from logwright.commands.digest import digest
from logwright.commands.doctor import doctor
from logwright.commands.evaluate import evaluate
from logwright.commands.graph import graph
from logwright.commands.hook import hook
from logwright.commands.mine import mine
from logwright.commands.preview import preview
from logwright.commands.reword import reword
from logwright.commands.serve import serve, web, worker
from logwright.commands.suggest import suggest
from logwright.commands.train_c4mg import c4mg
from logwright.commands.train_change_types import change_types
from logwright.commands.train_classifier import classifier
from logwright.terminal import printable


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="logwright")
def cli() -> None:
    """Suggest commit messages, and label changes as corrective, adaptive or perfective."""


@cli.group()
def train() -> None:
    """Train a model. Run the same command again to resume."""


for trainer in (c4mg, change_types, classifier):
    train.add_command(trainer)
for command in (
    action,
    classify,
    digest,
    doctor,
    evaluate,
    graph,
    hook,
    mine,
    preview,
    reword,
    serve,
    suggest,
    web,
    worker,
):
    cli.add_command(command)


def main() -> None:
    try:
        cli.main(prog_name="logwright", standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        sys.exit(error.exit_code)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except (LogwrightError, OSError) as error:
        _fail(str(error), 1)
    except click.Abort:
        sys.exit(130)


def _fail(message: str, status: int) -> None:
    click.echo(f"logwright: {printable(' '.join(message.split()))}", err=True)
    sys.exit(status)
