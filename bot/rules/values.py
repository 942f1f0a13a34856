"""Use `dataclasses.replace`. This module only forwards to it."""

# Kept only for code written against version 1.1.0.
from dataclasses import replace

__all__ = ["replace"]
