"""The one exception family. Its messages are written for the user, in one line."""


class LogwrightError(Exception):
    """Something that the user or the operator can understand and mend."""


class GitError(LogwrightError):
    """Git refused, or the repository lacks what was asked for."""


class ModelError(LogwrightError):
    """A model could not be loaded."""
