import pytest

from bot.credentials import load_credentials
from bot.errors import SettingsError
from bot.settings import Settings, api_url, load_settings
from bot.startup import prepare


@pytest.mark.parametrize(
    ("web", "api"),
    [
        ("https://github.com/", "https://api.github.com"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
        ("https://git.example.com:8443", "https://git.example.com:8443/api/v3"),
    ],
)
def test_the_api_address_follows_from_the_web_address(web, api):
    assert api_url(Settings(github_url=web).github_url) == api


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"APP_ID": "mine"}, "LOGWRIGHT_APP_ID: .*integer"),
        ({"GITHUB_URL": "example.com"}, "LOGWRIGHT_GITHUB_URL: must be an address"),
        (
            {"APP_ID": "1", "PRIVATE_KEY_FILE": "key.pem", "WEBHOOK_SECRET": ""},
            "set LOGWRIGHT_WEBHOOK_SECRET",
        ),
        ({"APP_ID": "1", "PRIVATE_KEY_FILE": "key.pem", "WEBHOOK_SECRET": "s"}, "cannot read .*key.pem"),
        ({"APP_ID": "1", "PRIVATE_KEY_FILE": "notes", "WEBHOOK_SECRET": "s"}, "not an app's private key"),
        ({"DATABASE_URL": "mysql://me:hunter2@example.com/db"}, "LOGWRIGHT_DATABASE_URL: must be"),
        ({"DATABASE_URL": "sqlite:///absent/folder.sqlite"}, "cannot use the database"),
        ({"BROKER_URL": "hunter2"}, "LOGWRIGHT_BROKER_URL: must be"),
        ({"HOME": "notes/home"}, "LOGWRIGHT_HOME: cannot write"),
    ],
)
def test_a_bad_setting_is_named_in_one_line(monkeypatch, tmp_path, variables, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").write_text("not a key")
    for name, value in ({"HOME": "home"} | variables).items():
        monkeypatch.setenv(f"LOGWRIGHT_{name}", value)
    with pytest.raises(SettingsError, match=message) as caught:
        prepare(load_settings())
    assert "\n" not in str(caught.value)
    assert "hunter2" not in str(caught.value)


def test_a_key_saved_on_windows_reads_like_the_clean_one(github, configuration):
    configuration["private_key_file"].write_text(github.app.pem, encoding="utf-8-sig", newline="\r\n")
    assert load_credentials(Settings(**configuration)).private_key == github.app.pem


def test_damaged_credentials_do_not_reopen_set_up(tmp_path):
    (tmp_path / "credentials.json").write_text('{"app_id": 1')
    with pytest.raises(SettingsError, match=r"credentials\.json is damaged"):
        prepare(Settings(home=tmp_path))
