"""The app's identity: from the settings, or from the file that the set-up page wrote."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import BaseModel, Field, ValidationError

from bot.errors import SettingsError, first_problem
from bot.settings import Settings, WebAddress

_VARIABLES = ("app_id", "private_key_file", "webhook_secret")


class Credentials(BaseModel, frozen=True):
    github_url: WebAddress
    app_id: int
    private_key: str = Field(repr=False)
    webhook_secret: str = Field(min_length=1, repr=False)
    # GitHub shows these once, at registration.
    client_id: str | None = None
    client_secret: str | None = Field(default=None, repr=False)


def credentials_file(settings: Settings) -> Path:
    return settings.home / "credentials.json"


def load_credentials(settings: Settings) -> Credentials | None:
    """None until the app is registered."""
    if settings.app_id and settings.private_key_file and settings.webhook_secret:
        return Credentials(
            github_url=settings.github_url,
            app_id=settings.app_id,
            private_key=_private_key(settings.private_key_file),
            webhook_secret=settings.webhook_secret.get_secret_value(),
        )
    missing = [f"LOGWRIGHT_{name.upper()}" for name in _VARIABLES if not getattr(settings, name)]
    if len(missing) < len(_VARIABLES):
        raise SettingsError(f"the app's credentials are incomplete: also set {' and '.join(missing)}")
    return _stored(credentials_file(settings))


def save_credentials(settings: Settings, credentials: Credentials) -> None:
    # The temporary file is created for its owner only, and appears under its name whole or not at all.
    with NamedTemporaryFile(dir=settings.home, delete=False) as file:
        file.write(credentials.model_dump_json(indent=2).encode())
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(credentials_file(settings))


def _stored(path: Path) -> Credentials | None:
    if not path.exists():
        return None
    try:
        return Credentials.model_validate_json(_read(path))
    except ValidationError as error:
        raise SettingsError(f"{path} is damaged: {' '.join(first_problem(error)).strip()}") from None


def _private_key(path: Path) -> str:
    text = _read(path)
    try:
        key = load_pem_private_key(text.encode(), password=None)
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise SettingsError(f"{path} is not an app's private key: use the .pem file that GitHub gave you")
    return text


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise SettingsError(f"cannot read {path}: {error.strerror}") from None
