"""Protagonists, antagonists, their conditions, and the sheet form."""
