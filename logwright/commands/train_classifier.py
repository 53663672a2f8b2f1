"""`logwright train classifier`."""

from pathlib import Path

import click

from engine.classify.config import ClassifierConfig
from engine.training.labelled import Labelled, read_labelled, score

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("files", nargs=-1, required=True, type=_FILE)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the weights and the checkpoint. Run the same command again to resume.",
)
@click.option(
    "--base",
    default=ClassifierConfig.base,
    show_default=True,
    help="A RoBERTa, BERT or DistilBERT model: its name on the Hugging Face hub, or a folder.",
)
@click.option("--epochs", default=5, show_default=True, type=click.IntRange(min=1))
@click.option("--seed", default=0, show_default=True, type=click.IntRange(0, 2**32))
@click.option("--test", type=_FILE, help="A file to score the finished classifier on.")
def classifier(
    files: tuple[Path, ...], out: Path, base: str, epochs: int, seed: int, test: Path | None
) -> None:
    """Train the classifier of maintenance types.

    FILES are CSV files with the columns text, corrective, adaptive and perfective (each 0 or 1).
    """
    examples = [example for file in files for example in read_labelled(file)]
    held_out = read_labelled(test) if test else []

    from tqdm import tqdm

    from engine.training.classifier import Recipe, train_classifier

    config = ClassifierConfig(base=str(Path(base).resolve()) if Path(base).is_dir() else base)
    with tqdm(desc="Training", unit="step", disable=None) as bar:

        def show(step: int, steps: int, loss: float) -> None:
            bar.total = steps
            bar.set_postfix(loss=f"{loss:.3f}", refresh=False)
            bar.update(step - bar.n)

        train_classifier(examples, out, config, Recipe(epochs=epochs, seed=seed), show)
    click.echo(f"Trained on {len(examples)} messages; the classifier is in {out}")
    if held_out:
        click.echo(_summary(out, held_out))


def _summary(folder: Path, examples: list[Labelled]) -> str:
    from engine.classify.classifier import Classifier

    scores = score(examples, Classifier.load(folder).probabilities([row.message for row in examples]))
    each = ", ".join(f"{name} {100 * value:.1f}" for name, value in scores.f1.items())
    return (
        f"On {len(examples)} test messages: macro-F1 {100 * scores.macro_f1:.1f} ({each}),"
        f" all three right {100 * scores.all_right:.1f}"
    )
