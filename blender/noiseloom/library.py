"""Browsing noiseloom's own materials."""

import functools
import tempfile
from pathlib import Path
from typing import Any

import bpy
import bpy.utils.previews

from . import graph_file, program
from .names import title_case

# Blender shows an item only for as long as Python holds on to it.
Item = tuple[str, str, str, int, int]


class Library:
    """A copy of the graphs and their pictures, which lasts until the add-on is switched off."""

    def __init__(self) -> None:
        self.scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.folder = Path(self.scratch.name)
        files = program.Run(["library", "--copy", "."], self.folder).finish()
        self.pictures = bpy.utils.previews.new()
        self.items = [self.item(number, file) for number, file in enumerate(f for f in files if f.suffix == ".json")]

    def item(self, number: int, file: Path) -> Item:
        picture = self.pictures.load(file.stem, str(file.with_suffix(".jpg")), "IMAGE")
        return file.stem, title_case(file.stem), graph_file.read(file).get("description", ""), picture.icon_id, number

    def file_of(self, name: str) -> Path:
        return self.folder / f"{name}.json"


@functools.cache
def library() -> Library:
    return Library()


def items(owner: Any, context: Any) -> list[Item]:
    return library().items if program.find() else []


def close() -> None:
    if library.cache_info().currsize:
        bpy.utils.previews.remove(library().pictures)
        library().scratch.cleanup()
    library.cache_clear()
