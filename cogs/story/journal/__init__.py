"""The journal of clues, people and places."""
