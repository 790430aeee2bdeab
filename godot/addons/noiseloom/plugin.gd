@tool
extends EditorPlugin
## Gives each graph in the project a link, which imports as its material.

const Graphs := preload("graphs.gd")
const Importer := preload("importer.gd")
const Program := preload("program.gd")

## In seconds. Godot itself looks for changes only when its window gets the focus.
const WATCH_INTERVAL := 1.0

var _files := EditorInterface.get_resource_filesystem()
var _graphs := Graphs.new()
var _importer := Importer.new()
var _timer := Timer.new()
var _is_importing := false


func _enter_tree() -> void:
	Program.add_setting()
	add_import_plugin(_importer)
	_files.filesystem_changed.connect(_search, CONNECT_DEFERRED)
	_files.resources_reimporting.connect(_note_importing.bind(true))
	_files.resources_reimported.connect(_note_importing.bind(false))
	_timer.timeout.connect(_refresh)
	add_child(_timer)
	_timer.start(WATCH_INTERVAL)
	_graphs.search()


func _exit_tree() -> void:
	remove_import_plugin(_importer)


func _note_importing(_paths: PackedStringArray, is_importing: bool) -> void:
	_is_importing = is_importing


## With a window, a deferred call may not import. Without one, Godot quits before the timer fires.
func _search() -> void:
	_graphs.search()
	if DisplayServer.get_name() == "headless":
		_refresh()


## An import keeps the editor running, so this can be called in the middle of one.
func _refresh() -> void:
	if _is_importing or _files.is_scanning():
		return
	var links := _graphs.refresh_links()
	for link in links:
		_files.update_file(link)
	if not links.is_empty():
		_files.reimport_files(links)
