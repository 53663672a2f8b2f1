"""Cases that depend on the engine, through the fake GitHub and through `preview`."""

import re

import pytest
from click.testing import CliRunner

from engine.analyst import MAX_COMMITS, Analyst
from logwright.commands.preview import preview
from tests.app.harness import summary
from tests.fake_github import webhooks
from workers.runner import Runner

SHOP = "def sell(item):\n    ship(item)\n"
REFUND = SHOP + "\n\ndef refund(item):\n    # Pays bakc.\n    pay(item)\n"


@pytest.fixture(scope="module")
def analyst():
    return Analyst()


@pytest.fixture
def real(app, analyst):
    app.runner = Runner(app.settings, app.database, analyst, MAX_COMMITS)
    return app


def test_a_features_own_fix_ups_do_not_make_it_corrective(real, repo):
    repo.commit("Sell items", {"shop.py": SHOP})
    repo.git("switch", "-qc", "refunds")
    repo.commit("Add support for refunds", {"shop.py": REFUND})
    repo.commit("fix typo", {"shop.py": REFUND.replace("bakc", "back")})
    repo.commit("address review", {"shop.py": REFUND.replace("bakc", "back").replace("pay(", "repay(")})
    pull = repo.open_pull("refunds", "Add support for refunds")
    real.handle(webhooks.pull_request(pull))
    assert pull.labels == ["adaptive"]


@pytest.mark.parametrize(("branch", "keys"), [("feature/ABC-123-x", {"ABC-123"}), ("refunds", set())])
def test_a_ticket_key_comes_from_the_branch_and_is_never_invented(real, repo, branch, keys):
    for number in range(30):
        repo.commit(f"ABC-{700 + number} Describe shelf {number} of the shop", {"shelf.txt": f"{number}\n"})
    repo.git("switch", "-qc", branch)
    repo.commit("wip", {"shop.py": SHOP})
    pull = repo.open_pull(branch, "wip")
    real.handle(webhooks.pull_request(pull))
    assert set(re.findall(r"ABC-\d+", summary(pull))) == keys


def test_preview_follows_the_configuration_at_base(tree):
    tree.commit(
        "Sell items", {"shop.py": SHOP, ".github/logwright.yml": "messages: {convention: conventional}"}
    )
    tree.commit("wip", {"shop.py": REFUND})
    result = CliRunner().invoke(preview, ["--repo", tree.path, "HEAD~..HEAD"])
    assert re.search(r"\| `wip` \| `\w+(\(\w+\))?: .*refund", result.stdout)
    assert "Squash message" in result.stdout
    assert "only when asked" not in result.stderr


def test_preview_says_when_the_app_would_stay_quiet(tree):
    tree.commit("Sell items", {"shop.py": SHOP})
    tree.commit("Refund items that were returned", {"shop.py": REFUND})
    result = CliRunner().invoke(preview, ["--repo", tree.path, "HEAD~..HEAD"])
    assert "Squash message" in result.stdout
    assert "only when asked" in result.stderr
