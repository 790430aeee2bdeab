"""A Godot project in a temporary folder."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from program import NOISELOOM, REPOSITORY, pixels

needs_godot = pytest.mark.skipif("GODOT" not in os.environ, reason="GODOT does not name a Godot")
SCRIPTS = Path(__file__).with_name("scripts")
PLUG_IN = """
[editor_plugins]
enabled=PackedStringArray("res://addons/noiseloom/plugin.cfg")
"""


class Project:
    def __init__(self, folder, with_plug_in=False):
        self.folder = folder
        (folder / "project.godot").write_text("config_version=5\n" + (PLUG_IN if with_plug_in else ""))
        shutil.copytree(SCRIPTS, folder / "scripts")
        if with_plug_in:
            shutil.copytree(REPOSITORY / "godot/addons", folder / "addons")

    def godot(self, *arguments, with_display=False):
        """What it prints."""
        home = str(self.folder / ".home")
        own = {"NOISELOOM": str(NOISELOOM), "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home, "XDG_CACHE_HOME": home}
        command = [os.environ["GODOT"], "--path", self.folder, "--audio-driver", "Dummy", *arguments]
        command = ["xvfb-run", "-a", *command] if with_display else [command[0], "--headless", *command[1:]]
        done = subprocess.run(command, env=os.environ | own, capture_output=True, text=True, timeout=600, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def import_all(self):
        return self.godot("--import")

    def script(self, name, request, *options, with_display=False):
        """Runs one of the scripts, none of which may meet an error, and gives its answer."""
        (self.folder / "request.txt").write_text(json.dumps(request))
        printed = self.godot(*options, "--script", f"scripts/{name}.gd", with_display=with_display)
        assert "ERROR" not in printed, printed[:4000]
        return json.loads((self.folder / "answer.txt").read_text())

    def render(self, shots, *options):
        """A picture for each shot. See render.gd."""
        paths = self.script("render", shots, *options, with_display=True)
        return [pixels(self.folder / path) for path in paths]
