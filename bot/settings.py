"""The operator's settings, from LOGWRIGHT_* variables."""

from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
)
from pydantic_settings import BaseSettings, SettingsConfigDict
from yarl import URL

from bot.errors import SettingsError, first_problem

GITHUB_COM = "https://github.com"


def _web_address(text: str) -> str:
    url = URL(text.strip())
    if url.scheme not in ("http", "https") or not url.host or url.user or url.query or url.fragment:
        raise ValueError("must be an address such as https://example.com")
    return str(url).rstrip("/")


WebAddress = Annotated[str, AfterValidator(_web_address)]
FullPath = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LOGWRIGHT_", env_ignore_empty=True, frozen=True)

    home: FullPath = Field(default_factory=lambda: user_data_path("logwright"))
    app_id: PositiveInt | None = None
    private_key_file: FullPath | None = None
    webhook_secret: SecretStr | None = None
    github_url: WebAddress = GITHUB_COM
    public_url: WebAddress | None = None
    database_url: str | None = Field(default=None, repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    classifier_base: str | None = None
    concurrency: PositiveInt = 1
    job_seconds: int = Field(default=1800, gt=0, le=3000)  # A job's token lasts an hour.
    write_interval: NonNegativeFloat = 1.0
    log_level: Annotated[Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)] = "INFO"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        field, reason = first_problem(error)
        raise SettingsError(f"LOGWRIGHT_{field.upper()}: {reason}") from None


def api_url(github_url: str) -> str:
    """github.com and its data-residency hosts have an API host; Enterprise Server has a path."""
    url = URL(github_url)
    host = url.host or ""
    if host == "github.com" or host.endswith(".ghe.com"):
        return str(url.with_host(f"api.{host}"))
    return f"{github_url}/api/v3"


def graphql_url(github_url: str) -> str:
    return f"{api_url(github_url).removesuffix('/v3')}/graphql"
