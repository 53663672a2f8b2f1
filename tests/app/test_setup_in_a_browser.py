import shutil
import stat

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.processes import logwright
from tests.fake_github import webhooks

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def register(page, github):
    page.get_by_label("Public address").fill("http://localhost:8000")
    page.get_by_label("Organisation").fill("acme")
    page.get_by_label("GitHub address").fill(github.url)
    page.get_by_label("App name").fill('Acme "<i>" bot')
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("GitHub cannot reach")
    page.get_by_label("Public address").fill("https://bot.example.com")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading")).to_have_text('Register Acme "<i>" bot')
    page.get_by_role("button", name="Register on GitHub").click()
    page.get_by_role("link", name="Create GitHub App").click()
    page.get_by_role("link", name="Install on repositories").click()
    expect(page.get_by_role("heading")).to_have_text("Install the app")


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium on PATH")
def test_the_printed_link_registers_an_app_that_works_without_a_restart(github, repo, tmp_path):
    home = tmp_path / "home"
    with (
        logwright(tmp_path, {"home": home}, "serve", "--port", "0") as serve,
        sync_playwright() as playwright,
    ):
        link = serve.printed(r"open (\S+)")
        serve.printed("(the worker is ready)")
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.goto(link)
        register(page, github)
        assert page.goto(link).status == 404

        serve.deliver(webhooks.installation(repo.installation, "created"), github.app.webhook_secret)
        serve.printed(r"(installation:\d+ .*: done)")

    [(organization, manifest)] = github.registrations
    assert (organization, manifest["name"]) == ("acme", 'Acme "<i>" bot')
    assert [stat.S_IMODE(path.stat().st_mode) for path in (home, home / "credentials.json")] == [0o700, 0o600]
    assert github.app.webhook_secret not in serve.output
