"""The image of an Image Texture node, from a graph to Blender."""

from pathlib import Path
from typing import Any

import bpy

from .graph_file import Json, Warn, field
from .values import assign, option

IMAGE_SETTINGS = ("image", "color_space", "alpha_mode")
LINEAR_SUFFIXES = (".exr", ".hdr")
LINEAR = "Linear Rec.709"
COLOR_SPACES = ["AUTO", "sRGB", "Non-Color"]
CONVERTED_COLOR_SPACES = ("ACES2065-1", "ACEScg", "Linear CIE-XYZ E")


def automatic_color_space(path: Path, blenders_choice: str) -> str:
    """What noiseloom takes a file for. Like Blender, it converts an EXR that names ACES or XYZ primaries."""
    if path.suffix.lower() not in LINEAR_SUFFIXES:
        return "sRGB"
    return blenders_choice if blenders_choice in CONVERTED_COLOR_SPACES else LINEAR


class ImageLoader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.loaded: dict[tuple[str, ...], Any] = {}

    def image(self, settings: Json, warn: Warn) -> Any:
        """Blender keeps the colour space and alpha mode on the image, so nodes share one only if they agree."""
        if not field(settings, "image", str):
            return None
        key = tuple(field(settings, name, str) for name in IMAGE_SETTINGS)
        if key not in self.loaded:
            path = (self.folder / settings["image"].replace("\\", "/")).absolute()
            image = self.loaded[key] = _load(path, warn)
            color_space = option(settings.get("color_space", "AUTO"), COLOR_SPACES, 'the setting "color_space"')
            if color_space == "AUTO":
                color_space = automatic_color_space(path, image.colorspace_settings.name)
            if color_space in _color_spaces(image):
                image.colorspace_settings.name = color_space
            else:
                warn(f"this Blender's colour configuration has no {color_space}; choose the image's Color Space")
            if "alpha_mode" in settings:
                assign(image, "alpha_mode", settings["alpha_mode"], 'the setting "alpha_mode"')
        return self.loaded[key]


def _color_spaces(image: Any) -> list[str]:
    return [item.identifier for item in image.colorspace_settings.bl_rna.properties["name"].enum_items]


def _load(path: Path, warn: Warn) -> Any:
    try:
        return bpy.data.images.load(str(path))
    except (RuntimeError, ValueError):
        warn(f"cannot read the image {path}")
    missing = bpy.data.images.new(path.name.replace("\0", ""), 1, 1)
    missing.source = "FILE"
    missing.filepath = str(path).replace("\0", "")
    return missing
