"""The Blender add-on: exchanges materials with noiseloom, through graph files or the clipboard."""

from .operators import register, unregister

__all__ = ["register", "unregister"]
