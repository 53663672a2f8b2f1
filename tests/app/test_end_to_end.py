"""The real processes and the shipped models, against the fake GitHub."""

import os
import re
import shutil
import signal
import socket
import subprocess

import pytest

from engine.report import MAINTENANCE_TYPES
from tests.app.processes import logwright
from tests.fake_github import webhooks

PATH = "src/main/java/shop/Cart.java"
CART = """\
package shop;

import java.util.List;

public class Cart {
    private List<Item> items;

    public int total() {
        int sum = 0;
        for (Item item : items) {
            sum += item.price();
        }
        return sum;
    }
}
"""
GUARDED = CART.replace(
    "        int sum", "        if (items == null) {\n            return 0;\n        }\n        int sum"
)
COUNTED = GUARDED.removesuffix("}\n") + "\n    public int count() {\n        return items.size();\n    }\n}\n"


@pytest.fixture
def java_pull(repo):
    repo.commit("Add a cart", {PATH: CART})
    repo.git("switch", "-qc", "empty-cart")
    repo.commit("Fix NullPointerException when totalling an empty cart", {PATH: GUARDED})
    return repo.open_pull("empty-cart", "Fix crash when totalling an empty cart")


@pytest.fixture
def redis_url(tmp_path):
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server on PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        assert any("Ready to accept" in line for line in server.stdout)
        yield f"redis://127.0.0.1:{port}/0"
        server.terminate()


def comment_on_head(command, pull):
    command.until(lambda: pull.comments and f"as of {pull.head[:7]}" in pull.comments[0]["body"])
    [comment] = pull.comments
    return comment["body"]


def worker_pids(serve):
    return [int(pid) for pid in re.findall(r"the worker is ready \(process (\d+)\)", serve.output)]


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True, check=False)
    return state.stdout.strip()[:1] not in ("", "Z")


def test_serve_comments_on_and_labels_a_pull_request(github, repo, java_pull, configuration, tmp_path):
    secret = github.app.webhook_secret
    with logwright(tmp_path, configuration, "serve", "--port", "0") as serve:
        assert serve.deliver(webhooks.pull_request(java_pull), secret) == "queued"
        serve.printed("(pull:.*: done)")
        assert (java_pull.labels, java_pull.comments) == (["corrective"], [])

        repo.commit("wip", {PATH: COUNTED})
        java_pull.synchronize()
        serve.deliver(webhooks.push(repo, "refs/heads/empty-cart", [java_pull.head]), secret)
        serve.deliver(webhooks.pull_request(java_pull, "synchronize"), secret)
        suggested = re.search(r"\| `wip` \| `(.+)` \|", comment_on_head(serve, java_pull))
        assert "count" in suggested[1].lower()
        assert set(java_pull.labels) <= set(MAINTENANCE_TYPES)
        serve.printed("(push:.*: done)")
        assert '"ok"' in serve.request("/healthz")
        assert 'logwright_webhooks_total{outcome="queued"} 3.0' in serve.request("/metrics")
    assert serve.process.returncode == 0
    assert not any(map(is_running, worker_pids(serve)))
    assert not any(token in serve.output for token in github.tokens)


def test_web_and_worker_run_apart_over_redis(github, java_pull, configuration, redis_url, tmp_path):
    settings = configuration | {"broker_url": redis_url}
    java_pull.repo.configure("comment: {when: always}")
    with logwright(tmp_path, settings, "web", "--port", "0") as web:
        web.deliver(webhooks.pull_request(java_pull), github.app.webhook_secret)
    with logwright(tmp_path, settings, "worker") as worker:
        assert "Squash message" in comment_on_head(worker, java_pull)
    assert not (configuration["home"] / "broker.sqlite").exists()


def test_serve_replaces_a_killed_worker(github, repo, configuration, tmp_path):
    with logwright(tmp_path, configuration, "serve", "--port", "0") as serve:
        [first] = serve.until(lambda: worker_pids(serve))
        os.kill(first, signal.SIGKILL)
        serve.deliver(webhooks.installation(repo.installation, "created"), github.app.webhook_secret)
        serve.printed(r"(installation:\d+ .*: done)")
    assert len(worker_pids(serve)) == 2
