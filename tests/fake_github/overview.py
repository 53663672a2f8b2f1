"""What an app can ask about itself: its grants, its installations and its webhook."""

from dataclasses import dataclass, field
from importlib.resources import files

import yaml

from tests.fake_github.rest import found, get_app, operation
from tests.fake_github.state import user


def _manifest_events():
    return yaml.safe_load(files("bot").joinpath("app.yml").read_text())["default_events"]


@dataclass
class Overview:
    events: list = field(default_factory=_manifest_events)
    webhook_url: str | None = "https://hooks.example.com/webhook"
    deliveries: list = field(default_factory=list)  # Statuses and their texts, oldest first.
    differences: dict = field(default_factory=dict)  # By installation id: fields that are not the app's.


def _grants(github):
    return {"permissions": github.app.permissions, "events": github.overview.events}


@operation("apps/get-authenticated", "jwt")
def get_app_with_grants(call):
    return get_app(call) | _grants(call.github) | {"owner": {"login": "acme", "type": "Organization"}}


@operation("apps/list-installations", "jwt")
def list_installations(call):
    return [_installation(call.github, each) for each in call.github.installations.values()]


def _installation(github, installation):
    names = (repo.full_name for repo in github.repos if repo.installation is installation)
    return {
        **installation.payload(),
        **_grants(github),
        "account": user(next(names, "nobody").partition("/")[0]),
        "html_url": f"{github.url}/settings/installations/{installation.id}",
        "repository_selection": "all",
        **github.overview.differences.get(installation.id, {}),
    }


@operation("apps/get-webhook-config-for-app", "jwt")
def get_webhook(call):
    return {"url": found(call.github.overview.webhook_url), "content_type": "json", "secret": "********"}


@operation("apps/list-webhook-deliveries", "jwt")
def list_deliveries(call):
    return [{"status_code": code, "status": text} for code, text in reversed(call.github.overview.deliveries)]
