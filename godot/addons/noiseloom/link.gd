@tool
extends RefCounted
## The small file beside a graph that Godot imports as its material.
##
## An importer gets every file of an extension, so one for the graphs themselves would take all the
## project's other JSON too. A link holds a digest of its graph and the images, so Godot imports
## it again whenever those change. It also lists the graph's parameters, for the Import dock.

const Program := preload("program.gd")

const EXTENSION := "noiseloom"
const SECTION := "graph"
const PARAMETERS := "parameters/"

var _path: String
var _contents := ConfigFile.new()


func _init(path: String) -> void:
	_path = path
	if FileAccess.file_exists(path):
		_contents.load(path)


static func path_for(graph_path: String) -> String:
	return graph_path.get_basename() + "." + EXTENSION


func graph() -> String:
	return _path.get_basename() + ".json"


## The other files that the graph names.
func inputs() -> Array:
	return _contents.get_value(SECTION, "inputs", [])


## Each as [code]noiseloom check --json[/code] gives it.
func parameters() -> Array:
	return _contents.get_value(SECTION, "parameters", [])


func variants() -> Array:
	return _contents.get_value(SECTION, "variants", [])


## The graph's own value for each import option that it has one for.
func defaults() -> Dictionary:
	var values := {"seed": int(_contents.get_value(SECTION, "seed", 0))}
	for parameter: Dictionary in parameters():
		values[PARAMETERS + parameter["key"]] = _value_of(parameter)
	return values


func is_current() -> bool:
	return _contents.get_value(SECTION, "digest", "") == _digest()


## Asks noiseloom about the graph. It gives whether the link was written.
func rewrite() -> bool:
	var answer := Program.run("check", graph(), ["--defaults"])
	if answer.is_empty():
		return false
	var old_defaults := defaults()
	# A graph that cannot be read has no name. It keeps its options, and its import says what is wrong.
	if answer["name"] != null:
		for key in ["seed", "parameters", "variants"]:
			_contents.set_value(SECTION, key, answer[key])
		_contents.set_value(SECTION, "inputs", answer["inputs"].map(ProjectSettings.localize_path))
	_contents.set_value(SECTION, "digest", _digest())
	_follow_new_defaults(old_defaults)
	return _contents.save(_path) == OK


## Whether two values of an option are the same, but for the digits that a file drops.
static func are_alike(first: Variant, second: Variant) -> bool:
	if typeof(first) != typeof(second):
		return false
	match typeof(first):
		TYPE_FLOAT:
			return is_equal_approx(first, second)
		TYPE_COLOR, TYPE_VECTOR3:
			return first.is_equal_approx(second)
	return first == second


## Godot saves every option, so one that was left alone would hold on to the graph's old value.
func _follow_new_defaults(old_defaults: Dictionary) -> void:
	var settings := ConfigFile.new()
	if not FileAccess.file_exists(_path + ".import") or settings.load(_path + ".import") != OK:
		return
	var new_defaults := defaults()
	for option: String in old_defaults:
		var is_saved := settings.has_section_key("params", option)
		if is_saved and are_alike(settings.get_value("params", option), old_defaults[option]):
			settings.set_value("params", option, new_defaults.get(option))
	settings.save(_path + ".import")


func _digest() -> String:
	var digests := PackedStringArray()
	for path: String in [graph()] + inputs():
		digests.append(FileAccess.get_md5(path) if FileAccess.file_exists(path) else "")
	return " ".join(digests).md5_text()


static func _value_of(parameter: Dictionary) -> Variant:
	var numbers: Array = parameter["value"]
	match parameter["type"]:
		"color":
			return Color(numbers[0], numbers[1], numbers[2]).linear_to_srgb()
		"vector":
			return Vector3(numbers[0], numbers[1], numbers[2])
		"int":
			return int(numbers[0])
		"bool":
			return numbers[0] != 0
	return float(numbers[0])
