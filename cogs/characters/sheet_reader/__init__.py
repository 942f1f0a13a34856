"""Parse the sheet form.

Start at `form`. `lines` cleans a field's lines, and `layout` follows their headings. It gives each
line to `ratings`, or back to `lines` for its skills and Gifts.

A sheet saves at once only if every line is plain. Any guess brings a preview, so a new layout needs
no new code to be safe.
"""
