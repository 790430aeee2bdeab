"""The Blender add-on: bakes props with noiseloom, and exchanges materials with it through files or the clipboard."""

from .operators import register, unregister

__all__ = ["register", "unregister"]
