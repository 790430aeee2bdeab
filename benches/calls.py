"""Times bakes whose cost lies in calls, hidden layers or large images. It needs a release build, and GNU time."""

import json
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from jobs import main

Nodes = dict[str, dict[str, object]]


def material(nodes: Nodes, links: dict[str, str]) -> Nodes:
    bsdf: Nodes = {"bsdf": {"type": "principled_bsdf", "links": links}}
    return {**nodes, **bsdf, "out": {"type": "material_output", "links": {"surface": "bsdf.bsdf"}}}


def color_warps(count: int) -> Nodes:
    """A costly color through Warps, with a change of hue between each two. It ends in `end.output`."""
    stops = [{"position": 0, "color": [1, 0, 0]}, {"position": 1, "color": [0, 0.5, 1]}]
    nodes: Nodes = {
        "noise": {"type": "noise_texture", "inputs": {"detail": 8}},
        "cells": {"type": "voronoi_texture", "settings": {"feature": "SMOOTH_F1"}, "links": {"vector": "noise.color"}},
        "ramp": {"type": "color_ramp", "settings": {"stops": stops}, "links": {"factor": "cells.distance"}},
    }
    last = "ramp.color"
    for index in range(count):
        if index > 0:
            nodes[f"hue{index}"] = {"type": "hue_saturation_value", "inputs": {"hue": 0.4}, "links": {"color": last}}
            last = f"hue{index}.color"
        nodes[f"warp{index}"] = {
            "type": "warp",
            "settings": {"data_type": "RGBA"},
            "inputs": {"vector": [0.6, 0.6, 0.6]},
            "links": {"input": last},
        }
        last = f"warp{index}.result"
    return {**nodes, "end": {"type": "reroute", "links": {"input": last}}}


def layers(factor: float) -> Nodes:
    """A plain material under a costly one."""
    return {
        "cells": {"type": "voronoi_texture", "settings": {"feature": "SMOOTH_F1"}, "inputs": {"detail": 3}},
        "under": {"type": "principled_bsdf"},
        "over": {"type": "principled_bsdf", "links": {"roughness": "cells.distance"}},
        "mix": {
            "type": "mix_shader",
            "inputs": {"factor": factor},
            "links": {"shader": "under.bsdf", "shader_2": "over.bsdf"},
        },
        "out": {"type": "material_output", "links": {"surface": "mix.shader"}},
    }


def smeared_mortar(length: int) -> Nodes:
    """`h = max(h, warp(h))` down the slope of a noise, this many times over."""
    nodes: Nodes = {
        "bricks": {"type": "brick_texture"},
        "noise": {"type": "noise_texture", "inputs": {"scale": 12, "detail": 3, "roughness": 0.55}},
    }
    last = "bricks.factor"
    for index in range(length):
        nodes[f"warp{index}"] = {
            "type": "warp",
            "settings": {"mode": "SLOPE"},
            "inputs": {"strength": 0.003},
            "links": {"input": last, "height": "noise.factor"},
        }
        nodes[f"max{index}"] = {
            "type": "math",
            "settings": {"operation": "MAXIMUM"},
            "links": {"value": last, "value_2": f"warp{index}.result"},
        }
        last = f"max{index}.value"
    return material(nodes, {"base_color": last})


def write_grey_png(path: Path, side: int) -> None:
    def chunk(kind: bytes, contents: bytes) -> bytes:
        return struct.pack(">I", len(contents)) + kind + contents + struct.pack(">I", zlib.crc32(kind + contents))

    header = struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    rows = b"".join(bytes([0]) + bytes([row % 256]) * side for row in range(side))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 1)) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)


def three_images(folder: Path) -> Nodes:
    nodes: Nodes = {}
    for index in range(3):
        write_grey_png(folder / f"{index}.png", 8192)
        nodes[f"image{index}"] = {"type": "image_texture", "settings": {"image": f"{index}.png"}}
    return material(nodes, {"base_color": "image0.color", "metallic": "image1.color", "roughness": "image2.color"})


def jobs(folder: Path) -> Iterator[tuple[str, list[str]]]:
    def job(name: str, nodes: Nodes, *options: str) -> tuple[str, list[str]]:
        path = folder / f"{name}.json"
        path.write_text(json.dumps({"version": 1, "nodes": nodes}))
        return name, [str(path), *options]

    for count in (0, 2):
        yield job(f"a color through {count} Warps", color_warps(count), "--node", "end.output")
    yield job("a plain material", material({}, {}))
    yield job("a costly layer over it, hidden", layers(0))
    yield job("a costly layer over it, shown", layers(1))
    for length in (3, 6, 12, 24):
        yield job(f"a chain of {length} Warps", smeared_mortar(length), "--seamless")
    yield job("three 8K grey images", three_images(folder))


if __name__ == "__main__":
    main(__doc__, jobs)
