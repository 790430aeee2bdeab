"""Repeat zones, closures, bundles and menus."""

from collections.abc import Iterator

from case_maker import Case, CaseMaker, node
from noiseloom.graph_file import Json


def sockets(**types: str) -> list[Json]:
    return [{"id": key, "type": kind} for key, kind in types.items()]


def own(spec: Json, inputs: list[Json], outputs: list[Json]) -> Json:
    return spec | {
        "sockets": {side: listed for side, listed in {"inputs": inputs, "outputs": outputs}.items() if listed}
    }


def math(operation: str, **inputs: str | float) -> Json:
    values = {key: value for key, value in inputs.items() if not isinstance(value, str)}
    links = {key: value for key, value in inputs.items() if isinstance(value, str)}
    return node("math", {"operation": operation}, values, **links)


def repeat(name: str, count: int, start: str, step: str) -> Json:
    """A zone that carries one number, from NAME_in.sum to NAME.sum."""
    items = sockets(sum="float")
    return {
        f"{name}_in": own(node("repeat_input", None, {"iterations": count}, sum=start), items, items),
        name: own(node("repeat_output", zone=f"{name}_in.zone", sum=step), items, items),
    }


def switch(kind: str, inputs: Json, **links: str) -> Json:
    items = sockets(oak=kind, pine=kind, ash=kind)
    outputs = sockets(output=kind, oak="bool", pine="bool", ash="bool")
    return own(node("menu_switch", None, inputs, **links), items, outputs)


class FlowCases(CaseMaker):
    def graph(self, nodes: Json) -> Json:
        return {"version": 1, "nodes": self.field("f") | nodes}

    def repeats(self) -> Iterator[Case]:
        octave = {
            "scale": math("POWER", value=2, value_2="n_in.iteration"),
            "noise": node("noise_texture", None, {"detail": 0}, vector="f.vector", scale="scale.value"),
            "add": math("MULTIPLY_ADD", value="n_in.sum", value_2=0.6, value_3="noise.factor"),
        }
        for count in (0, 1, 4):
            yield f"repeat-{count}", self.graph(octave | repeat("n", count, "f_x.x", "add.value")), ["n.sum"]
        nested = {
            "add": math("MULTIPLY_ADD", value="n_in.iteration", value_2="inner_in.iteration", value_3="inner_in.sum"),
            "halve": math("MULTIPLY", value="inner.sum", value_2="f_x.y"),
        }
        nested |= repeat("inner", 3, "n_in.sum", "add.value") | repeat("n", 3, "f_x.x", "halve.value")
        yield "repeat-nested", self.graph(nested), ["n.sum"]

    def closures(self) -> Iterator[Case]:
        given, result = sockets(x="float"), sockets(y="float")
        nodes = {
            "start": own(node("closure_input"), [], given),
            "body": math("MULTIPLY_ADD", value="start.x", value_2="start.x", value_3="f_x.y"),
            "end": own(node("closure_output", zone="start.zone", y="body.value"), result, []),
            "once": own(node("evaluate_closure", closure="end.closure", x="f_x.x"), given, result),
            "twice": own(node("evaluate_closure", closure="end.closure", x="once.y"), given, result),
            "none": own(node("evaluate_closure", x="f_x.z"), given, sockets(x="float", y="float")),
        }
        yield "closure-run-twice", self.graph(nodes), ["once.y", "twice.y"]
        yield "closure-missing", self.graph(nodes), ["none.x", "none.y"]

        group = {
            "inputs": sockets(pattern="closure"),
            "outputs": result,
            "nodes": {
                "in": node("group_input"),
                "run": own(node("evaluate_closure", None, {"x": 0.7}, closure="in.pattern"), given, result),
                "out": node("group_output", y="run.y"),
            },
        }
        nodes["n"] = node("group", {"group": "g"}, pattern="end.closure")
        yield "closure-into-a-group", self.graph(nodes) | {"groups": {"g": group}}, ["n.y"]

    def bundles(self) -> Iterator[Case]:
        taken = sockets(size="float", place="vector", tint="color", absent="float")
        nodes = {
            "one": own(
                node("combine_bundle", size="f_x.x", place="f.vector"), sockets(size="float", place="vector"), []
            ),
            "two": own(
                node("combine_bundle", None, {"size": 3, "tint": [0.1, 0.5, 0.9]}),
                sockets(size="float", tint="color"),
                [],
            ),
            "both": own(
                node("join_bundle", bundle="one.bundle", bundle_2="two.bundle"),
                sockets(bundle="bundle", bundle_2="bundle"),
                [],
            ),
        }
        for source in ("one", "both"):
            nodes |= {"n": own(node("separate_bundle", bundle=f"{source}.bundle"), [], taken)}
            yield f"bundle-of-{source}", self.graph(nodes), [f"n.{socket['id']}" for socket in taken]

    def menus(self) -> Iterator[Case]:
        outputs = ["n.output", "n.oak", "n.pine"]
        for item in ("Oak", "Pine"):
            nodes = {"n": switch("float", {"menu": item, "oak": 0.3}, pine="f_x.x")}
            yield f"menu-{item}".lower(), self.graph(nodes), outputs
        nodes = {
            "choice": node("menu", {"value": "Ash"}),
            "n": switch("vector", {}, menu="choice.menu", ash="f.vector"),
        }
        yield "menu-from-a-node", self.graph(nodes), outputs

        inside = {"in": node("group_input"), "n": switch("float", {"oak": 1, "pine": 2, "ash": 3}, menu="in.wood")}
        group = {
            "inputs": [{"id": "wood", "type": "menu", "default": "Pine"}],
            "outputs": sockets(result="float"),
            "nodes": inside | {"out": node("group_output", result="n.output")},
        }
        nodes = {"n": node("group", {"group": "g"}), "m": node("group", {"group": "g"}, {"wood": "Ash"})}
        yield "menu-of-a-group", self.graph(nodes) | {"groups": {"g": group}}, ["n.result", "m.result"]

    def conversions(self) -> Iterator[Case]:
        for kind in ("float", "int", "bool", "color"):
            items = sockets(value=kind)
            nodes = {
                "n": own(node("implicit_conversion", value="f.vector"), items, items),
                "fixed": node("vector", {"vector": [2.5, 1, 4]}),
                "m": own(node("implicit_conversion", value="fixed.vector"), items, items),
            }
            yield f"implicit_conversion-to-{kind}", self.graph(nodes), ["n.value", "m.value"]

    def __iter__(self) -> Iterator[Case]:
        for family in (self.repeats, self.closures, self.bundles, self.menus, self.conversions):
            yield from family()
