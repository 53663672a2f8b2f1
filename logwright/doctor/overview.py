"""What only the doctor asks of GitHub."""

from http import HTTPStatus

from bot.github.api import Tolerating
from bot.github.app import AppClient
from bot.payloads import InstallationState, Payload


class Account(Payload, frozen=True):
    login: str = ""  # An enterprise has only a slug.
    slug: str = ""
    type: str = ""


class Grants(Payload, frozen=True):
    permissions: dict[str, str]
    events: tuple[str, ...]


class App(Grants, frozen=True):
    slug: str
    html_url: str
    owner: Account

    def settings_page(self, github_url: str) -> str:
        if self.owner.type == "Organization":
            return f"{github_url}/organizations/{self.owner.login}/settings/apps/{self.slug}"
        enterprise = f"/enterprises/{self.owner.slug}" if self.owner.slug else ""
        return f"{github_url}{enterprise}/settings/apps/{self.slug}"


class Installation(InstallationState, Grants, frozen=True):
    account: Account
    html_url: str
    repository_selection: str

    @property
    def name(self) -> str:
        return self.account.login or self.account.slug


class Webhook(Payload, frozen=True):
    url: str = ""


class Delivery(Payload, frozen=True):
    delivered_at: str
    status: str
    status_code: int


class Overview(AppClient):
    async def app(self) -> App:
        return App.model_validate(await self._api.getitem("/app"))

    async def installations(self) -> list[Installation]:
        listing = self._api.getiter("/app/installations?per_page=100")
        return [
            Installation.model_validate({**item, "account": item["account"] or {}}) async for item in listing
        ]

    async def webhook(self) -> Webhook | None:
        with Tolerating(HTTPStatus.NOT_FOUND):
            return Webhook.model_validate(await self._api.getitem("/app/hook/config"))
        return None

    async def last_delivery(self) -> Delivery | None:
        deliveries = await self._api.getitem("/app/hook/deliveries?per_page=1")
        return Delivery.model_validate(deliveries[0]) if deliveries else None
