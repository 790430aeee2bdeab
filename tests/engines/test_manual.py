"""The manual's nightly script, as it stands there."""

import os
import subprocess
import sys

from program import NOISELOOM, REPOSITORY


def test_the_nightly_script_bakes_each_variation_and_then_none(tmp_path):
    script = (REPOSITORY / "docs/pipelines.md").read_text().split("```python\n")[1].split("```")[0]
    (tmp_path / "nightly.py").write_text(script.replace('"1024"', '"8"').replace("1..20", "1..4"))
    (tmp_path / "noiseloom").symlink_to(NOISELOOM)
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    for expected in ["20 baked, 0 up to date", "0 baked, 20 up to date"]:
        done = subprocess.run(
            [sys.executable, "nightly.py"], cwd=tmp_path, env=environment, capture_output=True, text=True, check=True
        )
        assert done.stdout.splitlines()[-1] == expected
    assert len(list(tmp_path.glob("textures/*.tres"))) == 20
