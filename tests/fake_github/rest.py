"""The REST operations, each under its OpenAPI id. A handler gives only the fields that matter."""

import re
import secrets
import time
from dataclasses import dataclass
from typing import Any

from tests.fake_github.state import Token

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
    ids = (call.body or {}).get("repository_ids")
    token = Token(call.installation, ids, time.time() + 3600)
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


@operation("issues/list-comments", "pull_requests:read")
def list_comments(call):
    return call.pull.comments


@operation("issues/create-comment", "pull_requests:write")
def create_comment(call):
    if call.pull.locked:
        raise Refusal(403, "Unable to create comment because issue is locked.")
    return call.pull.comment(call.github.app.login, _comment_body(call))


@operation("issues/update-comment", "pull_requests:write")
def update_comment(call):
    # As on GitHub, write access is enough to edit anyone's comment.
    _, comment = _find_comment(call)
    comment["body"] = _comment_body(call)
    return comment


@operation("issues/delete-comment", "pull_requests:write")
def delete_comment(call):
    pull, comment = _find_comment(call)
    pull.comments.remove(comment)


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


def _comment_body(call):
    if len(call.body["body"]) > MAX_COMMENT_CHARACTERS:
        raise Refusal(422, "Validation Failed", errors=[{"code": "custom", "message": "Body is too long"}])
    return call.body["body"]


def _find_comment(call):
    pairs = ((pull, comment) for pull in call.repo.pulls.values() for comment in pull.comments)
    return found(next((pair for pair in pairs if pair[1]["id"] == int(call.path["comment_id"])), None))
