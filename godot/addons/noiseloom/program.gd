@tool
extends RefCounted
## Runs noiseloom, and reads its answer.

## It is the editor's and not the project's, so that a project cannot choose what is run.
const SETTING := "noiseloom/program"


static func add_setting() -> void:
	var settings := EditorInterface.get_editor_settings()
	if not settings.has_setting(SETTING):
		settings.set_setting(SETTING, "")
	settings.set_initial_value(SETTING, "", false)
	settings.add_property_info(
		{"name": SETTING, "type": TYPE_STRING, "hint": PROPERTY_HINT_GLOBAL_FILE}
	)


static func location() -> String:
	if OS.get_environment("NOISELOOM") != "":
		return OS.get_environment("NOISELOOM")
	var chosen: String = EditorInterface.get_editor_settings().get_setting(SETTING)
	return chosen if chosen != "" else "noiseloom"


## What a command says of a graph as JSON. It is empty if the program did not answer.
static func run(command: String, graph: String, options := PackedStringArray()) -> Dictionary:
	var arguments := PackedStringArray([command, "--json"]) + options
	arguments.append("--allow=" + ProjectSettings.globalize_path("res://"))
	arguments.append(ProjectSettings.globalize_path(graph))
	var output := _output_of(arguments)
	var answer: Variant = JSON.parse_string(output) if output.begins_with("{") else null
	if answer is Dictionary:
		return answer
	push_error(
		(
			'noiseloom: "%s" did not answer. Name the program in Editor Settings > Noiseloom.'
			% location()
		)
	)
	return {}


## [method OS.execute] would hand the arguments to a shell, which would act on a $ in a name.
static func _output_of(arguments: PackedStringArray) -> String:
	var process := OS.execute_with_pipe(location(), arguments, false)
	if process.is_empty():
		return ""
	var output := PackedByteArray()
	var is_running := true
	while is_running:
		OS.delay_msec(5)
		is_running = OS.is_process_running(process["pid"])
		output.append_array(_waiting_in(process["stdio"]))
		# A full pipe would stop the program. All that it says there is in its answer too.
		_waiting_in(process["stderr"])
	return output.get_string_from_utf8()


static func _waiting_in(pipe: FileAccess) -> PackedByteArray:
	var bytes := PackedByteArray()
	var piece := pipe.get_buffer(4096)
	while not piece.is_empty():
		bytes.append_array(piece)
		piece = pipe.get_buffer(4096)
	return bytes
