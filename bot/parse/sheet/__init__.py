"""Parse the sheet form.

Start at `form`. It has `lines` sort a field's lines, then gives each to `ratings` or to
`skills_and_gifts`. `tokenizer` splits a line into words, numbers and signs.
"""
