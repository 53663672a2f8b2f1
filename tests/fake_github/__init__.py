"""A fake GitHub Enterprise Server on loopback: REST, git over HTTP, app registration and webhooks."""

from tests.fake_github.server import FakeGitHub

__all__ = ["FakeGitHub"]
