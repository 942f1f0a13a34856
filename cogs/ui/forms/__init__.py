"""Forms: `modal` has what they share, and each other module is one form."""

# Kept only for code written against version 1.0.0.
from cogs.ui.forms.modal import field, show, typed
from cogs.ui.forms.sheet import draft_in, save_sheet, show_sheet

__all__ = ["draft_in", "field", "save_sheet", "show", "show_sheet", "typed"]
