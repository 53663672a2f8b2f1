"""Alembic revisions of the database. `bot.store.database.migrate` applies them at start."""
