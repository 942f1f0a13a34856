"""Decoding a text file, whichever of the Unicode encodings an editor saved it in."""

import json


def decode(data: bytes) -> str:
    """Return the text without its byte order marks. Saving a file again can add a second."""
    return data.decode(json.detect_encoding(data)).lstrip("\ufeff")
