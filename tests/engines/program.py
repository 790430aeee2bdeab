"""Runs noiseloom, and makes the graphs that several tests use."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

REPOSITORY = Path(__file__).resolve().parents[2]
NOISELOOM = Path(os.environ.get("NOISELOOM", REPOSITORY / "target/release/noiseloom")).resolve()


def noiseloom(folder, *arguments):
    done = subprocess.run([NOISELOOM, *map(str, arguments)], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def bake(folder, *arguments):
    """What the bake says as JSON."""
    return json.loads(noiseloom(folder, "bake", *arguments, "--json"))


def write_graph(path, inputs=None, links=None, nodes=None, displacement=None, **keys):
    """A Principled BSDF, which can read `at.uv`, `xyz.x`, `xyz.y`, `noise.factor` and `noise.color`."""
    all_nodes = {
        "at": {"type": "texture_coordinate"},
        "xyz": {"type": "separate_xyz", "links": {"vector": "at.uv"}},
        "noise": {"type": "noise_texture", "inputs": {"scale": 4}},
        "bsdf": {"type": "principled_bsdf", "inputs": inputs or {}, "links": links or {}},
        "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}},
    }
    if displacement:
        all_nodes["lift"] = {"type": "displacement", "inputs": {"scale": 0.1}, "links": {"height": displacement}}
        all_nodes["out"]["links"]["displacement"] = "lift.displacement"
    path.write_text(json.dumps({"version": 1, "nodes": all_nodes | (nodes or {}), **keys}))
    return path.name


def pixels(path, mode="RGB"):
    """From 0 to 1, as they are stored."""
    return np.asarray(Image.open(path).convert(mode), np.float32) / 255


def keep_picture(name, rows):
    """Saves rows of pictures as one, if the user has asked to see them."""
    if folder := os.environ.get("PICTURES"):
        Path(folder).mkdir(parents=True, exist_ok=True)
        sheet = np.vstack([np.hstack(row) for row in rows])
        Image.fromarray((sheet.clip(0, 1) * 255).round().astype(np.uint8)).save(Path(folder) / f"{name}.png")
