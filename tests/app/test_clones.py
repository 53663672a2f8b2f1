from base64 import b64encode

from bot.store.models import Job
from tests.fake_github import webhooks
from tests.fake_github.rest import Refusal


def clone_of(app, repo):
    return app.settings.home / "clones" / f"{repo.id}.git"


def test_blobs_come_in_one_batch_and_untouched_ones_never(app, github, repo):
    attributes = {".gitattributes": "*.gen linguist-generated\n", "a/.gitattributes": "*.x text\n"}
    repo.commit("Add files", {"big.txt": "untouched\n", "old.txt": "line\n" * 50, **attributes})
    repo.git("switch", "-qc", "topic")
    repo.commit("many", {f"a/计算 {number}.txt": f"{number}\n" for number in range(20)})
    repo.commit("move", {"old.txt": None, "new.txt": "line\n" * 51, "x.gen": "generated\n"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},library")
    repo.git("commit", "-qm", "submodule")
    pull = repo.open_pull("topic")
    app.handle(webhooks.pull_request(pull))
    assert "new.txt" in pull.comments[0]["body"]
    assert github.calls.count("git/fetch") == 2  # Commits and trees, then blobs.
    held = repo.git("--git-dir", clone_of(app, repo), "cat-file", "--batch-all-objects", "--batch-check")
    assert repo.git("rev-parse", "HEAD:big.txt") not in held

    app.handle(webhooks.pull_request(pull))
    assert github.calls.count("git/fetch") == 2


def test_no_token_reaches_the_disk(app, github, pull):
    app.handle(webhooks.pull_request(pull))
    [token] = github.tokens
    stored = b"".join(path.read_bytes() for path in app.settings.home.rglob("*") if path.is_file())
    assert token.encode() not in stored
    assert b64encode(f"x-access-token:{token}".encode()) not in stored


def test_a_lock_left_by_a_killed_git_does_not_block_the_next_fetch(app, repo, pull):
    app.handle(webhooks.pull_request(pull))
    for ref in list(clone_of(app, repo).glob("refs/tips/*")):
        ref.with_suffix(".lock").touch()
    repo.commit("more", {"b.txt": "b\n"})
    pull.synchronize()
    app.handle(webhooks.pull_request(pull, "synchronize"))
    assert pull.head[:7] in pull.comments[0]["body"]


def test_a_refused_fetch_fails_without_asking_for_a_password(app, github, pull):
    github.faults["git"].append(Refusal(401, "Bad credentials"))
    app.handle(webhooks.pull_request(pull))
    [job] = app.rows(Job)
    assert job.state == "queued"
    assert "could not read Username" in job.error
