"""Rounds and tracks, a player's turn, and the narrator's Next round form."""
