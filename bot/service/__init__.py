"""The only way from a command to the database."""
