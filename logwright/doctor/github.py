"""Compares what GitHub says of the app and its installations with app.yml."""

from collections.abc import AsyncIterator, Iterator
from http import HTTPStatus
from importlib.resources import files

import yaml
from jwt import InvalidKeyError
from yarl import URL

from bot.config import CONFIG_PATHS, parse_config
from bot.credentials import Credentials
from bot.errors import ConfigError, GitHubError, RateLimitError
from bot.github.api import Api, open_session
from bot.github.config import SHARED_REPOSITORY
from bot.github.repository import RepositoryClient
from logwright.doctor.finding import Finding, fault, ok, warning
from logwright.doctor.overview import App, Grants, Installation, Overview

_LEVELS = ("read", "write", "admin")
_REMEDIES: dict[int | None, str] = {
    None: "Check LOGWRIGHT_GITHUB_URL, the network and https_proxy; for a private CA, set SSL_CERT_FILE.",
    HTTPStatus.UNAUTHORIZED: "Check that the key is this app's and not revoked, and that the clock is right.",
    HTTPStatus.NOT_FOUND: "Check the app's id and GitHub's address.",
}


async def check_github(credentials: Credentials, public_url: str | None) -> list[Finding]:
    findings = []
    async with open_session() as session:
        try:
            async for finding in _examine(Overview(session, credentials), public_url):
                findings.append(finding)
        except GitHubError as error:
            findings.append(fault(error, _REMEDIES.get(error.status, "Try again later.")))
        except RateLimitError as error:
            findings.append(warning(f"not all was checked: {error}", "Try again then."))
        except InvalidKeyError:
            findings.append(fault("the private key is damaged", "Generate a new one in the app's settings."))
        except (ValueError, TypeError):  # The reply may hold a token, so it is not quoted.
            findings.append(
                fault(f"{credentials.github_url} does not answer as GitHub does", _REMEDIES[None])
            )
    return findings


async def _examine(github: Overview, public_url: str | None) -> AsyncIterator[Finding]:
    app = await github.app()
    page = app.settings_page(github.github_url)
    if lacking := list(missing(_wanted(), app)):
        yield fault(f"the app {app.slug} lacks {', '.join(lacking)}", f"Grant them at {page}/permissions")
    else:
        yield ok(f"the app {app.slug} has every permission and event")
    yield await _check_webhook(github, public_url, page)
    installations = await github.installations()
    if not installations:
        yield warning("the app is installed nowhere", f"Install it at {app.html_url}/installations/new")
    for installation in installations:
        yield _check_installation(installation, app)
        if (
            not installation.suspended_at
            and installation.account.login
            and "contents" in installation.permissions
        ):
            yield await _check_shared_config(github, installation)


def _wanted() -> Grants:
    manifest = yaml.safe_load(files("bot").joinpath("app.yml").read_bytes())
    return Grants(permissions=manifest["default_permissions"], events=manifest["default_events"])


def missing(wanted: Grants, held: Grants) -> Iterator[str]:
    for name, level in wanted.permissions.items():
        if held.permissions.get(name) not in _LEVELS[_LEVELS.index(level) :]:
            yield f"the permission {name}: {level}"
    yield from (f"the event {event}" for event in wanted.events if event not in held.events)


async def _check_webhook(github: Overview, public_url: str | None, page: str) -> Finding:
    """The address is not shown, since a tunnel's may be a secret."""
    hook = await github.webhook()
    if hook is None or not hook.url:
        return fault("the app has no active webhook", f"Set its address, ending in /webhook, at {page}")
    delivery = await github.last_delivery()
    if delivery and delivery.status_code == HTTPStatus.UNAUTHORIZED:
        return fault(
            f"the last webhook, at {delivery.delivered_at}, was refused with 401",
            f"Make the webhook secret at {page} the same as ours, then redeliver it at {page}/advanced",
        )
    if delivery and not HTTPStatus.OK <= delivery.status_code < HTTPStatus.MULTIPLE_CHOICES:
        return fault(
            f"the last webhook, at {delivery.delivered_at}, failed: {delivery.status}",
            f"Check that the server is up at the webhook's address, then redeliver it at {page}/advanced",
        )
    if public_url and URL(hook.url).host != URL(public_url).host:
        return warning(
            "webhooks go to another host than LOGWRIGHT_PUBLIC_URL", f"Check the address at {page}"
        )
    return ok(
        f"the last webhook arrived at {delivery.delivered_at}"
        if delivery
        else "no recent webhook to judge by"
    )


def _check_installation(installation: Installation, app: App) -> Finding:
    name, page = f"the installation on {installation.name}", installation.html_url
    if installation.suspended_at:
        return warning(f"{name} is suspended", f"Whoever suspended it can lift that; see {page}")
    lacking = list(missing(_wanted(), installation))
    if not lacking:
        return ok(f"{name} has every permission and event")
    first = "Once the app has them, an" if set(lacking) & set(missing(_wanted(), app)) else "An"
    return fault(f"{name} lacks {', '.join(lacking)}", f"{first} owner must accept the request at {page}")


async def _check_shared_config(github: Overview, installation: Installation) -> Finding:
    name = f"{installation.account.login}/{SHARED_REPOSITORY}"
    try:
        token = await github.reading_token(installation.id, SHARED_REPOSITORY)
        # As in a job, any of the installation's tokens reads a public repository.
        reader = token or await github.token(installation.id)
        api = Api(github.session, github.github_url, oauth_token=reader.token)
        for path in CONFIG_PATHS:
            if (data := await RepositoryClient(api, name, "").small_file(path)) is not None:
                parse_config(data, f"{name}: {path}")
                return ok(f"{name}: {path} is valid")
    except ConfigError as error:
        return fault(error, "Correct that file on its default branch.")
    except GitHubError as error:
        return fault(f"cannot read {name}: {error}", f"Check the app's access at {installation.html_url}")
    except RateLimitError as error:
        return warning(f"{name} was not checked: {error}", "Try again then.")
    if token or installation.repository_selection == "all":
        return ok(f"{installation.name} has no shared configuration")
    # GitHub answers alike for a repository that is hidden from us and for one that does not exist.
    return warning(
        f"the installation does not include {name}, so a configuration there is unreadable if it is private",
        f"If there is one, add that repository at {installation.html_url}",
    )
