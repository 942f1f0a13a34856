"""From an uploaded file to its text in UTF-8, the only encoding that msgspec reads."""

import codecs
import gzip
import io
import json
import mmap
import zlib

from bot.rules.checks import require
from bot.rules.errors import RuleError
from bot.store.bounds import FILE_BYTES, MIB

PACKED = b"\x1f\x8b"  # how gzip begins
_CHUNK = 2**16


def check_size(size: int, state: str = "") -> None:
    require(
        size <= FILE_BYTES, f"The file is too large{state}: the limit is {FILE_BYTES // MIB} MiB."
    )


def unpack(data: bytes) -> memoryview:
    """Return the file's text in UTF-8 with no byte order mark, gunzipped if need be."""
    check_size(len(data))
    file = io.BytesIO(data)
    try:
        return _as_utf8(gzip.GzipFile(fileobj=file) if data.startswith(PACKED) else file)
    except EOFError:
        raise RuleError("The file is cut short.") from None
    except (OSError, zlib.error):
        raise RuleError("The gzip file is damaged.") from None
    except UnicodeError as error:
        if "truncated" in str(error) or "end of data" in str(error):
            raise RuleError("The file is cut short.") from None
        raise RuleError("The file is not text in UTF-8 or UTF-16.") from None


def _as_utf8(file: io.BufferedIOBase) -> memoryview:
    """It goes in small pieces, which keep memory low and let other threads run."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    # Mapped memory costs only what is written to it, and goes back to the system when dropped.
    text = mmap.mmap(-1, FILE_BYTES)
    for piece in codecs.iterdecode(iter(lambda: file.read(_CHUNK), b""), encoding):
        encoded = (piece if text.tell() else piece.lstrip("\ufeff")).encode()
        check_size(max(text.tell() + len(encoded), file.tell()), " once unpacked")
        text.write(encoded)
    return memoryview(text)[: text.tell()]
