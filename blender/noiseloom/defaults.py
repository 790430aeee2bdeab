"""What a new node holds, which is what a graph file leaves out."""

from functools import cache
from typing import NamedTuple

import bpy

from . import settings
from .graph_file import Json
from .interface import socket_value
from .sockets import holds_value


class Defaults(NamedTuple):
    settings: Json
    inputs_by_identifier: Json


@cache
def defaults(class_name: str) -> Defaults:
    scratch = bpy.data.node_groups.new("noiseloom defaults", "ShaderNodeTree")
    try:
        node = scratch.nodes.new(class_name)
        inputs = {socket.identifier: socket_value(socket) for socket in node.inputs if holds_value(socket)}
        return Defaults(settings.describe(node), inputs)
    finally:
        bpy.data.node_groups.remove(scratch)
