"""Text files in UTF-8, or in UTF-16 as Windows saves it, with or without a mark."""

import codecs


def encoding_of(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in data[:2]:
        return "utf-16-be" if data[0] == 0 else "utf-16-le"
    return "utf-8"


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data)).lstrip("\ufeff")


def as_utf8(data: memoryview) -> memoryview:
    """The text without its mark. A file already in UTF-8 is checked, and not copied."""
    start = bytes(data[:3])
    if encoding_of(start) != "utf-8":
        return memoryview(decode(bytes(data)).encode())
    pieces = (bytes(data[at : at + 2**16]) for at in range(0, len(data), 2**16))
    for _ in codecs.iterdecode(pieces, "utf-8"):
        pass
    return data[3:] if start == codecs.BOM_UTF8 else data
