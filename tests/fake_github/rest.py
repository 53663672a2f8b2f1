"""The REST operations, each under its OpenAPI id. A handler gives only the fields that matter."""

import re
import secrets
import time
from base64 import encodebytes
from dataclasses import dataclass
from typing import Any

from tests.fake_github.state import Token, new_id

HANDLERS = {}
MAX_COMMENT_CHARACTERS = 65_536


class Refusal(Exception):  # noqa: N818
    def __init__(self, status, message, headers=None, **fields):
        self.status, self.headers, self.body = status, headers or {}, {"message": message, **fields}


@dataclass
class Call:
    github: Any
    path: dict
    body: Any
    token: Token | None = None
    repo: Any = None
    query: Any = None

    @property
    def pull(self):
        return found(self.repo.pulls.get(int(self.path.get("pull_number") or self.path["issue_number"])))

    @property
    def installation(self):
        return found(self.github.installations.get(int(self.path["installation_id"])))


def found(thing):
    if thing is None:
        raise Refusal(404, "Not Found")
    return thing


def operation(name, needs):
    """`needs` is None, "jwt", or a permission of the installation token such as "contents:read"."""

    def register(handler):
        HANDLERS[name] = handler, needs
        return handler

    return register


@operation("apps/create-from-manifest", None)
def convert(call):
    app = found(call.github.codes.pop(call.path["code"], None))
    call.github.app = app
    secrets_shown_once = {"pem": app.pem, "webhook_secret": app.webhook_secret, "client_secret": "cs"}
    return get_app(call) | secrets_shown_once | {"client_id": "Iv1.test"}


@operation("apps/get-authenticated", "jwt")
def get_app(call):
    app = call.github.app
    return {"id": app.id, "slug": app.slug, "html_url": f"{call.github.url}/github-apps/{app.slug}"}


@operation("apps/update-webhook-config-for-app", "jwt")
def configure_webhook(call):
    call.github.app.webhook_secret = call.body["secret"]
    return {}


@operation("apps/get-installation", "jwt")
def get_installation(call):
    return call.installation.payload()


@operation("apps/get-repo-installation", "jwt")
def get_repository_installation(call):
    return found(call.repo.installation).payload()


@operation("apps/create-installation-access-token", "jwt")
def create_token(call):
    if call.installation.suspended:
        raise Refusal(403, "This installation has been suspended")
    scope = call.body or {}
    named = {
        repo.payload()["name"]: repo.id
        for repo in call.github.repos
        if repo.installation is call.installation
    }
    ids = scope.get("repository_ids") or [named.get(name, 0) for name in scope.get("repositories", ())]
    token = Token(call.installation, ids, time.time() + 3600, scope.get("permissions"))
    granted = [repo.payload() for repo in call.github.repos if call.github.reaches(token, repo)]
    if ids and len(granted) < len(ids):
        raise Refusal(422, "A repository does not exist or is not accessible to the installation")
    text = f"ghs_{call.github.app.id}_{secrets.token_urlsafe(200)}"
    call.github.tokens[text] = token
    return {"token": text} | ({"repositories": granted} if ids else {})


@operation("apps/list-repos-accessible-to-installation", "metadata:read")
def list_repositories(call):
    granted = [repo.payload() for repo in call.github.repos if call.github.reaches(call.token, repo)]
    return {"total_count": len(granted), "repositories": granted}


@operation("pulls/get", "pull_requests:read")
def get_pull(call):
    return call.pull.payload()


@operation("repos/list-pull-requests-associated-with-commit", "pull_requests:read")
def pulls_of_commit(call):
    sha = call.path["commit_sha"]
    return [pull.payload() for pull in call.repo.pulls.values() if sha in (pull.merge_commit, pull.head)]


@operation("pulls/update", "pull_requests:write")
def update_pull(call):
    if len(call.body["title"]) > 256:
        raise Refusal(422, "Validation Failed")
    call.pull.title = call.body["title"]
    return call.pull.payload()


@operation("repos/get-content", "contents:read")
def get_content(call):
    name = f"main:{call.path['path']}"
    blob, size = found(call.repo.repository.locate([name]).get(name))
    content = encodebytes(call.repo.repository.read_blobs([blob])[blob]).decode()
    fields = (
        {"encoding": "base64", "content": content} if size <= 1 << 20 else {"encoding": "none", "content": ""}
    )
    return {"type": "file", "size": size, **fields}


@operation("repos/get-collaborator-permission-level", "metadata:read")
def get_permission(call):
    return {"permission": call.repo.roles.get(call.path["username"], "read")}


@operation("checks/create", "checks:write")
def create_check(call):
    if len(call.body["output"]["summary"].encode()) > 65_535:
        raise Refusal(422, "Invalid request: the summary is too long")
    call.repo.check_runs.append(call.body | {"id": new_id(), "app": {"slug": call.github.app.slug}})
    return call.repo.check_runs[-1]


@operation("checks/list-for-ref", "checks:read")
def list_checks(call):
    runs = list(filter(None, [call.repo.check(call.query["check_name"], call.path["ref"])]))
    return {"total_count": len(runs), "check_runs": runs}


@operation("issues/list-comments", "pull_requests:read")
def list_comments(call):
    return call.pull.comments


@operation("issues/create-comment", "pull_requests:write")
def create_comment(call):
    if call.pull.locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return call.pull.comment(call.github.app.login, comment_body(call))


@operation("issues/update-comment", "pull_requests:write")
def update_comment(call):
    # As on GitHub, write access is enough to edit anyone's comment.
    _, comment = _find_comment(call)
    comment["body"] = comment_body(call)
    return comment


@operation("issues/delete-comment", "pull_requests:write")
def delete_comment(call):
    pull, comment = _find_comment(call)
    pull.delete_comment(call.github.app.login, comment)


@operation("issues/list-events", "pull_requests:read")
def list_events(call):
    return call.pull.events


@operation("issues/get-label", "pull_requests:read")
def get_label(call):
    return found(call.repo.labels.get(call.path["name"].lower()))


@operation("issues/create-label", "pull_requests:write")
def create_label(call):
    label = call.body
    too_long = len(label["name"]) > 50 or len(label.get("description", "")) > 100
    if too_long or not re.fullmatch("[0-9a-fA-F]{6}", label["color"]):
        raise Refusal(422, "Validation Failed", errors=[{"code": "invalid"}])
    if call.repo.labels.setdefault(label["name"].lower(), label) is not label:
        raise Refusal(422, "Validation Failed", errors=[{"code": "already_exists", "field": "name"}])
    return label


@operation("issues/add-labels", "pull_requests:write")
def add_labels(call):
    for name in call.body["labels"]:
        call.pull.label(call.github.app.login, name)
    return call.pull.label_payloads()


@operation("issues/remove-label", "pull_requests:write")
def remove_label(call):
    if get_label(call)["name"] not in call.pull.labels:
        raise Refusal(404, "Label does not exist")
    call.pull.unlabel(call.github.app.login, call.path["name"])
    return call.pull.label_payloads()


def comment_body(call):
    if len(call.body["body"]) > MAX_COMMENT_CHARACTERS:
        raise Refusal(422, "Validation Failed", errors=[{"code": "custom", "message": "Body is too long"}])
    return call.body["body"]


def _find_comment(call):
    pairs = ((pull, comment) for pull in call.repo.pulls.values() for comment in pull.comments)
    return found(next((pair for pair in pairs if pair[1]["id"] == int(call.path["comment_id"])), None))
