"""Talking to Discord: the context, commands, buttons, forms, sending, and who can see a place."""
