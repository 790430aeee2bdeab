"""From Blender's nodes to a graph."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import (
    flat_textures,
    flow,
    graph_file,
    interface,
    node_types,
    object_coordinates,
    placeholder,
    settings,
    texture_mapping,
)
from .defaults import Defaults, defaults
from .graph_file import FORMAT_VERSION, Json, Warn
from .helper_nodes import HelperNodes
from .image_export import ImageWriter
from .names import FileNames, snake, unique
from .node_types import LEGACY_MIX, kind_of
from .sockets import Keyed, Sockets, holds_value, keyed_by_id, keyed_by_label
from .values import plain, short

LEGACY_MIX_INPUTS = {"Fac": "Factor_Float", "Color1": "A_Color", "Color2": "B_Color"}
# Blender hides these inputs' values, but Cycles uses them.
HIDDEN_BUT_USED = {
    ("gamma", "color"),
    ("vector_rotate", "vector"),
    ("map_range", "vector"),
    ("vector_displacement", "vector"),
}


def export_material(material: Any, path: Path, warn: Warn, *, name: str = "", names: FileNames | None = None) -> None:
    """Writes the graph file, and beside it any images that exist only inside Blender."""
    images = ImageWriter(path.parent, path.stem, relative=True, names=names)
    graph = describe_nodes(material.node_tree, list(material.node_tree.nodes), images, warn)
    heading: Json = {"version": FORMAT_VERSION}
    # A name that the file's own implies is left out, so that a copy of the file bakes under another.
    if (name or material.name) != path.stem:
        heading["name"] = name or material.name
    graph_file.write(heading | graph, path)


def describe_nodes(tree: Any, nodes: Sequence[Any], images: ImageWriter, warn: Warn) -> Json:
    """A graph of these nodes, the links among them, and the groups that they use."""
    exporter = _Exporter(images, warn)
    graph = {"version": FORMAT_VERSION, "nodes": _TreeWriter(exporter, tree, nodes, warn).describe()}
    return graph | ({"groups": exporter.groups} if exporter.groups else {})


class _Exporter:
    """What the trees of one graph share."""

    def __init__(self, images: ImageWriter, warn: Warn) -> None:
        self.images = images
        self.warn = warn
        self.groups: Json = {}
        self.keys: dict[Any, str] = {}

    def group_key(self, tree: Any) -> str:
        if tree not in self.keys:
            key = self.keys[tree] = unique(tree.name, self.groups.__contains__)

            def warn(text: str) -> None:
                self.warn(f'group "{key}", {text}')

            self.groups[key] = interface.describe(tree, warn)
            self.groups[key]["nodes"] = _TreeWriter(self, tree, list(tree.nodes), warn).describe()
        return self.keys[tree]


class _TreeWriter:
    def __init__(self, exporter: _Exporter, tree: Any, nodes: Sequence[Any], warn: Warn) -> None:
        self.exporter = exporter
        self.tree = tree
        self.warn = warn
        self.ids = _node_ids(nodes)
        self.keyed = [_keyed(node) for node in nodes]
        addresses = {
            socket: f"{self.ids[keyed.node]}.{key}"
            for keyed in self.keyed
            for key, socket in keyed.outputs.items()
            if not socket.is_unavailable
        }
        self.links = [
            (link, addresses[link.from_socket])
            for link in tree.links
            if link.is_valid and not link.is_muted and link.from_socket in addresses
        ]
        self.sources = {link.to_socket: address for link, address in self.links}

    def describe(self) -> Json:
        animation = self.tree.animation_data
        if animation and (animation.action or animation.drivers):
            self.warn("keyframes and drivers are not exported, only the present values")
        specs = {self.ids[keyed.node]: self.describe_node(keyed) for keyed in self.keyed}
        for node, node_id in self.ids.items():
            if kind_of(node) in node_types.SUPPORTED:
                texture_mapping.expand(node, specs, node_id, self.warn_of(node))
        for node, node_id in self.ids.items():
            object_coordinates.expand(node, specs, node_id, self.warn_of(node))
        for keyed in self.keyed:
            self.pin_flat_textures(keyed, specs)
        return specs

    def pin_flat_textures(self, keyed: Keyed, specs: Json) -> None:
        node_id = self.ids[keyed.node]
        flat = flat_textures.flat_inputs(keyed.node)
        for key, socket in keyed.inputs.items():
            if socket in flat:
                point = {"type": "vector", "settings": {"vector": interface.socket_value(socket)}}
                specs[node_id].setdefault("links", {})[key] = HelperNodes(specs, node_id).add(key, point) + ".vector"
                self.warn_of(keyed.node)(
                    f"Blender shows the textures that read {socket.name.strip()} as flat, and so does the graph; "
                    "delete the Vector node before it to get their pattern"
                )

    def warn_of(self, node: Any) -> Warn:
        return lambda text: self.warn(f'node "{node.name}": {text}')

    def describe_node(self, keyed: Keyed) -> Json:
        node = keyed.node
        inputs = _listed_inputs(keyed.inputs) if node.type not in ("GROUP", "GROUP_OUTPUT") else keyed.inputs
        own = placeholder.original(node) or {
            "type": kind_of(node),
            "label": node.label,
            "settings": self.changed_settings(node),
            "inputs": self.changed_inputs(node, inputs),
        }
        x, y = node.location_absolute
        spec = {
            "type": own["type"],
            "label": own.get("label"),
            "position": [short(round(x, 1)), short(round(-y, 1))],
            "parent": self.ids.get(node.parent),
            "muted": node.mute,
            "collapsed": node.hide,
            "hide_unused": _hides_unused(keyed),
            "settings": dict(sorted(own.get("settings", {}).items())),
            "sockets": flow.describe_sockets(own["type"], keyed) if kind_of(node) in node_types.FLOW else None,
            "inputs": dict(sorted(own.get("inputs", {}).items())),
            "links": {key: self.sources[inputs[key]] for key in sorted(inputs) if inputs[key] in self.sources},
        }
        if kind_of(node) in node_types.FLOW:
            self.add_flow_links(node, spec)
        for loss in _losses(node):
            self.warn_of(node)(loss)
        return {key: part for key, part in spec.items() if part}

    def add_flow_links(self, node: Any, spec: Json) -> None:
        if kind_of(node) == "join_bundle":
            joined = [(link.multi_input_sort_id, address) for link, address in self.links if link.to_node == node]
            flow.spread_joined_links(spec, [address for _, address in sorted(joined, reverse=True)])
        for start, start_id in self.ids.items():
            if getattr(start, "paired_output", None) == node:
                spec["links"][flow.ZONE] = f"{start_id}.{flow.ZONE}"

    def changed_settings(self, node: Any) -> Json:
        if kind_of(node) == "group":
            return {"group": self.exporter.group_key(node.node_tree)} if node.node_tree else {}
        if node.bl_idname == LEGACY_MIX:
            held = {"data_type": "RGBA", "blend_type": node.blend_type, "clamp_result": node.use_clamp}
        elif kind_of(node) in node_types.classes() and kind_of(node) not in node_types.FLOW:
            held = settings.describe(node)
        else:
            return {}
        usual = _defaults(node).settings
        changed = {key: value for key, value in held.items() if key == "value" or value != usual[key]}
        changed.pop("is_active_output", None)
        if held.get("is_active_output") and sum(other.type == node.type for other in self.ids) > 1:
            changed["is_active_output"] = True
        if node.type in node_types.IMAGE_NODES and node.image:
            changed |= self.exporter.images.settings(node.image, self.warn_of(node))
        return changed

    def changed_inputs(self, node: Any, inputs: Sockets) -> Json:
        usual = _defaults(node).inputs_by_identifier
        changed = {}
        for key, socket in inputs.items():
            if not holds_value(socket) or (value := interface.socket_value(socket)) == usual.get(socket.identifier):
                continue
            if not socket.hide_value:
                changed[key] = value
            elif (kind_of(node), key) in HIDDEN_BUT_USED and socket not in self.sources and not socket.is_unavailable:
                self.warn_of(node)(f"the hidden value of {socket.name}, {value}, is not exported; link it instead")
        return changed


def _node_ids(nodes: Sequence[Any]) -> dict[Any, str]:
    """A name that Blender made up, such as "Noise Texture.001", becomes noise_texture_2. Others stay."""
    ids = {}
    taken = {node.name for node in nodes}
    given: set[str] = set()
    for node in nodes:
        stem = snake(re.sub(r"\.\d{3,}$", "", node.name))
        is_made_up = stem == kind_of(node) and stem != node.name
        # In files from before Blender 2.7, several nodes can have one name.
        is_repeated = node.name in given
        ids[node] = (
            unique(stem if is_made_up else node.name, taken.__contains__) if is_made_up or is_repeated else node.name
        )
        given.add(ids[node])
        taken.add(ids[node])
    return ids


def _keyed(node: Any) -> Keyed:
    if placeholder.original(node):
        return placeholder.keyed(node)
    if node.bl_idname == LEGACY_MIX:
        return Keyed(node, dict(zip(("factor", "a", "b"), node.inputs, strict=True)), {"result": node.outputs[0]})
    if kind_of(node) in node_types.FLOW:
        return flow.keyed(node)
    if node.type in ("GROUP_INPUT", "GROUP_OUTPUT"):
        return keyed_by_id(node, interface.ids_of(node.id_data))
    if kind_of(node) == "group" and node.node_tree:
        return keyed_by_id(node, interface.ids_of(node.node_tree))
    return keyed_by_label(node)


def _listed_inputs(inputs: Sockets) -> Sockets:
    """Leaves out a shader's internal Weight, and unused twins of another type, such as a float Mix's colours."""

    def is_unlisted(socket: Any) -> bool:
        has_twin = any(other.name == socket.name and other.type != socket.type for other in inputs.values())
        return has_twin or socket.name == "Weight"

    return {key: socket for key, socket in inputs.items() if not (socket.is_unavailable and is_unlisted(socket))}


def _defaults(node: Any) -> Defaults:
    kind = kind_of(node)
    if node.bl_idname == LEGACY_MIX:
        mix = defaults("ShaderNodeMix")
        return Defaults(mix.settings, {old: mix.inputs_by_identifier[new] for old, new in LEGACY_MIX_INPUTS.items()})
    if kind == "group":
        return Defaults({}, interface.defaults_of(node.node_tree, "inputs") if node.node_tree else {})
    if kind == "group_output":
        return Defaults({"is_active_output": False}, interface.defaults_of(node.id_data, "outputs"))
    has_fixed_sockets = kind in node_types.classes() and kind not in node_types.FLOW
    return defaults(node.bl_idname) if has_fixed_sockets else Defaults({}, {})


def _hides_unused(keyed: Keyed) -> bool:
    """Blender hides sockets one by one, and noiseloom all or none, so the majority decides."""
    sockets = [*keyed.inputs.values(), *keyed.outputs.values()]
    hidden = [socket.hide for socket in sockets if not socket.is_linked and not socket.is_unavailable]
    return 2 * hidden.count(True) > len(hidden)


def _losses(node: Any) -> list[str]:
    """What noiseloom cannot do as this node does."""
    if kind_of(node) not in node_types.SUPPORTED:
        return [f"noiseloom has no {node.bl_rna.name} node; it is kept in the graph, to be replaced there"]
    if kind_of(node) == "group" and not node.node_tree:
        return ["its group is missing"]
    if node.type == "CURVE_RGB":
        levels = plain(node.mapping.black_level), plain(node.mapping.white_level)
        if levels != ([0, 0, 0], [1, 1, 1]):
            return ["its black and white levels are not exported"]
    return []
