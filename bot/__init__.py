"""A Discord bot for the card game of Nevermore."""
