"""From an uploaded file to its text in UTF-8, the only encoding that msgspec reads."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator

from bot.rules.errors import RuleError, require
from bot.store.bounds import FILE_BYTES, MIB, UNPACKED_BYTES

PACKED = b"\x1f\x8b"  # how gzip begins
_CHUNK = 2**16


def check_size(size: int, most: int = FILE_BYTES, state: str = "") -> None:
    require(size <= most, f"The file is too large{state}: the limit is {most // MIB} MiB.")


def unpack(data: bytes) -> Iterator[bytes]:
    """Yield the file's text in UTF-8 with no byte order mark, gunzipped if need be.

    It comes in small pieces, which keep memory low and let other threads run.
    """
    check_size(len(data))
    file = io.BytesIO(data)
    try:
        yield from _as_utf8(gzip.GzipFile(fileobj=file) if data.startswith(PACKED) else file)
    except EOFError:
        raise RuleError("The file is cut short.") from None
    except (OSError, zlib.error):
        raise RuleError("The gzip file is damaged.") from None
    except UnicodeError as error:
        if "truncated" in str(error) or "end of data" in str(error):
            raise RuleError("The file is cut short.") from None
        raise RuleError("The file is not text in UTF-8 or UTF-16.") from None


def _as_utf8(file: io.BufferedIOBase) -> Iterator[bytes]:
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    for place, piece in enumerate(
        codecs.iterdecode(iter(lambda: file.read(_CHUNK), b""), encoding)
    ):
        check_size(file.tell(), UNPACKED_BYTES, " once unpacked")
        yield (piece if place else piece.lstrip("\ufeff")).encode()
