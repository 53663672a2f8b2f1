"""Serves fetches over HTTP to the holder of an installation token."""

import os
import subprocess
from base64 import b64decode

from aiohttp import web

from tests.fake_github.gateway import authorise
from tests.fake_github.rest import Refusal, found


def routes(github):
    async def advertise(request):
        output = _upload_pack(github, request, b"", "--advertise-refs")
        return web.Response(body=output, content_type="application/x-git-upload-pack-advertisement")

    async def upload(request):
        body = await request.read()
        if b"command=fetch" in body:
            github.calls.append("git/fetch")
        output = _upload_pack(github, request, body)
        return web.Response(body=output, content_type="application/x-git-upload-pack-result")

    root = "/{owner}/{repo}.git"
    return [web.get(f"{root}/info/refs", advertise), web.post(f"{root}/git-upload-pack", upload)]


def _upload_pack(github, request, body, *options):
    login, _, token = b64decode(request.headers.get("Authorization", "")[6:]).decode().partition(":")
    try:
        if refusals := github.faults["git"]:
            raise refusals[0]
        repo = found(github.repo_named("{owner}/{repo}".format(**request.match_info)))
        authorise(github, token if login == "x-access-token" else "", "contents:read", repo)
    except Refusal:
        raise web.HTTPUnauthorized(headers={"WWW-Authenticate": 'Basic realm="GitHub"'}) from None
    environment = os.environ | {"GIT_PROTOCOL": request.headers.get("Git-Protocol", "")}
    command = ["git", "upload-pack", "--stateless-rpc", *options, str(repo.path)]
    return subprocess.run(command, input=body, env=environment, stdout=subprocess.PIPE, check=False).stdout
