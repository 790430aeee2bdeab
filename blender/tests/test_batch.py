import shutil
import subprocess
from pathlib import Path

import bpy
import pytest

BLENDER_FOLDER = Path(__file__).resolve().parents[1]


@pytest.fixture
def run_batch(tmp_path):
    """Saves the open file and converts it, with the package unpacked as `noiseloom import` unpacks it."""
    package = tmp_path / "unpacked" / "noiseloom"
    package.mkdir(parents=True)
    for source in (BLENDER_FOLDER / "noiseloom").glob("*.py"):
        shutil.copy(source, package)

    def run():
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
        command = [BLENDER_FOLDER / "checks" / "blender", "--background", "--factory-startup", "--disable-autoexec"]
        command += ["scene.blend", "--python-exit-code", "1", "--python", package / "batch.py", "--", "out"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", timeout=60)
        lines = [line.removeprefix("noiseloom:") for line in done.stdout.splitlines() if line.startswith("noiseloom:")]
        return done.returncode, lines

    return run


def add_materials(*names):
    for name in names:
        bpy.data.materials.new(name).use_fake_user = True


def test_each_material_gets_a_safe_and_distinct_file(run_batch, tmp_path):
    add_materials("Wood", "wood", "../up", "CON", "木", "two\nlines")
    bpy.data.materials["two\nlines"].node_tree.nodes.new("ShaderNodeScript")
    status, lines = run_batch()
    written = {f"out/{path.name}" for path in (tmp_path / "out").iterdir()}
    assert status == 0
    assert {path.casefold() for path in written} == {
        f"out/{stem}.json" for stem in ("wood", "wood_2", "up", "con_", "木", "two_lines")
    }
    assert {line.removeprefix("wrote ") for line in lines if line.startswith("wrote ")} == written
    assert any(line.startswith('warning material "two lines": node "Script"') for line in lines)


def test_one_failure_does_not_stop_the_rest(run_batch, tmp_path):
    add_materials("a", "b")
    (tmp_path / "out" / "a.json").mkdir(parents=True)
    status, (first, second) = run_batch()
    assert (status, second) == (1, "wrote out/b.json")
    assert first.startswith('error material "a"')


def test_a_file_without_materials_is_an_error(run_batch):
    assert run_batch() == (1, ["error the file has no materials with nodes"])
