"""The HTTP server. It has its own thread, so that blocking code and other processes can both call it."""

import asyncio
from collections import defaultdict
from importlib.resources import files
from threading import Thread

import yaml
from aiohttp import web

from tests.fake_github import gateway, git, overview, pages, queries
from tests.fake_github.openapi import API
from tests.fake_github.state import App, Installation, Repo, new_id


class FakeGitHub:
    """The app has exactly the permissions of app.yml. Leaving the `with` fails on any breach of a schema."""

    def __init__(self, folder):
        self.folder = folder
        self.app = App(yaml.safe_load(files("bot").joinpath("app.yml").read_text())["default_permissions"])
        self.installations, self.repos, self.tokens = {}, [], {}
        self.registrations, self.codes, self.new_webhook_secret = [], {}, "a secret from the manifest flow"
        self.calls, self.violations = [], []
        self.faults = defaultdict(list)  # By operation id.
        self.spent = defaultdict(list)
        self.overview = overview.Overview()

    def __enter__(self):
        app = web.Application(middlewares=[self._note_unknown_routes])
        app.add_routes([*gateway.routes(self), *pages.routes(self), *git.routes(self), *queries.routes(self)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        self._loop = asyncio.new_event_loop()
        self._thread = Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._run(self._runner.setup())
        self._run(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        return self

    def __exit__(self, *_error):
        self._run(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        assert not self.violations, self.violations

    def install(self):
        installation = Installation()
        self.installations[installation.id] = installation
        return installation

    def create_repo(self, full_name, installation):
        self.repos.append(Repo(self.folder / str(new_id()), full_name, installation))
        return self.repos[-1]

    def uninstall(self, installation):
        del self.installations[installation.id]
        for repo in self.repos:
            if repo.installation is installation:
                repo.installation = None

    def repo_named(self, name):
        current = [repo for repo in self.repos if repo.full_name == name]
        return next(iter(current or [repo for repo in self.repos if name in repo.former_names]), None)

    def reaches(self, token, repo):
        return repo.installation is token.installation and repo.id in (token.repository_ids or [repo.id])

    def writes(self):
        """The operations that changed a repository, in order."""
        changing = {name for name, entry in API.entries.items() if entry["method"] != "GET"}
        return [name for name in self.calls if name in changing and not name.startswith("apps/")]

    def _run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop).result()

    @web.middleware
    async def _note_unknown_routes(self, request, handler):
        if request.match_info.http_exception and request.path.startswith("/api/"):
            self.violations.append(f"no such operation: {request.method} {request.path}")
        return await handler(request)
