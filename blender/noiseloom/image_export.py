"""The image of an Image Texture node, from Blender to a graph."""

import os
import tempfile
from array import array
from pathlib import Path
from typing import Any

import bpy

from .files import write_atomically
from .graph_file import Json, Warn
from .image_import import LINEAR, LINEAR_SUFFIXES, automatic_color_space
from .names import FileNames

SIGNATURES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"\x76\x2f\x31\x01": ".exr"}
READABLE_SUFFIXES = (".png", ".jpg", ".jpeg", ".exr", ".hdr", ".tga", ".tif", ".tiff", ".webp", ".bmp")


class ImageWriter:
    """Refers to images that are files which noiseloom reads, and writes the others into a folder."""

    def __init__(self, folder: Path, prefix: str, *, relative: bool, names: FileNames | None = None) -> None:
        self.folder = folder.resolve()
        self.prefix = prefix
        self.relative = relative
        self.names = names or FileNames()
        self.described: dict[Any, Json] = {}

    def settings(self, image: Any, warn: Warn) -> Json:
        if image not in self.described:
            self.described[image] = self._describe(image, warn)
        return self.described[image]

    def _describe(self, image: Any, warn: Warn) -> Json:
        if image.source not in ("FILE", "GENERATED"):
            warn(f'the image "{image.name}" is a movie, a sequence or a set of tiles; noiseloom uses only one picture')
        path = Path(bpy.path.abspath(image.filepath, library=image.library))
        color_space = image.colorspace_settings.name
        is_stored = image.source == "FILE" and not image.is_dirty
        packed = image.packed_file.data if image.packed_file else b""
        suffix = next((suffix for start, suffix in SIGNATURES.items() if packed.startswith(start)), None)
        if is_stored and suffix:
            path = self._write(image, suffix, packed)
        elif is_stored and not packed and path.suffix.lower() in READABLE_SUFFIXES and path.is_file():
            pass
        elif len(image.pixels):
            path = self._write(image, ".exr" if image.is_float else ".png", _encoded(image))
            if image.is_float and not image.colorspace_settings.is_data:
                color_space = LINEAR  # Blender converts float pixels as it loads them.
        else:
            warn(f'the image "{image.name}" is missing from {path}')

        settings = {"image": self._reference(path)}
        is_linear_file = path.suffix.lower() in LINEAR_SUFFIXES
        if color_space != automatic_color_space(path, _color_space_on_opening(path) if is_linear_file else ""):
            settings["color_space"] = _nearest_color_space(image, color_space, warn)
        if is_linear_file or image.alpha_mode != "STRAIGHT":
            settings["alpha_mode"] = image.alpha_mode
        return settings

    def _write(self, image: Any, suffix: str, content: bytes) -> Path:
        path = self.folder / self.names.claim(f"{self.prefix}_{image.name.removesuffix(suffix)}", suffix)
        write_atomically(path, content)
        return path

    def _reference(self, path: Path) -> str:
        path = path.parent.resolve() / path.name
        is_relative = self.relative and path.drive == self.folder.drive
        return (Path(os.path.relpath(path, self.folder)) if is_relative else path).as_posix()


def _color_space_on_opening(path: Path) -> str:
    """The one that Blender chooses by itself for the file."""
    try:
        fresh = bpy.data.images.load(str(path))
    except RuntimeError:
        return ""
    name: str = fresh.colorspace_settings.name
    bpy.data.images.remove(fresh)
    return name


def _nearest_color_space(image: Any, name: str, warn: Warn) -> str:
    if name == "sRGB":
        return name
    if name == LINEAR or image.colorspace_settings.is_data:
        return "Non-Color"
    nearest = "Non-Color" if image.is_float or name.startswith("Linear") else "sRGB"
    warn(f'the image "{image.name}" is in {name}, which noiseloom lacks; it is read as {nearest}')
    return nearest


def _encoded(image: Any) -> bytes:
    """The pixels as they are in memory, in an EXR if they are floats and otherwise in a PNG."""
    pixels = array("f", bytes(4 * len(image.pixels)))
    image.pixels.foreach_get(pixels)
    if image.channels != 4:
        given, count = pixels, image.channels
        pixels = array("f", [1]) * (4 * len(given) // count)
        for channel in range(3):
            pixels[channel::4] = given[channel if count == 3 else 0 :: count]
    copy = bpy.data.images.new("noiseloom copy", *image.size, alpha=True, float_buffer=image.is_float, is_data=True)
    try:
        copy.pixels.foreach_set(pixels)
        copy.file_format = "OPEN_EXR" if image.is_float else "PNG"
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "image.exr" if image.is_float else "image.png")
            copy.save(filepath=str(path))
            return path.read_bytes()
    except RuntimeError as error:
        raise OSError(f'cannot save the image "{image.name}": {error}') from error
    finally:
        bpy.data.images.remove(copy)
