@tool
extends EditorImportPlugin
## Bakes the graph beside a link, and saves its material with the textures inside.

const Link := preload("link.gd")
const Program := preload("program.gd")

const SIZES := "256:256,512:512,1024:1024,2048:2048,4096:4096"
## The variant that leaves the parameters as the graph has them.
const AS_SAVED := "As Saved"
const COMPRESSIONS := {
	"Lossless": PortableCompressedTexture2D.COMPRESSION_MODE_LOSSLESS,
	"Desktop (BPTC)": PortableCompressedTexture2D.COMPRESSION_MODE_BPTC,
	"Mobile (ETC2)": PortableCompressedTexture2D.COMPRESSION_MODE_ETC2,
}


func _get_importer_name() -> String:
	return "noiseloom.material"


func _get_visible_name() -> String:
	return "noiseloom Material"


func _get_recognized_extensions() -> PackedStringArray:
	return [Link.EXTENSION]


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "ORMMaterial3D"


func _get_preset_count() -> int:
	return 0


func _get_priority() -> float:
	return 1.0


func _get_import_order() -> int:
	return IMPORT_ORDER_DEFAULT


## One bake uses every core.
func _can_import_threaded() -> bool:
	return false


func _get_option_visibility(_path: String, _option: StringName, _options: Dictionary) -> bool:
	return true


func _get_import_options(path: String, _preset: int) -> Array[Dictionary]:
	var link := Link.new(path)
	var defaults := link.defaults()
	var options: Array[Dictionary] = [
		_option("size", 1024, PROPERTY_HINT_ENUM, SIZES),
		_option("compression", "Lossless", PROPERTY_HINT_ENUM, ",".join(COMPRESSIONS.keys())),
		_option("true_size_in_the_world", false),
		_option("seed", defaults["seed"], PROPERTY_HINT_RANGE, "0,100,1,or_greater"),
	]
	if not link.variants().is_empty():
		var names := ",".join([AS_SAVED] + link.variants())
		options.append(_option("variant", AS_SAVED, PROPERTY_HINT_ENUM_SUGGESTION, names))
	for parameter: Dictionary in link.parameters():
		var name: String = Link.PARAMETERS + parameter["key"]
		var ends: Array = parameter["range"]
		match parameter["type"]:
			"color":
				options.append(_option(name, defaults[name], PROPERTY_HINT_COLOR_NO_ALPHA))
			"float", "int":
				var step := 1.0 if parameter["type"] == "int" else 0.001
				var slider := "%s,%s,%s" % [ends[0], ends[1], step]
				options.append(_option(name, defaults[name], PROPERTY_HINT_RANGE, slider))
			_:
				options.append(_option(name, defaults[name]))
	return options


func _import(
	source: String, save_path: String, options: Dictionary, _variants: Array, _made: Array
) -> Error:
	var link := Link.new(source)
	var folder := "res://.godot/noiseloom".path_join(source.md5_text())
	var answer := Program.run("bake", link.graph(), _arguments(link, options, folder))
	for note: String in answer.get("notes", []):
		push_warning("%s: %s" % [link.graph(), note])
	for error: String in answer.get("errors", []):
		push_error("%s: %s" % [link.graph(), error])
	if answer.get("files", []).is_empty():
		return FAILED

	var material := _material(answer["files"], folder, COMPRESSIONS[options["compression"]])
	for file: Dictionary in answer["files"]:
		DirAccess.remove_absolute(file["path"])
	DirAccess.remove_absolute(folder)
	if not material:
		return FAILED
	material.resource_name = answer["name"]
	if options["true_size_in_the_world"]:
		_lay_out_in_metres(material)
	return ResourceSaver.save(material, "%s.%s" % [save_path, _get_save_extension()])


static func _option(
	name: String, value: Variant, hint := PROPERTY_HINT_NONE, hint_string := ""
) -> Dictionary:
	return {"name": name, "default_value": value, "property_hint": hint, "hint_string": hint_string}


static func _arguments(link: Link, options: Dictionary, folder: String) -> PackedStringArray:
	var arguments := PackedStringArray(["--defaults", "--preset=godot", "--name=map"])
	arguments.append("--out=" + ProjectSettings.globalize_path(folder))
	arguments.append("--size=%d" % options["size"])
	arguments.append("--seed=%d" % options["seed"])
	if options.get("variant", AS_SAVED) not in [AS_SAVED, ""]:
		arguments.append("--variant=" + options["variant"])
	var defaults := link.defaults()
	for parameter: Dictionary in link.parameters():
		var name: String = Link.PARAMETERS + parameter["key"]
		var value: Variant = options.get(name, defaults[name])
		if not Link.are_alike(value, defaults[name]):
			arguments.append("--set=%s=%s" % [parameter["key"], _as_typed(value)])
	return arguments


static func _as_typed(value: Variant) -> String:
	if value is Color:
		var linear: Color = value.srgb_to_linear()
		return "%f,%f,%f" % [linear.r, linear.g, linear.b]
	if value is Vector3:
		return "%f,%f,%f" % [value.x, value.y, value.z]
	return str(value)


## The one that the bake has written. Its images have not been imported, so each is first put
## into Godot's cache under its path, where the loader finds it.
static func _material(files: Array, folder: String, compression: int) -> BaseMaterial3D:
	var textures: Array[Texture2D] = []
	var material: BaseMaterial3D
	for file: Dictionary in files:
		var path := folder.path_join(file["path"].get_file())
		if file["map"] == null:
			material = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
		else:
			textures.append(_texture(file, compression))
			textures[-1].take_over_path(path)
	# Without a path, a texture is saved inside the material.
	for texture in textures:
		texture.resource_path = ""
	return material


static func _texture(file: Dictionary, compression: int) -> Texture2D:
	var is_normal: bool = file["map"] == "normal"
	var image := Image.new()
	image.load_png_from_buffer(FileAccess.get_file_as_bytes(file["path"]))
	image.convert(Image.FORMAT_RGBA8 if file["channels"].size() == 4 else Image.FORMAT_RGB8)
	image.generate_mipmaps(is_normal)
	var texture := PortableCompressedTexture2D.new()
	texture.keep_compressed_buffer = true
	texture.create_from_image(image, compression, is_normal)
	return texture


## Projects it from three sides, so that it has its own size on any mesh. That rules out parallax.
static func _lay_out_in_metres(material: BaseMaterial3D) -> void:
	var size: Vector2 = material.get_meta("size_in_metres", Vector2(2, 2))
	material.heightmap_enabled = false
	material.uv1_triplanar = true
	material.uv1_world_triplanar = true
	material.uv1_scale = Vector3.ONE / size.x
