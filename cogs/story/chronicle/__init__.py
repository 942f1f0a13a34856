"""The chronicle: a story as one HTML file.

Start at `making`. It asks Discord for the `scenes` that the asker can see and for their `posts`,
and then walks the log into `passages`. `book` sets both in the template, with `prose` for
whatever people typed.
"""
