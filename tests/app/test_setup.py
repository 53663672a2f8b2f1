import html
import re

import pytest
from aiohttp import web
from yarl import URL

from bot.credentials import load_credentials
from bot.settings import Settings
from bot.setup import Setup
from tests.fake_github.gateway import Fault


@pytest.fixture
def settings(tmp_path, github):
    return Settings(home=tmp_path, github_url=github.url)


@pytest.fixture
def setup(settings):
    return Setup(settings)


@pytest.fixture
async def client(setup, aiohttp_client):
    app = web.Application()
    app.add_routes(setup.routes())
    return await aiohttp_client(app)


@pytest.fixture
def answers(github):
    return {"public_url": "https://bot.example.com/", "github_url": github.url, "name": "Ours"}


@pytest.fixture
async def way_back(client, setup, answers):
    """Where GitHub sends the browser once the app is registered."""
    page = await (await client.post(setup.path, data=answers)).text()
    manifest = {"manifest": attribute("value", page)}
    async with client.session.post(attribute("action", page), data=manifest) as response:
        return URL(attribute("href", await response.text())).relative()


def attribute(name, page):
    return html.unescape(re.search(f' {name}="([^"]*)"', page)[1])


async def test_registering_on_a_personal_account_closes_set_up(client, setup, github, settings, way_back):
    assert (await client.get(way_back)).status == 200
    [(organization, manifest)] = github.registrations
    assert (organization, manifest["public"]) == (None, False)
    assert manifest["hook_attributes"]["url"] == "https://bot.example.com/webhook"
    assert load_credentials(settings).private_key == github.app.pem
    assert [(await client.get(path)).status for path in (setup.path, way_back)] == [404, 404]


@pytest.mark.parametrize("query", ["", "?token=guess", "?token=é"])
async def test_the_page_needs_its_link(client, answers, query):
    assert (await client.get(f"/setup{query}")).status == 403
    assert (await client.post(f"/setup{query}", data=answers)).status == 403


async def test_a_registration_started_elsewhere_is_refused(client, github, settings, way_back):
    assert (await client.get(way_back.update_query(state="other"))).status == 403
    assert (github.calls, load_credentials(settings)) == ([], None)


async def test_a_failure_at_github_can_be_retried(client, github, way_back):
    github.faults["apps/create-from-manifest"].append(Fault(503))
    assert [(await client.get(way_back)).status for _ in range(2)] == [502, 200]


async def test_an_app_that_comes_without_a_webhook_secret_is_given_one(client, github, settings, way_back):
    github.codes[way_back.query["code"]].webhook_secret = None
    await client.get(way_back)
    assert load_credentials(settings).webhook_secret == github.app.webhook_secret


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"public_url": "http://localhost:8000"}, "GitHub cannot reach"),
        ({"public_url": "bot.example.com"}, "must be an address"),
        ({"organization": '"><b>acme'}, "must be the name in its address"),
    ],
)
async def test_a_wrong_answer_is_explained_and_the_others_are_kept(client, setup, answers, change, message):
    response = await client.post(setup.path, data=answers | change)
    page = await response.text()
    assert response.status == 400
    assert message in page
    assert 'value="Ours"' in page
    assert "<b>" not in page
