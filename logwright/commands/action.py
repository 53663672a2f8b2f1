import click


@click.command()
@click.option("--login", default="github-actions[bot]", show_default=True, help="Who the token writes as.")
def action(login: str) -> None:
    """Do the app's job for one event, inside GitHub Actions.

    Reads GITHUB_TOKEN, and the GITHUB_* variables that Actions sets.
    """
    import asyncio

    from bot.settings import load_settings
    from bot.startup import start_logging
    from engine.analyst import MAX_COMMITS, Analyst
    from workers.action import load_workflow, run_action

    workflow, settings = load_workflow(), load_settings()
    start_logging(settings)
    analyst = Analyst(settings.classifier_base)
    work = run_action(workflow, analyst, MAX_COMMITS, login=login, write_interval=settings.write_interval)
    click.echo("Up to date." if asyncio.run(work) else f"This {workflow.event_name} event needs nothing.")
