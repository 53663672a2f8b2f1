from functools import partial
from pathlib import Path

import click

from engine.generate.c4mg.config import PRESETS

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--corpus", type=_FOLDER, help="From `logwright mine`. Not needed once OUT/shards is complete.")
@click.option("--out", required=True, type=_FOLDER, help="For the shards, the checkpoint and the model.")
@click.option("--preset", default="small", type=click.Choice(list(PRESETS)), help="The model's sizes.")
@click.option("--epochs", default=6, type=click.IntRange(1))
@click.option("--batch-size", default=32, type=click.IntRange(1))
@click.option("--learning-rate", default=1e-3, type=click.FloatRange(0, min_open=True))
@click.option(
    "--embeddings",
    default="FacebookAI/roberta-base",
    help="The encoder, by hub name or folder, whose word embeddings to start from. Empty for none.",
)
def c4mg(
    corpus: Path | None,
    out: Path,
    preset: str,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    embeddings: str,
) -> None:
    """Train the C4MG generator. The result is in OUT/model."""
    from engine.training.c4mg import Recipe, Run, train

    recipe = Recipe(epochs, batch_size, learning_rate, embeddings or None)
    train(Run(out, PRESETS[preset], recipe), corpus, partial(click.echo, err=True))
    click.echo(out / "model")
