"""What the app reads and writes in one repository."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from bot.github.api import Api, Tolerating
from bot.payloads import Comment, IssueEvent, PullRequest


class RepositoryClient:
    """`login` is the account that the token writes as."""

    def __init__(self, api: Api, full_name: str, login: str) -> None:
        self._api = api
        self._root = f"/repos/{full_name}"
        self.login = login

    async def pull_request(self, number: int) -> PullRequest:
        return PullRequest.model_validate(await self._api.getitem(f"{self._root}/pulls/{number}"))

    async def came_by_pull_request(self, sha: str) -> bool:
        return any(pull["merged_at"] for pull in await self._list(f"commits/{sha}/pulls"))

    async def comments(self, number: int) -> list[Comment]:
        return [Comment.model_validate(item) for item in await self._list(f"issues/{number}/comments")]

    async def post_comment(self, number: int, body: str) -> None:
        await self._api.post(f"{self._root}/issues/{number}/comments", data={"body": body})

    async def edit_comment(self, comment_id: int, body: str) -> None:
        await self._api.patch(f"{self._root}/issues/comments/{comment_id}", data={"body": body})

    async def delete_comment(self, comment_id: int) -> None:
        with Tolerating(HTTPStatus.NOT_FOUND):
            await self._api.delete(f"{self._root}/issues/comments/{comment_id}")

    async def events(self, number: int) -> list[IssueEvent]:
        return [IssueEvent.model_validate(item) for item in await self._list(f"issues/{number}/events")]

    async def ensure_label(self, name: str, colour: str, description: str) -> None:
        with Tolerating(HTTPStatus.NOT_FOUND):
            await self._api.getitem(self._root + "/labels/{name}", {"name": name})
            return
        # Another pull request's job may create it first.
        with Tolerating(HTTPStatus.UNPROCESSABLE_ENTITY):
            label = {"name": name, "color": colour, "description": description}
            await self._api.post(f"{self._root}/labels", data=label)

    async def add_labels(self, number: int, names: Sequence[str]) -> None:
        await self._api.post(f"{self._root}/issues/{number}/labels", data={"labels": list(names)})

    async def remove_label(self, number: int, name: str) -> None:
        with Tolerating(HTTPStatus.NOT_FOUND):
            await self._api.delete(f"{self._root}/issues/{number}/labels/{{name}}", {"name": name})

    async def _list(self, path: str) -> list[Any]:
        return [item async for item in self._api.getiter(f"{self._root}/{path}?per_page=100")]
