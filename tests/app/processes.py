"""Runs the real `logwright` command, as an operator would."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

_PATIENCE_SECONDS = 300  # Only bounds a failure. The first analysis may download the classifier's base.


class Command:
    def __init__(self, process, log):
        self.process, self._log = process, log

    @property
    def output(self):
        return self._log.read_text()

    @property
    def url(self):
        return self.printed(r"Listening on (\S+)")

    def printed(self, pattern):
        return self.until(lambda: re.search(pattern, self.output))[1]

    def until(self, condition):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (result := condition()):
            healthy = self.process.poll() is None and "Traceback" not in self.output
            assert healthy and time.monotonic() < deadline, self.output
            time.sleep(0.1)
        return result

    def request(self, path, body=None, headers=None):
        with build_opener(ProxyHandler({})).open(Request(self.url + path, body, headers or {})) as response:
            return response.read().decode()

    def deliver(self, webhook, secret):
        return self.request("/webhook", webhook.body, webhook.headers(secret))


@contextmanager
def logwright(folder, settings, *arguments):
    """Starts in a folder that has packages with our names, none of which may be imported."""
    for package in ("bot", "engine", "logwright", "migrations", "workers", "celery"):
        (folder / package).mkdir(exist_ok=True)
        (folder / package / "__init__.py").write_text("raise RuntimeError('from the current directory')")
    variables = {f"LOGWRIGHT_{name.upper()}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-P", "-c", "from logwright.cli import main; main()", *arguments]
    log = folder / f"{arguments[0]}.log"
    with log.open("w") as file:
        process = subprocess.Popen(command, cwd=folder, env=os.environ | variables, stdout=file, stderr=file)
    try:
        yield Command(process, log)
    finally:
        process.terminate()
        process.wait()
