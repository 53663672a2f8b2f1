"""Rewrites this folder's files from GitHub's published OpenAPI and GraphQL descriptions. Needs npm.

Run it after giving the fake a new operation or webhook: python tests/fake_github/schemas/extract.py
"""

import json
import re
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from graphql import build_client_schema, print_schema

API, WEBHOOKS = "@octokit/openapi@24.0.0", "@octokit/openapi-webhooks@12.1.0"
OPERATIONS = """
    apps/create-from-manifest apps/create-installation-access-token apps/get-authenticated
    apps/get-installation apps/get-repo-installation apps/list-repos-accessible-to-installation
    apps/get-webhook-config-for-app apps/list-installations apps/list-webhook-deliveries
    apps/update-webhook-config-for-app issues/add-labels issues/create-comment issues/create-label
    issues/delete-comment issues/get-label issues/list-comments issues/list-events issues/remove-label
    issues/update-comment pulls/get repos/list-pull-requests-associated-with-commit
    checks/create checks/list-for-ref pulls/create-reply-for-review-comment pulls/create-review
    pulls/list-files pulls/list-review-comments pulls/list-reviews pulls/update
    repos/get-collaborator-permission-level repos/get-content
"""
EVENTS = """
    installation-created installation-deleted installation-suspend installation-unsuspend
    installation-repositories-added installation-repositories-removed push
    pull-request-opened pull-request-synchronize pull-request-edited pull-request-closed pull-request-labeled
    pull-request-ready-for-review issue-comment-created issue-comment-deleted
    pull-request-review-comment-created
    check-run-rerequested check-suite-rerequested check-suite-requested merge-group-checks-requested
"""
GRAPHQL = "@octokit/graphql-schema@16.0.0"
# Each type that is kept, with its fields or members. An enum is kept whole.
TYPES = {
    "Query": "repository",
    "Repository": "mergeCommitAllowed pullRequest rebaseMergeAllowed "
    "squashMergeAllowed squashMergeCommitTitle",
    "PullRequest": "timelineItems",
    "PullRequestTimelineItemsConnection": "nodes",
    "PullRequestTimelineItems": "CommentDeletedEvent",
    "CommentDeletedEvent": "actor deletedCommentAuthor",
    "Actor": "login",
    "Bot": "login",
    "DateTime": "",
    "PullRequestTimelineItemsItemType": "",
    "SquashMergeCommitTitle": "",
}
PROSE = ("description", "title", "example", "examples", "default", "deprecated", "discriminator")
HERE = Path(__file__).parent


def download(package, member="generated/api.github.com.json", licence="LICENSE"):
    with TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", package], cwd=folder, check=True)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            document = json.load(archive.extractfile(f"package/{member}"))
            return document, archive.extractfile(f"package/{licence}").read().decode()


def without_prose(node, *, names=False):
    """`names` says that the node's keys are property names, which may be "title" or "description" too."""
    if isinstance(node, list):
        return [without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    if "allOf" in node and node.get("nullable"):
        # As published, this rejects the null that GitHub sends, as in a label's archived_by.
        return {"type": "object", "nullable": True}
    kept = {key: value for key, value in node.items() if names or not key.startswith((*PROSE, "x-"))}
    return {key: without_prose(value, names=key == "properties" and not names) for key, value in kept.items()}


def json_schema(holder):
    return without_prose(holder.get("content", {}).get("application/json", {}).get("schema"))


def operation(document, method, path, details):
    status = min(details["responses"])
    parameters = [
        document["components"]["parameters"][each["$ref"].rpartition("/")[2]] if "$ref" in each else each
        for each in details.get("parameters", [])
    ]
    return {
        "method": method.upper(),
        "path": path,
        "query": [each["name"] for each in parameters if each["in"] == "query"],
        "request": json_schema(details.get("requestBody", {})),
        "status": int(status),
        "response": json_schema(details["responses"][status]),
    }


def write(name, entries, document):
    """Adds the schemas that the entries refer to, one a line."""
    schemas, pending = {}, [entries]
    while pending:
        for used in set(re.findall(r'"#/components/schemas/([^"]+)"', json.dumps(pending.pop()))) - set(
            schemas
        ):
            schemas[used] = without_prose(document["components"]["schemas"][used])
            pending.append(schemas[used])
    (HERE / name).write_text(f'{{"entries":{lines(entries)},"components":{{"schemas":{lines(schemas)}}}}}\n')


def lines(mapping):
    rows = (f'"{key}":{json.dumps(mapping[key], separators=(",", ":"))}' for key in sorted(mapping))
    return "{\n" + ",\n".join(rows) + "\n}"


def graphql_types(document):
    """The published introspection, cut down to TYPES, in the schema language."""
    kept = []
    for each in document["__schema"]["types"]:
        if each["name"] in (*TYPES, "Boolean", "Int", "String"):
            names = [*TYPES.get(each["name"], "").split(), *TYPES]
            parts = ("fields", "interfaces", "possibleTypes")
            kept.append(
                each | {key: [item for item in each[key] or () if item["name"] in names] for key in parts}
            )
    schema = {"queryType": {"name": "Query"}, "types": without_descriptions(kept)}
    return print_schema(build_client_schema({"__schema": schema})) + "\n"


def without_descriptions(node):
    if isinstance(node, dict):
        return {key: without_descriptions(value) for key, value in node.items() if key != "description"}
    return list(map(without_descriptions, node)) if isinstance(node, list) else node


def main():
    (api, api_licence), (webhooks, webhooks_licence) = download(API), download(WEBHOOKS)
    operations = {
        details["operationId"]: operation(api, method, path, details)
        for path, methods in api["paths"].items()
        for method, details in methods.items()
        if details["operationId"] in OPERATIONS.split()
    }
    events = {name: json_schema(webhooks["webhooks"][name]["post"]["requestBody"]) for name in EVENTS.split()}
    write("api.json", operations, api)
    write("webhooks.json", events, webhooks)
    graphql, graphql_licence = download(GRAPHQL, "schema.json", "LICENSE.md")
    (HERE / "schema.graphql").write_text(graphql_types(graphql))
    credit = f"api.json is extracted from {API}, webhooks.json from {WEBHOOKS},\n"
    credit += f"and schema.graphql from {GRAPHQL}.\n"
    (HERE / "LICENSE").write_text(
        "\n".join(dict.fromkeys([credit, api_licence, webhooks_licence, graphql_licence]))
    )


if __name__ == "__main__":
    main()
