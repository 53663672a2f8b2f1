"""GraphQL. A query is validated and run against the part of GitHub's schema that is in use."""

from pathlib import Path

from aiohttp import web
from graphql import build_schema, graphql_sync

from tests.fake_github.gateway import authorise
from tests.fake_github.rest import Refusal

SCHEMA = build_schema((Path(__file__).parent / "schemas" / "schema.graphql").read_text())


def routes(github):
    async def answer(request):
        github.calls.append("graphql")
        body = await request.json()
        if pending := github.faults["graphql"]:
            return web.json_response({"data": None, "errors": [pending.pop(0)]})

        def repository(_info, owner, name, **_options):
            repo = github.repo_named(f"{owner}/{name}")
            authorise(github, request.headers["Authorization"].partition(" ")[2], "metadata:read", repo)
            return repo.merging | {"pullRequest": lambda _info, number: _pull(repo.pulls[number])}

        result = graphql_sync(
            SCHEMA, body["query"], {"repository": repository}, variable_values=body["variables"]
        )
        errors = result.errors or ()
        github.violations += [f"graphql: {e}" for e in errors if not isinstance(e.original_error, Refusal)]
        return web.json_response(result.formatted)

    return [web.post("/api/graphql", answer)]


def _pull(pull):
    events = [
        {"__typename": "CommentDeletedEvent", "actor": _actor(actor), "deletedCommentAuthor": _actor(author)}
        for actor, author in pull.deletions
    ]
    return {"timelineItems": {"nodes": events}}


def _actor(login):
    return {"__typename": "Bot", "login": login.removesuffix("[bot]")}
