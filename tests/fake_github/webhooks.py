"""Webhooks as GitHub would send them, each checked against its schema."""

import hmac
import json
from dataclasses import dataclass, field
from uuid import uuid4

from tests.fake_github.openapi import WEBHOOKS
from tests.fake_github.state import user

ZEROS = "0" * 40


@dataclass(frozen=True)
class Webhook:
    event: str
    payload: dict
    delivery: str = field(default_factory=lambda: str(uuid4()))

    @property
    def body(self):
        return json.dumps(self.payload).encode()

    def headers(self, secret):
        return {
            "Content-Type": "application/json",
            "X-GitHub-Event": self.event,
            "X-GitHub-Delivery": self.delivery,
            "X-Hub-Signature-256": sign(self.body, secret),
        }


def sign(body, secret, algorithm="sha256"):
    return f"{algorithm}={hmac.new(secret.encode(), body, algorithm).hexdigest()}"


def pull_request(pull, action="opened", **fields):
    details = pull.payload()
    return _about(
        pull.repo, "pull_request", action=action, number=pull.number, pull_request=details, **fields
    )


def issue_comment(pull, comment, action="created", *, on_an_issue=False):
    issue = {"number": pull.number, "user": user(pull.author)} | ({} if on_an_issue else {"pull_request": {}})
    return _about(
        pull.repo, "issue_comment", action=action, issue=issue, comment=comment, sender=comment["user"]
    )


def review_comment(pull, comment):
    details = {"pull_request": pull.payload(), "comment": comment, "sender": comment["user"]}
    return _about(pull.repo, "pull_request_review_comment", action="created", **details)


def about_head(repo, event, action, sha):
    """For check_run, check_suite and merge_group."""
    return _about(repo, event, action=action, **{event: {"head_sha": sha}})


def push(repo, ref, commits, *, seen=(), before=ZEROS, sender="author"):
    """`seen` are those of the commits that another branch had before. No commits is a deletion."""
    after = commits[-1] if commits else ZEROS
    listed = [{"id": sha, "distinct": sha not in seen} for sha in commits][:2048]
    flags = {"created": before == ZEROS, "deleted": after == ZEROS, "sender": user(sender)}
    return _about(repo, "push", ref=ref, before=before, after=after, commits=listed, **flags)


def installation(installed, action):
    return _checked("installation", action=action, installation=installed.payload())


def installation_repositories(installed, action, repo):
    listed = {f"repositories_{action}": [{"id": repo.id, "full_name": repo.full_name}]}
    return _checked("installation_repositories", action=action, installation=installed.payload(), **listed)


def _about(repo, event, **fields):
    return _checked(event, repository=repo.payload(), installation={"id": repo.installation.id}, **fields)


def _checked(event, **fields):
    name = f"{event}-{fields['action']}" if "action" in fields else event
    schema = WEBHOOKS.entries[name.replace("_", "-")]
    payload = WEBHOOKS.complete(schema, {"sender": user("author"), **fields})
    assert (problem := WEBHOOKS.problem(schema, payload)) is None, problem
    return Webhook(event, payload)
