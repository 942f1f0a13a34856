"""Making the small square picture that is kept of a portrait. Nothing else of the file is kept."""

import io
import warnings

from PIL import Image, ImageOps

from bot.rules.errors import RuleError, require
from bot.store.bounds import MIB

SIDE = 256
MOST_BYTES = 10 * MIB
# By format. Only a JPEG can be decoded at a fraction of its size, and so of the memory.
MEGAPIXELS = {"JPEG": 25, "MPO": 25, "PNG": 6, "WEBP": 6, "GIF": 6}
KEPT_BYTES = 2**17  # more than `make` can give

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_BACKGROUND = (38, 32, 52)  # behind what is transparent
_TOO_MANY_PIXELS = (
    f"A portrait can have {MEGAPIXELS['JPEG']} megapixels as a JPEG, and {MEGAPIXELS['PNG']} "
    "otherwise. Send a smaller copy."
)
_NO_PICTURE = "That file is not a whole JPEG, PNG, WebP or GIF picture. Send one of those."
_UNREADABLE = (OSError, ValueError, SyntaxError, EOFError)  # what Pillow raises for a bad file

# Our own limit is lower, and is checked before anything is decoded.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def check_size(size: int) -> None:
    require(size <= MOST_BYTES, f"A portrait can be {MOST_BYTES // MIB} MiB. Send a smaller copy.")


def make(upload: bytes) -> bytes:
    """Return an uploaded picture upright, cropped to a square and small, as a JPEG."""
    try:
        with Image.open(io.BytesIO(upload), formats=_FORMATS) as image:
            most = MEGAPIXELS[str(image.format)] * 10**6
            require(image.width * image.height <= most, _TOO_MANY_PIXELS)
            image.thumbnail((3 * SIDE, 3 * SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise RuleError(_TOO_MANY_PIXELS) from None
    except _UNREADABLE:
        raise RuleError(_NO_PICTURE) from None
    # In a tall picture the face is above the middle.
    square = ImageOps.fit(upright, (SIDE, SIDE), Image.Resampling.LANCZOS, centering=(0.5, 0.25))
    flat, file = Image.new("RGB", square.size, _BACKGROUND), io.BytesIO()
    flat.paste(square, mask=square)
    flat.save(file, "JPEG", quality=82)
    return file.getvalue()


def check(portrait: bytes) -> None:
    """Refuse, on import, a portrait that `make` could not have made."""
    fault = "A portrait is not a picture as I keep them."
    require(len(portrait) <= KEPT_BYTES, fault)
    try:
        with Image.open(io.BytesIO(portrait), formats=["JPEG"]) as image:
            require(image.size == (SIDE, SIDE) and image.mode == "RGB", fault)
            image.load()
    except (*_UNREADABLE, Image.DecompressionBombError):
        raise RuleError(fault) from None
