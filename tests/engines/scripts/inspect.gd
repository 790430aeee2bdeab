extends "task.gd"
## Says what each of some resources is, with a material's albedo or a shader's uniforms.


func _answer(paths: Variant) -> Variant:
	await process_frame
	var answers := []
	for path: String in paths:
		var resource := load("res://" + path)
		var answer := {"class": resource.get_class()}
		if resource is BaseMaterial3D:
			var image: Image = resource.albedo_texture.get_image()
			image.decompress()
			answer["size"] = image.get_width()
			answer["color"] = image.get_pixel(0, 0).to_html(false)
			answer["scale"] = resource.uv1_scale.x
		if resource is Shader:
			var uniforms: Array = resource.get_shader_uniform_list()
			answer["uniforms"] = uniforms.map(
				func(uniform: Dictionary) -> String: return uniform["name"]
			)
		answers.append(answer)
	return answers
