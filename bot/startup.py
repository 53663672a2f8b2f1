"""What every process of the app does before it serves."""

import logging
from contextlib import closing

from filelock import FileLock

from bot.broker import Broker
from bot.credentials import load_credentials
from bot.errors import SettingsError
from bot.settings import Settings
from bot.store.database import Database, migrate


def prepare(settings: Settings) -> None:
    """Checks the settings, creates the home folder and applies the migrations."""
    load_credentials(settings)
    broker = Broker(settings)
    try:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.home / "startup.lock"), closing(Database(settings)) as database:
            migrate(database)
            broker.prepare()
    except OSError as error:
        raise SettingsError(f"LOGWRIGHT_HOME: cannot write to {settings.home}: {error.strerror}") from None


def start_logging(settings: Settings) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", level=logging.WARNING)
    for package in ("bot", "engine", "logwright", "workers"):
        logging.getLogger(package).setLevel(settings.log_level)
