import os
from contextlib import closing

import pytest
from sqlalchemy import text

from bot.settings import Settings
from bot.startup import prepare
from bot.store.database import Database
from tests.app.harness import Harness
from tests.fake_github import FakeGitHub


@pytest.fixture(autouse=True)
def no_operator_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("LOGWRIGHT_")]:
        if name != "LOGWRIGHT_CLASSIFIER_BASE":
            monkeypatch.delenv(name)


@pytest.fixture
def github(tmp_path):
    with FakeGitHub(tmp_path / "github") as fake:
        yield fake


@pytest.fixture
def repo(github):
    repo = github.create_repo("acme/shop", github.install())
    repo.commit("Start the shop", {"README.md": "A shop.\n", "cart.txt": "empty\n"})
    return repo


@pytest.fixture
def pull(repo):
    repo.git("switch", "-qc", "topic")
    repo.commit("wip", {"cart.txt": "full\n"})
    return repo.open_pull("topic")


@pytest.fixture
def configuration(github, tmp_path):
    """The settings of an app that is registered with the fake."""
    key = tmp_path / "key.pem"
    key.write_text(github.app.pem)
    return {
        "home": tmp_path / "home",
        "app_id": github.app.id,
        "private_key_file": key,
        "webhook_secret": github.app.webhook_secret,
        "github_url": github.url,
        "write_interval": 0,
    }


@pytest.fixture
def app(configuration):
    """On SQLite, or on the PostgreSQL database that TEST_POSTGRES_URL names, which is emptied."""
    settings = Settings(**configuration, database_url=os.environ.get("TEST_POSTGRES_URL"))
    if settings.database_url:
        with closing(Database(settings)) as database, database.transaction() as session:
            session.execute(text("DROP SCHEMA public CASCADE; CREATE SCHEMA public"))
    prepare(settings)
    harness = Harness(settings)
    yield harness
    harness.database.close()
