"""Slash commands and buttons: one cog for each area of play."""
