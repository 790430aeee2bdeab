"""The two tiny images that the Image Texture cases read. Blender would tag them with a colour space, and vary them."""

import random
import struct
import zlib
from pathlib import Path

PNG = "texture.png"
EXR = "texture.exr"
WIDTH, HEIGHT = 5, 4

Rows = list[list[list[float]]]


def random_rows(seed: int, brightest: float) -> Rows:
    draw = random.Random(seed)

    def pixel() -> list[float]:
        return [*(draw.uniform(0, brightest) for _ in "RGB"), draw.choice([0, 0.2, 0.5, 0.8, 1, 1])]

    return [[pixel() for _ in range(WIDTH)] for _ in range(HEIGHT)]


def png(rows: Rows) -> bytes:
    """8-bit RGBA."""

    def chunk(tagged: bytes) -> bytes:
        return struct.pack(">I", len(tagged) - 4) + tagged + struct.pack(">I", zlib.crc32(tagged))

    header = struct.pack(">IIBBBBB", WIDTH, HEIGHT, 8, 6, 0, 0, 0)
    lines = b"".join(b"\0" + bytes(round(255 * value) for pixel in row for value in pixel) for row in rows)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + header) + chunk(b"IDAT" + zlib.compress(lines, 0)) + chunk(b"IEND")


def exr(rows: Rows) -> bytes:
    """Uncompressed scan lines of 32-bit float RGBA."""
    channels = b"".join(name.encode() + b"\0" + struct.pack("<4i", 2, 0, 1, 1) for name in "ABGR") + b"\0"
    window = struct.pack("<4i", 0, 0, WIDTH - 1, HEIGHT - 1)
    attributes = [
        ("channels", "chlist", channels),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", struct.pack("<2f", 0, 0)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    fields = [f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value for name, kind, value in attributes]
    header = struct.pack("<2i", 20000630, 2) + b"".join(fields) + b"\0"
    lines = [
        struct.pack(f"<2i{4 * WIDTH}f", y, 16 * WIDTH, *(pixel[channel] for channel in (3, 2, 1, 0) for pixel in row))
        for y, row in enumerate(rows)
    ]
    offsets = [len(header) + 8 * HEIGHT + y * len(lines[0]) for y in range(HEIGHT)]
    return header + struct.pack(f"<{HEIGHT}Q", *offsets) + b"".join(lines)


def write(folder: Path) -> None:
    (folder / PNG).write_bytes(png(random_rows(0, 1)))
    (folder / EXR).write_bytes(exr(random_rows(1, 3)))
