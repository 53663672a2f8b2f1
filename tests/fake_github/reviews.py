"""Reviews and their threads. As on GitHub, one line outside the diff fails a whole review."""

import re

from tests.fake_github.rest import Refusal, comment_body, found, operation
from tests.fake_github.state import new_id, user


@operation("pulls/list-files", "pull_requests:read")
def list_files(call):
    patches = call.pull.patches().items()
    return [{"filename": path} | ({"patch": patch} if patch else {}) for path, patch in patches]


@operation("pulls/list-reviews", "pull_requests:read")
def list_reviews(call):
    return call.pull.reviews


@operation("pulls/list-review-comments", "pull_requests:read")
def list_review_comments(call):
    return call.pull.review_comments


@operation("pulls/create-review", "pull_requests:write")
def create_review(call):
    pull, login, patches = call.pull, call.github.app.login, call.pull.patches()
    if not all(_is_in_a_hunk(patches.get(each["path"], ""), each) for each in call.body["comments"]):
        raise Refusal(422, "Unprocessable Entity", errors=["Line could not be resolved"])
    state = "COMMENTED" if call.body.get("event") == "COMMENT" else "PENDING"
    pull.reviews.append({"id": new_id(), "user": user(login), "body": comment_body(call), "state": state})
    for each in call.body["comments"]:
        pull.review_comment(login, **each)
    return pull.reviews[-1]


@operation("pulls/create-reply-for-review-comment", "pull_requests:write")
def reply(call):
    firsts = {each["id"]: each for each in call.pull.review_comments if "in_reply_to_id" not in each}
    first = found(firsts.get(int(call.path["comment_id"])))
    return call.pull.review_comment(call.github.app.login, comment_body(call), in_reply_to_id=first["id"])


def _is_in_a_hunk(patch, comment):
    sign = "-" if comment["side"] == "LEFT" else r"\S+ \+"
    hunks = re.findall(rf"^@@ {sign}(\d+)(?:,(\d+))?", patch, re.MULTILINE)
    return any(0 <= comment["line"] - int(start) < int(length or 1) for start, length in hunks)
