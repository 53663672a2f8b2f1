import gc
import os
from collections import Counter
from functools import partial
from pathlib import Path

import click


@click.command()
@click.argument(
    "clones", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path)
)
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="Corpus folder.")
@click.option("--language", help="Keep only commits that change a file of this language, such as java.")
@click.option("--limit", type=click.IntRange(1), help="Most examples from one repository, newest first.")
@click.option(
    "--max-files", default=8, show_default=True, type=click.IntRange(1), help="Skip larger commits."
)
@click.option(
    "--max-lines", default=300, show_default=True, type=click.IntRange(1), help="Skip larger commits."
)
@click.option(
    "--jobs", default=os.cpu_count() or 1, type=click.IntRange(1), help="Processes; one a core by default."
)
def mine(
    clones: tuple[Path, ...],
    out: Path,
    language: str | None,
    limit: int | None,
    max_files: int,
    max_lines: int,
    jobs: int,
) -> None:
    """Turn local clones into a training corpus.

    A repository that is already in the corpus is skipped, so a stopped run can be resumed.
    """
    from concurrent.futures import ProcessPoolExecutor

    from engine.graph.languages import LANGUAGES
    from engine.training.mine import Selection, corpus_name, mine_into
    from logwright.terminal import progress

    known = sorted({each.name.lower() for each in LANGUAGES})
    if language and language.lower() not in known:
        raise click.BadParameter(f"{language} is not one of {', '.join(known)}", param_hint="--language")
    name, count = Counter(map(corpus_name, clones)).most_common(1)[0]
    if count > 1:
        raise click.UsageError(
            f"{count} clones are called {name}: rename one, as each names a file of the corpus"
        )
    out.mkdir(parents=True, exist_ok=True)
    work = partial(mine_into, out, Selection(language, limit, max_files, max_lines))
    # Outlines are many small linked objects, which the collector would otherwise rescan all the time.
    with ProcessPoolExecutor(jobs, initializer=gc.set_threshold, initargs=(50_000,)) as pool:
        for written, clone in zip(
            progress(pool.map(work, clones), "repository", len(clones)), clones, strict=True
        ):
            click.echo(
                f"{corpus_name(clone)}: {'already mined' if written is None else f'{written} examples'}"
            )
