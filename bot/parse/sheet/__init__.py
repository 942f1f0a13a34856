"""Parse the sheet form.

Start at `form`. `lines` cleans a field's lines, and `layout` follows their headings. It gives each
line to `ratings`, or to `entries`, which says what is plain and what is a guess.
"""
