"""Parse the sheet form. Start at `form`.

`layout` follows a field's headings, and tries each line on the grammar in `ratings` and `entries`.
Any other line goes to Notes or to the Gift above it, and `preview` shows that before it is saved.
"""
