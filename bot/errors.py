"""What can go wrong in the app, in the engine's exception family."""

from pydantic import ValidationError

from engine.errors import LogwrightError


class SettingsError(LogwrightError):
    """The operator's settings or credentials cannot be used."""


class ConfigError(LogwrightError):
    """A repository's logwright.yml cannot be used."""


class CommandError(LogwrightError):
    """A command in a comment cannot be obeyed. The message is Markdown, for the reply."""


class GitHubError(LogwrightError):
    """GitHub refused a request, or could not be reached. `status` is None when no reply came."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class RateLimitError(LogwrightError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"GitHub's rate limit is reached for the next {seconds:.0f} seconds")
        self.seconds = seconds


class LeaseLostError(LogwrightError):
    """The job is no longer this worker's, so it must write nothing more."""


def first_problem(error: ValidationError) -> tuple[str, str]:
    """The field and the reason, without the value, which may be a secret."""
    problem = error.errors()[0]
    return ".".join(map(str, problem["loc"])), problem["msg"].removeprefix("Value error, ")
