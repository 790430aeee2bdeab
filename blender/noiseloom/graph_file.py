"""The text of a graph file, in and out."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .files import write_atomically

Json = dict[str, Any]
Warn = Callable[[str], None]

FORMAT_VERSION = 1
LARGEST_FILE_MB = 64
SHAPES = {dict: "an object", list: "a list", str: "text in quotes", bool: "true or false"}


class GraphError(Exception):
    """A fault that stops a graph from being used. The message is for the artist."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Says where any fault that is raised inside lies."""
    try:
        yield
    except GraphError as error:
        raise GraphError(f"{place}: {error}") from None


def excerpt(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 48 else text[:48] + "…"


def shaped[T](value: Any, shape: type[T], what: str) -> T:
    if not isinstance(value, shape):
        raise GraphError(f"{what} is {excerpt(value)}, but must be {SHAPES[shape]}")
    return value


def field[T](owner: Json, key: str, shape: type[T]) -> T:
    """An optional key's value, which is empty if it is left out."""
    return shaped(owner.get(key, shape()), shape, f'"{key}"')


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    entries: Json = {}
    for key, value in pairs:
        if key in entries:
            raise GraphError(f"{excerpt(key)} is used twice; rename or remove one")
        entries[key] = value
    return entries


def parse(text: str) -> Json:
    try:
        graph = shaped(json.loads(text, object_pairs_hook=_without_repeats), dict, "the file")
    except json.JSONDecodeError as error:
        raise GraphError(f"line {error.lineno}, column {error.colno}: broken JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise GraphError("broken JSON: it nests too deeply, or a number is too long") from None
    version = graph.get("version", FORMAT_VERSION)
    if version != FORMAT_VERSION:
        raise GraphError(f"it has format version {excerpt(version)}, and this add-on reads {FORMAT_VERSION}")
    if "nodes" not in graph:
        raise GraphError('it has no "nodes", so it is not a noiseloom graph')
    return graph


def parse_within(text: str) -> Json:
    """Reads a graph with words around it, as in a forum post."""
    start, end = text.find("{"), text.rfind("}")
    if not 0 <= start < end:
        raise GraphError("it holds no noiseloom nodes")
    return parse(text[start : end + 1])


def read(path: Path) -> Json:
    with path.open("rb") as file:
        content = file.read((LARGEST_FILE_MB << 20) + 1)
    if len(content) > LARGEST_FILE_MB << 20:
        raise GraphError(f"it is larger than the limit of {LARGEST_FILE_MB} MB for a graph file")
    try:
        return parse(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise GraphError("it is not text in UTF-8; a graph is a JSON file, saved as UTF-8") from None


def _laid_out(value: Any, indent: str) -> str:
    inner = indent + "  "
    if isinstance(value, dict) and value:
        brackets = "{}"
        lines = [f"{_one_line(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
    elif isinstance(value, list) and any(isinstance(item, (dict, list)) for item in value):
        brackets = "[]"
        lines = [_one_line(item) if isinstance(item, dict) else _laid_out(item, inner) for item in value]
    else:
        return _one_line(value)
    return f"{brackets[0]}\n{inner}" + f",\n{inner}".join(lines) + f"\n{indent}{brackets[1]}"


def _one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def text(graph: Json) -> str:
    """Laid out as noiseloom does: one key a line, with lists of numbers and the objects in a list each on one."""
    return _laid_out(graph, "") + "\n"


def write(graph: Json, path: Path) -> None:
    write_atomically(path, text(graph).encode(errors="replace"))
