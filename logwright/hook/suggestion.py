"""Gets the staged change's suggestion from a process of its own, which can hang or crash harmlessly."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Sequence

from engine.change.git import decode
from engine.errors import LogwrightError
from logwright.wording import committable


def own_command(*arguments: str) -> list[str]:
    """-P and -E keep the user's repository off the import path, even with PYTHONPATH=. set."""
    return [sys.executable, "-E", "-P", "-c", "from logwright.cli import main; main()", *arguments]


def staged_message(options: Sequence[str], seconds: float) -> str:
    output = run_within(own_command("suggest", "--json", *options), seconds)
    row = json.loads(output)
    if not committable(row["subject"]):
        raise LogwrightError("the change cannot be described safely")
    return f"{row['subject']}\n\n{committable(row['body'])}".strip()


def run_within(command: Sequence[str], seconds: float) -> bytes:
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={**os.environ, "HF_HUB_OFFLINE": "1"},  # A commit is no time to download a model.
        start_new_session=True,
    ) as child:
        try:
            output, errors = child.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise LogwrightError(f"it took over {seconds:g} seconds, which --timeout can raise") from None
        finally:
            if child.returncode is None:
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode:
        reason = decode(errors).strip().rpartition("\n")[2].removeprefix("logwright: ")
        raise LogwrightError(reason or f"it stopped with status {child.returncode}")
    return output
