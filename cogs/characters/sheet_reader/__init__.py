"""Parse the sheet form.

Start at `form`. `lines` cleans a field's lines, and `layout` follows their headings. It gives each
line to `ratings`, or to `entries`, which says which skills and Gifts are plain, and which guessed.
"""
