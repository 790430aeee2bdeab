"""From a graph to Blender's nodes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from . import baked_parts, flow, graph_file, interface, layout, musgrave, node_types, placeholder, settings
from .graph_file import GraphError, Json, Warn, field, located, shaped
from .image_import import IMAGE_SETTINGS, ImageLoader
from .sockets import GroupIds, Keyed, Sockets, holds_value, keyed_by_id, keyed_by_label
from .values import assign, numbers

GRAPH_KEYS = {"version", "name", "nodes", "groups", "seamless", "seed", "bake", "parameters", "animation"}
GRAPH_KEYS |= {"$schema", "description", "shape", "projection", "size", "category", "sections", "presets"}
NODE_SHAPES: dict[str, type] = {
    "type": str,
    "label": str,
    "parent": str,
    "muted": bool,
    "collapsed": bool,
    "hide_unused": bool,
    "expanded": bool,
    "settings": dict,
    "sockets": dict,
    "inputs": dict,
    "links": dict,
}
GROUP_ENDS = ("GROUP_INPUT", "GROUP_OUTPUT")
DEEPEST_NESTING = 64


def import_material(path: Path, warn: Warn) -> Any:
    with located(path.name):
        graph = graph_file.read(path)
        return build_material(graph, field(graph, "name", str) or path.stem, path.parent, warn)[0]


def build_material(graph: Json, name: str, folder: Path, warn: Warn) -> tuple[Any, dict[str, Keyed]]:
    """Returns the material and its top-level nodes by id. Image paths start from the folder."""
    with _importing(graph, folder, warn) as importer:
        material = bpy.data.materials.new(name)
        importer.created.append(material)
        material.node_tree.nodes.clear()
        return material, _TreeBuilder(importer, material.node_tree, None, warn).build(graph)


def add_nodes(graph: Json, tree: Any, folder: Path, warn: Warn) -> list[Any]:
    """Adds the graph's nodes to a tree that exists, all or none."""
    with _importing(graph, folder, warn) as importer:
        builder = _TreeBuilder(importer, tree, None, warn)
        try:
            return [keyed.node for keyed in builder.build(graph).values()]
        except BaseException:
            for node in builder.added:
                tree.nodes.remove(node)
            raise


@contextmanager
def _importing(graph: Json, folder: Path, warn: Warn) -> Iterator["_Importer"]:
    for key in graph.keys() - GRAPH_KEYS:
        warn(f'"{key}" is not a known key, and is ignored')
    if graph.get("seamless"):
        warn("the graph is seamless, and Blender cannot tile it, so the pattern will differ here")
    if graph.get("seed"):
        warn("the graph has a seed, and Blender has none, so the pattern will differ here")
    if graph.get("projection", "solid") != "solid":
        warn(
            "the graph is projected onto a model, and Blender cannot do that with nodes, so it suits only a plane here"
        )
    importer = _Importer(graph, folder, warn)
    try:
        yield importer
        importer.bake_placeholders()
    except BaseException:
        bpy.data.batch_remove([*importer.created, *importer.images.loaded.values()])
        raise


class _Importer:
    """What the trees of one graph share."""

    def __init__(self, graph: Json, folder: Path, warn: Warn) -> None:
        self.graph = graph
        self.folder = folder
        # With the key of the group that each lies in, its id, and how to warn of it.
        self.placeholders: list[tuple[Any, str | None, str, Warn]] = []
        self.group_specs = field(graph, "groups", dict)
        self.images = ImageLoader(folder)
        self.warn = warn
        self.created: list[Any] = []
        self.groups: dict[str, tuple[Any, GroupIds]] = {}
        self.unfinished: list[str] = []

    def bake_placeholders(self) -> None:
        """Has each show what its node gives. One that only feeds other placeholders needs no image."""
        lacking = {node for node, *_ in self.placeholders}
        wanted = {
            (group, node_id, socket.name): node
            for node, group, node_id, _ in self.placeholders
            for socket in node.outputs
            if any(link.to_node not in lacking for link in socket.links)
        }
        outcome = "its result has come as an image"
        try:
            # The images have to agree with the nodes beside them, which do not tile.
            for output, image in baked_parts.bake(self.graph | {"seamless": False}, self.folder, list(wanted)).items():
                self.created.append(image)
                placeholder.show_image(wanted[output], output[2], image)
        except (GraphError, OSError) as error:
            outcome = f"a placeholder that gives 0 stands in for it. It could not be baked: {error}"
        for node, _, _, warn in self.placeholders:
            warn(f'Blender has no "{(placeholder.original(node) or {})["type"]}" node, so {outcome}')

    def new_group(self, name: str) -> Any:
        self.created.append(bpy.data.node_groups.new(name, "ShaderNodeTree"))
        return self.created[-1]

    def group(self, key: str) -> tuple[Any, GroupIds]:
        if key not in self.group_specs:
            raise GraphError(f'there is no group "{key}"')
        if key in self.unfinished:
            raise GraphError(f'the group "{key}" contains itself')
        if len(self.unfinished) >= DEEPEST_NESTING:
            raise GraphError(f"groups nest deeper than the limit of {DEEPEST_NESTING}")
        if key not in self.groups:
            self.unfinished.append(key)
            with located(f'group "{key}"'):
                spec = shaped(self.group_specs[key], dict, "it")
                tree = self.new_group(key)
                ids = interface.build(tree, spec)
                _TreeBuilder(self, tree, ids, lambda text: self.warn(f'group "{key}", {text}')).build(spec)
                interface.choose_menus(tree, spec, ids)
            self.groups[self.unfinished.pop()] = tree, ids
        return self.groups[key]


