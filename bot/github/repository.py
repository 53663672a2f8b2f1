"""What the app reads and writes in one repository."""

from base64 import b64decode
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Any

from bot.errors import ConfigError
from bot.github.api import Api, Tolerating
from bot.payloads import CheckRun, Comment, IssueEvent, Merging, PullFile, PullRequest

_MERGING = """query($owner: String!, $name: String!) {
  repository(owner: $owner, name: $name) {
    allow_squash_merge: squashMergeAllowed
    allow_merge_commit: mergeCommitAllowed
    allow_rebase_merge: rebaseMergeAllowed
    squash_merge_commit_title: squashMergeCommitTitle
  }
}"""
_DELETIONS = """query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) {
    timelineItems(last: 100, itemTypes: [COMMENT_DELETED_EVENT]) {
      nodes { ... on CommentDeletedEvent { actor { login } deletedCommentAuthor { login } } }
    }
  } }
}"""
_UNAVAILABLE = (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)


class RepositoryClient:
    """`login` is the account that the token writes as."""

    def __init__(self, api: Api, full_name: str, login: str) -> None:
        self._api = api
        self._root = f"/repos/{full_name}"
        self.full_name, self.login = full_name, login
        self.owner, _, self._name = full_name.partition("/")

    def sibling(self, name: str, api: Api | None = None) -> "RepositoryClient":
        """Another repository of the same owner. Our own token reaches it only if it is public."""
        return RepositoryClient(api or self._api, f"{self.owner}/{name}", self.login)

    async def small_file(self, path: str) -> bytes | None:
        """From the default branch. None if it is not there."""
        with Tolerating(HTTPStatus.NOT_FOUND):
            entry = await self._api.getitem(f"{self._root}/contents/{path}")
            if not isinstance(entry, dict) or entry.get("encoding") != "base64":
                raise ConfigError(f"{self.full_name}: {path} is not a small file")
            return b64decode(entry["content"])
        return None

    async def merging(self, pull: PullRequest) -> Merging:
        """REST shows the settings only to a token that can push, which ours cannot."""
        if pull.base.repo.model_fields_set != Merging.model_fields.keys():
            with Tolerating(*_UNAVAILABLE):
                return Merging.model_validate(await self._query(_MERGING))
        return pull.base.repo

    async def can_write(self, login: str) -> bool:
        with Tolerating(HTTPStatus.NOT_FOUND):
            reply = await self._api.getitem(
                self._root + "/collaborators/{login}/permission", {"login": login}
            )
            return reply["permission"] in ("admin", "write")
        return False

    async def pull_request(self, number: int) -> PullRequest:
        return PullRequest.model_validate(await self._api.getitem(f"{self._root}/pulls/{number}"))

    async def set_title(self, number: int, title: str) -> None:
        await self._api.patch(f"{self._root}/pulls/{number}", data={"title": title})

    async def came_by_pull_request(self, sha: str) -> bool:
        return any(pull["merged_at"] for pull in await self._list(f"commits/{sha}/pulls"))

    async def is_in_open_pull_request(self, sha: str) -> bool:
        return any(pull["state"] == "open" for pull in await self._list(f"commits/{sha}/pulls"))

    async def files(self, number: int) -> dict[str, PullFile]:
        files = map(PullFile.model_validate, await self._list(f"pulls/{number}/files"))
        return {file.filename: file for file in files}

    async def reviews(self, number: int) -> list[Comment]:
        return [Comment.model_validate(item) for item in await self._list(f"pulls/{number}/reviews")]

    async def review_comments(self, number: int) -> list[Comment]:
        return [Comment.model_validate(item) for item in await self._list(f"pulls/{number}/comments")]

    async def post_review(self, number: int, head: str, body: str, comments: Sequence[object]) -> None:
        review = {"commit_id": head, "event": "COMMENT", "body": body, "comments": list(comments)}
        await self._api.post(f"{self._root}/pulls/{number}/reviews", data=review)

    async def post_reply(self, number: int, thread: int, body: str) -> None:
        await self._api.post(f"{self._root}/pulls/{number}/comments/{thread}/replies", data={"body": body})

    async def check_runs(self, sha: str, name: str) -> list[CheckRun]:
        """Ours of that name, newest first."""
        url = f"{self._root}/commits/{sha}/check-runs{{?check_name,per_page}}"
        listing = self._api.getiter(url, {"check_name": name, "per_page": "100"}, iterable_key="check_runs")
        runs = [CheckRun.model_validate(item) async for item in listing]
        ours = [run for run in runs if run.app and f"{run.app.slug}[bot]" == self.login]
        return sorted(ours, key=lambda run: -run.id)

    async def post_check(
        self, sha: str, name: str, conclusion: str, output: Mapping[str, str], external_id: str
    ) -> None:
        run = {"name": name, "head_sha": sha, "external_id": external_id, "output": output}
        await self._api.post(
            f"{self._root}/check-runs", data={**run, "status": "completed", "conclusion": conclusion}
        )

    async def someone_deleted_our_comment(self, number: int) -> bool:
        ours = {"login": self.login.removesuffix("[bot]")}  # As GraphQL names a bot.
        with Tolerating(*_UNAVAILABLE):
            events = (await self._query(_DELETIONS, number=number))["pullRequest"]["timelineItems"]["nodes"]
            return any(event["deletedCommentAuthor"] == ours != event["actor"] for event in events)
        return False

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

    async def _query(self, query: str, **variables: object) -> Any:
        return (await self._api.query(query, owner=self.owner, name=self._name, **variables))["repository"]

    async def _list(self, path: str) -> list[Any]:
        return [item async for item in self._api.getiter(f"{self._root}/{path}?per_page=100")]
