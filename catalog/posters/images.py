"""Checks an image, and makes a copy in a title card's shape. The original bytes are not kept."""

from io import BytesIO

from PIL import Image, ImageFilter, ImageOps

from catalog.posters.stored import SIZE

FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LARGEST_FILE = 20_000_000  # bytes
MOST_PIXELS = 50_000_000
NARROWEST = 60  # pixels
MOST_CROPPED = 0.12  # of the width or height; more would cut into the lettering


class BadImageError(Exception):
    """The message completes "The file ..."."""


def shaped(data: bytes) -> bytes:
    if len(data) > LARGEST_FILE:
        raise BadImageError(f"is larger than {LARGEST_FILE // 10**6} MB")
    try:
        with Image.open(BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if min(image.size) < NARROWEST:
                raise BadImageError(f"is under {NARROWEST} pixels across")
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise BadImageError(f"has more than {MOST_PIXELS // 10**6} million pixels") from None
    except (OSError, SyntaxError, ValueError):
        raise BadImageError("is not a whole JPEG, PNG, WebP or GIF image") from None
    opaque = Image.new("RGB", upright.size, "white")
    opaque.paste(upright, mask=upright)
    encoded = BytesIO()
    _framed(opaque).save(encoded, "WEBP", quality=80)
    return encoded.getvalue()


def _framed(image: Image.Image) -> Image.Image:
    """A poster of another shape stands whole on a blur of itself."""
    filled = ImageOps.fit(image, SIZE)
    stretch = (image.width / image.height) / (SIZE[0] / SIZE[1])
    if min(stretch, 1 / stretch) >= 1 - MOST_CROPPED:
        return filled
    whole = ImageOps.contain(image, SIZE)
    ground = filled.filter(ImageFilter.GaussianBlur(40))
    ground.paste(whole, ((SIZE[0] - whole.width) // 2, (SIZE[1] - whole.height) // 2))
    return ground