class _TreeBuilder:
    def __init__(self, importer: _Importer, tree: Any, ids: GroupIds | None, warn: Warn) -> None:
        self.importer = importer
        self.tree = tree
        self.ids = ids or interface.ids_of(tree)
        self.is_whole_group = ids is not None
        self.warn = warn
        self.specs: Json = {}
        self.added: list[Any] = []
        self.nodes: dict[str, Keyed] = {}

    def build(self, owner: Json) -> dict[str, Keyed]:
        for node_id, spec in field(owner, "nodes", dict).items():
            with located(f'node "{node_id}"'):
                self.specs[node_id] = self.checked(node_id, shaped(spec, dict, "it"))
        musgrave.convert_all(self.specs)
        layout.arrange(self.specs)
        # The start of a zone takes its sockets from the end.
        ordered = sorted(self.specs.items(), key=lambda item: item[1]["type"] in flow.ZONE_STARTS)
        for step in (self.create, self.rekey, self.connect, self.choose_menus, self.finish):
            for node_id, spec in ordered:
                with located(f'node "{node_id}"'):
                    step(node_id, spec)
        return self.nodes

    def warn_of(self, node_id: str) -> Warn:
        return lambda text: self.warn(f'node "{node_id}": {text}')

    def checked(self, node_id: str, spec: Json) -> Json:
        """A copy that has every key but the position, each of the right shape."""
        for key in spec.keys() - {*NODE_SHAPES, "position", "exposed"}:
            self.warn_of(node_id)(f'"{key}" is not a known key, and is ignored')
        copy = {key: shape(field(spec, key, shape)) for key, shape in NODE_SHAPES.items()}
        if not copy["type"]:
            raise GraphError('it has no "type"')
        if "position" in spec:
            copy["position"] = numbers(spec["position"], 2, '"position"')
        for key, source in copy["links"].items():
            shaped(source, str, f'the link to "{key}"')
        return copy

    def new_node(self, class_name: str) -> Any:
        try:
            self.added.append(self.tree.nodes.new(class_name))
        except RuntimeError:
            raise GraphError(f"Blender does not allow a {class_name} here") from None
        return self.added[-1]

    def create(self, node_id: str, spec: Json) -> None:
        if spec["type"] in node_types.classes():
            keyed = self.create_known(node_id, spec)
        else:
            keyed = self.create_placeholder(node_id, spec)
        self.nodes[node_id] = keyed
        keyed.node.name = node_id
        keyed.node.mute = spec.get("muted", False)
        keyed.node.hide = spec.get("collapsed", False)
        if "position" in spec:
            keyed.node.location = spec["position"][0], -spec["position"][1]

    def create_placeholder(self, node_id: str, spec: Json) -> Keyed:
        sources = [source.rpartition(".") for other in self.specs.values() for source in other["links"].values()]
        outputs = dict.fromkeys(key for owner, _, key in sources if owner == node_id)
        node = self.new_node("ShaderNodeGroup")
        placeholder.fill(node, self.importer.new_group(f".noiseloom {spec['type']}"), spec, outputs)
        if spec["type"] == "project":
            placeholder.pass_through(node)
            self.warn_of(node_id)('Blender has no "project" node, so its inputs go through it unchanged')
        else:
            group = self.importer.unfinished[-1] if self.is_whole_group else None
            self.importer.placeholders.append((node, group, node_id, self.warn_of(node_id)))
        return placeholder.keyed(node)

    def create_known(self, node_id: str, spec: Json) -> Keyed:
        node = self.new_node(node_types.classes()[spec["type"]])
        node.label = spec.get("label", "")
        remaining = dict(spec["settings"])
        ids = self.ids if node.type in GROUP_ENDS else None
        if node.type == "GROUP":
            node.node_tree, ids = self.importer.group(shaped(remaining.pop("group", ""), str, 'the setting "group"'))
        elif node.type in node_types.IMAGE_NODES:
            of_image = {key: remaining.pop(key) for key in IMAGE_SETTINGS if key in remaining}
            node.image = self.importer.images.image(of_image, self.warn_of(node_id))
        if remaining.get("is_active_output") is False:
            del remaining["is_active_output"]
        if spec["type"] != "menu":
            settings.apply(node, remaining)

        if spec["type"] in node_types.FLOW:
            ends = (
                key for key, other in self.specs.items() if other["links"].get(flow.ZONE) == f"{node_id}.{flow.ZONE}"
            )
            keyed = flow.build(node, spec, next((self.nodes[key].node for key in ends if key in self.nodes), None))
        else:
            keyed = keyed_by_id(node, ids) if ids else keyed_by_label(node)
        for key, value in spec["inputs"].items():
            socket = self.socket(node_id, keyed.node, keyed.inputs, "input", key)
            if socket and holds_value(socket) and not socket.hide_value and socket.type != "MENU":
                assign(socket, "default_value", value, f'the input "{key}"')
        return keyed

    def socket(self, node_id: str, node: Any, sockets: Sockets, side: str, key: str) -> Any:
        """None for a socket of the group that pasted nodes were copied from."""
        if key in sockets:
            return sockets[key]
        if node.type in GROUP_ENDS and not self.is_whole_group:
            self.warn_of(node_id)(f'there is no group socket "{key}" here, so it is left unlinked')
            return None
        in_use = ", ".join(key for key, socket in sockets.items() if not socket.is_unavailable)
        raise GraphError(f'{node.bl_rna.name} has no {side} "{key}"; choose from: {in_use or "none"}')

    def rekey(self, node_id: str, spec: Json) -> None:
        """Blender makes a zone's sockets anew when its other end is added."""
        if spec["type"] in node_types.FLOW:
            self.nodes[node_id] = flow.rekeyed(self.nodes[node_id].node, spec)

    def choose_menus(self, node_id: str, spec: Json) -> None:
        """A menu has no items until it is linked to its Menu Switch."""
        keyed = self.nodes[node_id]
        if spec["type"] == "menu":
            settings.apply(keyed.node, spec["settings"])
        for key, value in spec["inputs"].items():
            if key in keyed.inputs and keyed.inputs[key].type == "MENU":
                assign(keyed.inputs[key], "default_value", value, f'the input "{key}"')

    def connect(self, node_id: str, spec: Json) -> None:
        target = self.nodes[node_id]
        links = [link for link in spec["links"].items() if link[0] != flow.ZONE or spec["type"] not in node_types.FLOW]
        if spec["type"] == "join_bundle":
            # The link that is made last comes first.
            links.sort(key=lambda link: [*target.inputs, link[0]].index(link[0]), reverse=True)
        for key, address in links:
            source_id, _, output = address.rpartition(".")
            if source_id not in self.nodes:
                raise GraphError(f'the link to "{key}" comes from "{address}", but there is no such node')
            source = self.nodes[source_id]
            start = self.socket(node_id, source.node, source.outputs, "output", output)
            end = self.socket(node_id, target.node, target.inputs, "input", key)
            if start and end:
                self.tree.links.new(start, end)
                if target.node.type == "REROUTE" or source.node.type == "REROUTE":
                    self.rekey_reroutes()

    def rekey_reroutes(self) -> None:
        """A link can change the type of a whole chain of reroutes, and Blender then replaces their sockets."""
        for node_id, keyed in self.nodes.items():
            if keyed.node.type == "REROUTE":
                self.nodes[node_id] = keyed_by_label(keyed.node)

    def finish(self, node_id: str, spec: Json) -> None:
        node = self.nodes[node_id].node
        if spec.get("hide_unused"):
            for socket in (*node.inputs, *node.outputs):
                socket.hide = not socket.is_linked
        if parent_id := spec.get("parent"):
            parent = self.nodes[parent_id].node if parent_id in self.nodes else None
            if parent and parent.type == "FRAME":
                node.parent = parent
            if parent is None or node.parent != parent:
                raise GraphError(f'its parent "{parent_id}" must be a frame, and not one that lies inside it')
