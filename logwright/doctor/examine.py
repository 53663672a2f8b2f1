"""Runs every check. One that fails does not keep the others from running."""

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator

from bot.credentials import credentials_file, load_credentials
from bot.errors import SettingsError
from bot.settings import Settings, load_settings
from engine.errors import LogwrightError
from logwright.doctor.finding import Finding, fault, ok
from logwright.doctor.github import check_github
from logwright.doctor.host import check_file_modes, check_git, check_home, check_variables
from logwright.doctor.models import check_device, check_models
from logwright.doctor.services import check_broker, check_database

_Results = Iterator[tuple[str, Finding]]


def examine(*, models: bool) -> _Results:
    yield from _run("git", check_git)
    yield from _run("settings", check_variables)
    try:
        settings = load_settings()
    except SettingsError as error:
        yield (
            "settings",
            fault(error, "Correct it: credentials, GitHub, database and broker were not checked."),
        )
    else:
        yield from _run("settings", lambda: check_home(settings))
        yield from _run("credentials", lambda: check_file_modes(settings))
        yield from _examine_app(settings)
        yield from _run("database", lambda: check_database(settings))
        yield from _run("broker", lambda: check_broker(settings))
    if models:
        yield from _run("models", lambda: check_models(os.environ.get("LOGWRIGHT_CLASSIFIER_BASE") or None))
        yield from _run("device", check_device)


def _examine_app(settings: Settings) -> _Results:
    try:
        credentials = load_credentials(settings)
    except (SettingsError, OSError) as error:
        yield "credentials", fault(error)
        return
    if credentials is None:
        remedy = (
            "Run logwright serve and open the link that it prints,"
            " or set LOGWRIGHT_APP_ID, LOGWRIGHT_PRIVATE_KEY_FILE and LOGWRIGHT_WEBHOOK_SECRET."
        )
        yield "credentials", fault(f"no app is registered: there is no {credentials_file(settings)}", remedy)
        return
    yield "credentials", ok(f"found for app {credentials.app_id} on {credentials.github_url}")
    yield from _run("github", lambda: asyncio.run(check_github(credentials, settings.public_url)))


def _run(area: str, check: Callable[[], Iterable[Finding]]) -> _Results:
    try:
        for finding in check():
            yield area, finding
    except (LogwrightError, OSError) as error:
        yield area, fault(error)
    except ImportError as error:
        yield area, fault(error, "Reinstall Logwright with its dependencies.")
