"""A range of commits as it is written on the command line."""

import click


def split_range(span: str) -> tuple[str, str]:
    """As in git, a missing end is HEAD."""
    base, dots, head = span.replace("...", "..").partition("..")
    if not dots:
        raise click.UsageError(f"{span} is not a range: write BASE..HEAD, such as main..HEAD")
    return base or "HEAD", head or "HEAD"
