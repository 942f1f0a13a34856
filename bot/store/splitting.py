"""Reading an uploaded JSON file as a stream, with its long lists taken out.

This only finds where each value ends, and msgspec reads it. A streaming parser would have built a
value before its size could be refused.
"""

import codecs
import gzip
import io
import json
import re
import zlib
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import count
from typing import overload

import msgspec

from bot.rules.errors import RuleError, require
from bot.store.bounds import FILE_BYTES, MIB, PART_BYTES, UNPACKED_BYTES

PACKED = b"\x1f\x8b"  # how gzip begins
_CHUNK = 2**16

Path = tuple[bytes, ...]  # the keys that lead to a list

_DEEPEST = 20
_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_NESTED = reduce(
    lambda inner, _: rb'[\[{](?:[^"\[\]{}]++|%b|%b)*+[\]}]' % (_STRING, inner),
    range(_DEEPEST),
    _STRING,
)
_VALUE = re.compile(rb"%b|%b|[\w.+-]++" % (_STRING, _NESTED))
_SPACE = re.compile(rb"\s*+")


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


class PackedList(Sequence[bytes]):
    """The text of each item of a list, kept compressed. It is quickest to read in order."""

    def __init__(self, most: int, too_long: str) -> None:
        self._most, self._too_long = most, too_long
        self._batches: list[bytes] = []
        self._starts = [0]  # the index of each batch's first item, and then of the newest's
        self._newest: list[bytes] = []
        self._newest_size = 0
        self._opened: tuple[int, list[bytes]] = (-1, [])

    def append(self, item: bytes) -> None:
        require(len(self) < self._most, self._too_long)
        self._newest.append(item)
        self._newest_size += len(item) + 100
        if self._newest_size > MIB // 4:
            self._batches.append(zlib.compress(msgspec.msgpack.encode(self._newest), 1))
            self._starts.append(len(self))
            self._newest, self._newest_size = [], 0

    def __len__(self) -> int:
        return self._starts[-1] + len(self._newest)

    @overload
    def __getitem__(self, index: int) -> bytes: ...

    @overload
    def __getitem__(self, index: slice) -> list[bytes]: ...

    def __getitem__(self, index: int | slice) -> bytes | list[bytes]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        batch = bisect(self._starts, index) - 1
        return self._items_of(batch)[index - self._starts[batch]]

    def _items_of(self, batch: int) -> list[bytes]:
        if batch == len(self._batches):
            return self._newest
        if self._opened[0] != batch:
            self._opened = batch, msgspec.msgpack.decode(zlib.decompress(self._batches[batch]))
        return self._opened[1]


class Splitter:
    def __init__(self, pieces: Iterator[bytes], lists: Mapping[Path, PackedList]) -> None:
        self._pieces, self._lists = pieces, lists
        self._parents = {path[:length] for path in lists for length in range(len(path))}
        self._text, self._at = b"", 0
        self._rest = bytearray()

    def start(self) -> bytes:
        """Return how the file begins."""
        self._skip_space()
        return self._text[self._at : self._at + 1000]

    def split(self) -> bytes:
        """Move the items of each list to its place in `lists`, and return the file without them."""
        self._value(())
        require(not self._next(), "The file is not JSON: something follows its end.")
        return bytes(self._rest)

    def _value(self, path: Path) -> None:
        if path in self._lists and self._next() == b"[":
            self._keep(b"[]")
            for _ in self._items(b"]"):
                self._lists[path].append(self._take(path))
        elif path in self._parents and self._next() == b"{":
            self._keep(b"{")
            for place in self._items(b"}"):
                key = self._take(path)
                self._expect(b":")
                self._keep(b"," * bool(place) + key + b":")
                self._value((*path, key.strip(b'"')))
            self._keep(b"}")
        else:
            self._keep(self._take(path))

    def _keep(self, text: bytes) -> None:
        self._rest += text
        require(len(self._rest) <= PART_BYTES, "Something in the file is too large.")

    def _items(self, closing: bytes) -> Iterator[int]:
        """Step over a list's or an object's punctuation, pausing before each item."""
        self._at += 1
        for place in count():
            if self._next() == closing:
                break
            if place:
                self._expect(b",")
            yield place
        self._at += 1

    def _expect(self, mark: bytes) -> None:
        require(self._next(), "The file is cut short.")
        require(self._next() == mark, f"The file is not JSON: it lacks a “{mark.decode()}”.")
        self._at += 1

    def _next(self) -> bytes:
        """Return the next character that is not a space, or nothing at the end."""
        self._skip_space()
        return self._text[self._at : self._at + 1]

    def _skip_space(self) -> None:
        while space := _SPACE.match(self._text, self._at):
            self._at = space.end()
            if self._at < len(self._text) or not self._read_more():
                return

    def _take(self, path: Path) -> bytes:
        """Return the next value's text."""
        self._skip_space()
        while True:
            value = _VALUE.match(self._text, self._at)
            is_whole = value is not None and value.end() < len(self._text)
            if is_whole or len(self._text) - self._at > PART_BYTES or not self._read_more():
                break
        if value is None:
            raise self._fault(path)
        self._at = value.end()
        return value[0]

    def _read_more(self) -> bool:
        """Double what lies ahead, so that a large value is not matched many times over."""
        ahead = self._text[self._at :]
        more, wanted = bytearray(), min(len(ahead), PART_BYTES - len(ahead))
        for piece in self._pieces:
            more += piece
            if len(more) > wanted:
                break
        if more:
            self._text, self._at = ahead + more, 0
        return bool(more)

    def _fault(self, path: Path) -> Exception:
        """Return why no value ends in what lies ahead."""
        ahead = self._text[self._at :]
        try:
            msgspec.json.decode(ahead, type=msgspec.Raw)
        except msgspec.DecodeError as error:
            if "truncated" in str(error) and len(ahead) > PART_BYTES:
                where = b".".join(path).decode(errors="replace") or "file"
                return RuleError("Something in the {} is too large.", where)
            if "trailing" not in str(error):
                return error
        return RecursionError()
