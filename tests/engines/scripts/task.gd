extends SceneTree
## Reads a test's request, and writes the answer that [method _answer] gives.


func _initialize() -> void:
	var request: Variant = JSON.parse_string(FileAccess.get_file_as_string("res://request.txt"))
	await process_frame
	var answer: Variant = await _answer(request)
	var file := FileAccess.open("res://answer.txt", FileAccess.WRITE)
	file.store_string(JSON.stringify(answer, "", true, true))
	file.close()
	quit()


func _answer(_request: Variant) -> Variant:
	await process_frame
	return null
