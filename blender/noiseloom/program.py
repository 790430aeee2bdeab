"""Finds the noiseloom program, and runs it."""

import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import bpy
from bpy.props import StringProperty

from .graph_file import GraphError

USUAL_FOLDERS = (
    "~/.cargo/bin",
    "~/.local/bin",
    "/usr/local/bin",
    "/opt/homebrew/bin",
    "/Applications/noiseloom.app/Contents/MacOS",
    "~/AppData/Local/Programs/noiseloom",
    "C:/Program Files/noiseloom",
)


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__

    program: StringProperty(  # type: ignore[valid-type]
        name="Program", description="The noiseloom executable. Empty, it is looked for", subtype="FILE_PATH"
    )

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")
        self.layout.label(text=f"In use: {find() or 'none was found'}")


class Locate(bpy.types.Operator):
    """Say where the noiseloom program is. It is needed to bake and to browse the library"""

    bl_idname = "noiseloom.locate"
    bl_label = "Find noiseloom"

    filepath: StringProperty(subtype="FILE_PATH")  # type: ignore[valid-type]

    def invoke(self, context: Any, event: Any) -> set[str]:
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: Any) -> set[str]:
        if not shutil.which(self.filepath) or not (preferences := _preferences()):
            self.report({"ERROR"}, f"{self.filepath} is not a program")
            return {"CANCELLED"}
        preferences.program = self.filepath
        context.preferences.is_dirty = True
        return {"FINISHED"}


def _preferences() -> Any:
    add_on = bpy.context.preferences.addons.get(__package__)
    return add_on and add_on.preferences


def find() -> str | None:
    """The one in the preferences, or that NOISELOOM names, or on PATH, or in a usual place."""
    preferences = _preferences()
    named = [bpy.path.abspath(preferences.program) if preferences else "", os.environ.get("NOISELOOM", "")]
    usual = [str(Path(folder).expanduser() / "noiseloom") for folder in USUAL_FOLDERS]
    return next(filter(None, map(shutil.which, filter(None, [*named, "noiseloom", *usual]))), None)


class Run:
    """One command of the program, which goes on in the background."""

    def __init__(self, arguments: list[str], folder: Path) -> None:
        program = find()
        if program is None:
            raise GraphError("The noiseloom program was not found; name it in the add-on's preferences")
        # It has this very Blender read a .blend, unless the user has named another, or a loader has started this one.
        own = bpy.app.binary_path
        blender = {"NOISELOOM_BLENDER": own} if "blender" in Path(own).name.lower() else {}
        self.process = subprocess.Popen(
            [program, *arguments],
            cwd=folder,
            env=blender | dict(os.environ),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.folder = folder
        self.percent = 0
        self.files: list[Path] = []
        self.messages: list[str] = []
        self._lines: queue.SimpleQueue[str] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        with self.process:
            for line in self.process.stdout or []:
                self._lines.put(line.rstrip("\r\n"))

    def is_done(self) -> bool:
        """Also takes in what it has said so far."""
        is_done = not self._reader.is_alive()
        while not self._lines.empty():
            line = self._lines.get()
            if line.startswith("progress ") and line[9:-1].isdigit():
                self.percent = int(line[9:-1])
            # A message may be too long for a name, which `Path.is_file` would raise an error for.
            elif os.path.isfile(self.folder / line):  # noqa: PTH113
                self.files.append(self.folder / line)
            elif line:
                self.messages.append(line)
        return is_done

    def finish(self) -> list[Path]:
        """Waits for its end, and returns the files that it wrote."""
        self._reader.join()
        self.is_done()
        if self.process.returncode:
            raise GraphError("\n".join(self.messages) or f"noiseloom ended with status {self.process.returncode}")
        return self.files

    def cancel(self) -> None:
        """Ends it, and the Blender that it may have started. It leaves no file half written."""
        if self.process.poll() is None:
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.process.pid)], capture_output=True)
            else:
                os.killpg(self.process.pid, signal.SIGTERM)
        self._reader.join()
