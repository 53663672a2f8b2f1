import sys
from collections import Counter

import click

from logwright.options import json_option
from logwright.output import print_json, print_text
from logwright.terminal import printable

_COLOURS = {"ok": "green", "warning": "yellow", "fault": "red"}
_LEVEL_WIDTH, _AREA_WIDTH = 9, 13


@click.command()
@json_option
@click.option("--no-models", is_flag=True, help="Skip the models and the device, as on a web-only host.")
def doctor(as_json: bool, no_models: bool) -> None:
    """Check git, credentials, permissions, database, broker, models and device.

    Run it as the app's user, with its LOGWRIGHT_* variables. It changes nothing. A fault gives status 1.
    """
    from logwright.doctor.examine import examine

    counts: Counter[str] = Counter()
    for area, finding in examine(models=not no_models):
        counts[finding.level] += 1
        text = " ".join(finding.text.split())
        if as_json:
            print_json({"area": area, "level": finding.level, "text": text, "remedy": finding.remedy})
            continue
        level = click.style(finding.level.ljust(_LEVEL_WIDTH), fg=_COLOURS[finding.level])
        click.echo(level + area.ljust(_AREA_WIDTH) + printable(text))
        if finding.remedy:
            print_text(" " * (_LEVEL_WIDTH + _AREA_WIDTH) + finding.remedy)
    if not as_json:
        print_text(f"\nFaults: {counts['fault']}. Warnings: {counts['warning']}.")
    if counts["fault"]:
        sys.exit(1)
