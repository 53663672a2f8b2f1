"""Runs commitlint's conventional configuration over whole suggested messages.

    npm install --prefix MODULES @commitlint/lint @commitlint/load @commitlint/config-conventional
    python benchmarks/commitlint.py MODULES CLONES commits.tsv

CLONES is a path in which {owner} and {name} stand for a repository.
"""

import json
import subprocess
from itertools import groupby
from pathlib import Path

import click

from engine.analyst import Analyst
from engine.preferences import Preferences
from engine.training.evaluate import listed_commits

LINT = """
import { json } from "node:stream/consumers";
import lint from "@commitlint/lint";
import load from "@commitlint/load";

const { rules, parserPreset } = await load({ extends: ["@commitlint/config-conventional"] });
const messages = await json(process.stdin);
let passed = 0;
for (const message of messages) {
  const { valid, errors } = await lint(message, rules, { parserOpts: parserPreset.parserOpts });
  passed += valid;
  if (!valid) console.log(errors.map((error) => error.name), message);
}
console.log(`${passed} of ${messages.length} messages pass`);
"""


@click.command(help=__doc__)
@click.argument("modules", type=click.Path(exists=True, path_type=Path))
@click.argument("clones")
@click.argument("commits", type=click.Path(exists=True, path_type=Path))
def main(modules: Path, clones: str, commits: Path) -> None:
    analyst = Analyst().preferring(Preferences(convention="conventional"))
    messages = [
        report.suggestion.message
        for repository, rows in groupby(listed_commits(commits, clones), lambda row: row[0])
        for report in analyst.commits(repository, [commit for _, commit in rows])
    ]
    subprocess.run(
        ["node", "--input-type=module", "-e", LINT],
        cwd=modules,
        input=json.dumps(messages),
        text=True,
        check=True,
    )


if __name__ == "__main__":
    main()
