"""The database: the record of work, and of what has been analysed."""
