"""What the app asks of GitHub in its own name."""

from http import HTTPStatus

import aiohttp

from bot.credentials import Credentials
from bot.github.api import Api, Tolerating
from bot.payloads import InstallationState, RegisteredApp, RepositoryName, Token


async def register_app(session: aiohttp.ClientSession, github_url: str, code: str) -> RegisteredApp:
    reply = await Api(session, github_url).post("/app-manifests/{code}/conversions", {"code": code}, data=b"")
    return RegisteredApp.model_validate(reply)


class AppClient:
    def __init__(self, session: aiohttp.ClientSession, credentials: Credentials) -> None:
        self.session = session
        self.github_url = credentials.github_url
        self._api = Api(
            session, self.github_url, app_id=str(credentials.app_id), private_key=credentials.private_key
        )

    async def login(self) -> str:
        """The name under which GitHub shows our comments and labels."""
        return f"{(await self._api.getitem('/app'))['slug']}[bot]"

    async def set_webhook_secret(self, secret: str) -> None:
        await self._api.patch("/app/hook/config", data={"secret": secret})

    async def installation(self, installation_id: int) -> InstallationState | None:
        return await self._find_installation(f"/app/installations/{installation_id}")

    async def installation_on(self, full_name: str) -> InstallationState | None:
        return await self._find_installation(f"/repos/{full_name}/installation")

    async def token(self, installation_id: int, repository_id: int | None = None) -> Token:
        """A token for one repository comes with that repository's present name."""
        scope = {"repository_ids": [repository_id]} if repository_id else {}
        reply = await self._api.post(f"/app/installations/{installation_id}/access_tokens", data=scope)
        return Token.model_validate(reply)

    async def reading_token(self, installation_id: int, name: str) -> Token | None:
        """For the files of one repository, named without its owner. None if the installation lacks it."""
        scope = {"repositories": [name], "permissions": {"contents": "read"}}
        with Tolerating(HTTPStatus.UNPROCESSABLE_ENTITY):
            path = f"/app/installations/{installation_id}/access_tokens"
            return Token.model_validate(await self._api.post(path, data=scope))
        return None

    async def repositories(self, installation_id: int) -> list[RepositoryName]:
        api = Api(self.session, self.github_url, oauth_token=(await self.token(installation_id)).token)
        listing = api.getiter("/installation/repositories?per_page=100", iterable_key="repositories")
        return [RepositoryName.model_validate(item) async for item in listing]

    async def _find_installation(self, path: str) -> InstallationState | None:
        with Tolerating(HTTPStatus.NOT_FOUND):
            return InstallationState.model_validate(await self._api.getitem(path))
        return None
