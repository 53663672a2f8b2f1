"""Our client against the fake, and the fake's own refusals, on which the other tests rely."""

import pytest

from bot.credentials import load_credentials
from bot.errors import GitHubError, RateLimitError
from bot.github.api import Api, open_session
from bot.github.app import AppClient
from bot.github.repository import RepositoryClient
from bot.settings import Settings
from bot.store.models import Job
from tests.fake_github import gateway, webhooks


@pytest.fixture
async def api(github, configuration, repo):
    async with open_session() as session:
        app = AppClient(session, load_credentials(Settings(**configuration)))
        token = await app.token(repo.installation.id, repo.id)
        yield Api(session, github.url, oauth_token=token.token)


@pytest.fixture
def client(api, github, repo):
    return RepositoryClient(api, repo.full_name, github.app.login)


def test_the_operators_netrc_is_not_used(app, pull, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login operator password mine\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    app.handle(webhooks.pull_request(pull))
    assert (len(pull.comments), app.rows(Job)) == (1, [])


async def test_a_proxy_from_the_environment_is_used(api, github, pull, monkeypatch):
    # The fake answers for any host name, so it can be the proxy too.
    monkeypatch.setenv("http_proxy", github.url)
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.delenv("NO_PROXY", raising=False)
    assert (await api.getitem("http://github.invalid/api/v3/repos/acme/shop/pulls/1"))["number"] == 1


async def test_a_write_to_a_renamed_repository_is_not_taken_for_a_success(client, repo, pull):
    repo.rename("acme/store")
    assert (await client.pull_request(1)).head.sha == pull.head
    with pytest.raises(GitHubError, match="301"):
        await client.post_comment(1, "text")


async def test_a_token_reaches_only_its_repository(api, github, repo):
    github.create_repo("acme/secret", repo.installation)
    with pytest.raises(GitHubError, match="404"):
        await api.getitem("/repos/acme/secret/commits/main/pulls")


async def test_an_expired_token_is_refused(client, github, pull):
    for token in github.tokens.values():
        token.expires_at = 0
    with pytest.raises(GitHubError, match="401"):
        await client.pull_request(1)


async def test_an_overlong_comment_is_refused(client, pull):
    with pytest.raises(GitHubError, match="too long"):
        await client.post_comment(1, "x" * 65_537)


async def test_both_rate_limits_are_enforced(client, pull, monkeypatch):
    monkeypatch.setattr(gateway, "WRITES", {3600: 1})
    monkeypatch.setattr(gateway, "HOURLY_REQUESTS", 2)
    await client.post_comment(1, "one")
    with pytest.raises(RateLimitError, match="next 60 seconds"):
        await client.post_comment(1, "two")
    await client.pull_request(1)
    with pytest.raises(RateLimitError):
        await client.pull_request(1)


async def test_a_request_outside_the_openapi_description_is_noticed(api, github, pull):
    await api.post("/repos/acme/shop/issues/1/labels", data={"labels": []})
    assert github.violations.pop().startswith("issues/add-labels: ")
