import os
import subprocess
import sys
from pathlib import Path

import bpy

PACKAGE = Path(__file__).resolve().parents[1] / "noiseloom"
TOOL = Path(bpy.utils.system_resource("SCRIPTS")) / "addons_core" / "bl_pkg" / "cli" / "blender_ext.py"
INSTALL_AND_EXPORT = """
import bpy, os
built = os.path.abspath("built.zip")
bpy.ops.extensions.package_install_files(filepath=built, repo="user_default", enable_on_install=True)
bpy.ops.noiseloom.export_material(filepath="default.json", material="Material")
"""


def test_blender_builds_validates_installs_and_runs_the_extension(tmp_path):
    environment = os.environ | {"BLENDER_USER_RESOURCES": str(tmp_path), "PYTHONPATH": ""}
    for arguments in (
        [TOOL, "build", "--source-dir", PACKAGE, "--output-filepath", "built.zip"],
        [TOOL, "validate", "built.zip"],
        ["-c", INSTALL_AND_EXPORT],
    ):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=environment, check=True, timeout=60)
    assert '"principled_bsdf"' in (tmp_path / "default.json").read_text()
