@tool
extends RefCounted
## Finds the graphs among a project's JSON files, and notices when one or its images change.

const Link := preload("link.gd")
const Program := preload("program.gd")

## For each JSON file, when it was last looked into and whether it was a graph.
var _json_files := {}
## For each graph, the files that it names.
var _inputs := {}
## For each graph, how it and those stood when its link was last checked.
var _stamps := {}


func search() -> void:
	var found := {}
	for path in _json_files_in("res://"):
		var stamp := _stamp_of([path])
		var known: Dictionary = _json_files.get(path, {})
		found[path] = known if known.get("stamp") == stamp else _looked_into(path, stamp)
	_json_files = found


## Brings the link of each graph up to date, and gives those that were written.
func refresh_links() -> PackedStringArray:
	var written := PackedStringArray()
	for graph: String in _json_files:
		if not _json_files[graph]["is_graph"] or not FileAccess.file_exists(graph):
			continue
		if _stamps.get(graph) == _stamp_of_graph(graph):
			continue
		var link := Link.new(Link.path_for(graph))
		if not link.is_current() and link.rewrite():
			written.append(Link.path_for(graph))
		_inputs[graph] = link.inputs()
		_stamps[graph] = _stamp_of_graph(graph)
	return written


## A link that could not be made is tried again once another program has been named.
func _stamp_of_graph(graph: String) -> Array:
	return [Program.location(), _stamp_of([graph, Link.path_for(graph)] + _inputs.get(graph, []))]


static func _stamp_of(paths: Array) -> Array:
	var stamp := []
	for path: String in paths:
		var file := FileAccess.open(path, FileAccess.READ)
		stamp.append([FileAccess.get_modified_time(path), file.get_length()] if file else [])
	return stamp


static func _json_files_in(folder: String) -> PackedStringArray:
	var paths := PackedStringArray()
	var entries := DirAccess.open(folder)
	if not entries or entries.file_exists(".gdignore"):
		return paths
	for name in entries.get_files():
		if name.get_extension() == "json":
			paths.append(folder.path_join(name))
	for name in entries.get_directories():
		if not name.begins_with(".") and not entries.is_link(name):
			paths.append_array(_json_files_in(folder.path_join(name)))
	return paths


## Only a graph has a Material Output.
static func _looked_into(path: String, stamp: Array) -> Dictionary:
	var text := FileAccess.get_file_as_string(path)
	return {"stamp": stamp, "is_graph": '"material_output"' in text and '"nodes"' in text}
