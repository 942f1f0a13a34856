"""SQL that finds and removes a person's mention in typed text, which Discord sends as their id."""


def has(column: str, person: str) -> str:
    """Return a test of whether a column mentions the person, who is a parameter such as "?1"."""
    return f"{column} != {without(column, person)}"


def without(column: str, person: str, word: str = "'@someone'") -> str:
    """Return a column's text with a `word`, in SQL, in place of each mention of the person."""
    plain = f"replace({column}, '<@' || {person} || '>', {word})"
    return f"replace({plain}, '<@!' || {person} || '>', {word})"
