"""The manifest that registers the app, from app.yml and the operator's answers."""

from importlib.resources import files
from ipaddress import ip_address
from typing import Any

import yaml
from pydantic import BaseModel, Field, field_validator
from yarl import URL

from bot.settings import WebAddress

MAX_NAME_LENGTH = 34


class Answers(BaseModel, frozen=True, str_strip_whitespace=True):
    public_url: WebAddress
    github_url: WebAddress
    name: str = Field(min_length=1, max_length=MAX_NAME_LENGTH)
    organization: str = ""
    public: bool = False

    @field_validator("public_url")
    @classmethod
    def _reachable(cls, address: str) -> str:
        if _is_loopback(URL(address).host or ""):
            raise ValueError("GitHub cannot reach this machine's own address; use a public one or a tunnel")
        return address.removesuffix("/webhook")

    @field_validator("organization")
    @classmethod
    def _login(cls, name: str) -> str:
        if not all(character.isalnum() or character in "-_" for character in name):
            raise ValueError("must be the name in its address, such as acme in github.com/acme")
        return name

    def registration_url(self, state: str) -> str:
        owner = f"/organizations/{self.organization}" if self.organization else ""
        return f"{self.github_url}{owner}/settings/apps/new?state={state}"


def build_manifest(answers: Answers, redirect_url: str) -> dict[str, Any]:
    return {
        **yaml.safe_load(files("bot").joinpath("app.yml").read_bytes()),
        "name": answers.name,
        "public": answers.public,
        "url": answers.public_url,
        "hook_attributes": {"url": f"{answers.public_url}/webhook", "active": True},
        "redirect_url": redirect_url,
    }


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
