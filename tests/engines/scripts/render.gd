extends "task.gd"
## Renders materials under sky.hdr: on noiseloom's own sphere, or flat and filling the picture.
##
## A shot has a "material", and may have "flat", "unlit", "parameters" and "properties".

const SIDE := 256
## The camera of noiseloom's 3D view, in radians.
const FIELD_OF_VIEW := 0.5
const ELEVATION := deg_to_rad(12)


func _answer(shots: Variant) -> Variant:
	var paths := []
	for shot: Dictionary in shots:
		var view := _stage(shot)
		root.add_child(view)
		for frame in 3:
			await RenderingServer.frame_post_draw
		paths.append(".shot_%d.png" % paths.size())
		view.get_texture().get_image().save_png("res://" + paths[-1])
		view.queue_free()
	return paths


func _stage(shot: Dictionary) -> SubViewport:
	var view := SubViewport.new()
	view.size = Vector2i(SIDE, SIDE)
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if shot.get("unlit"):
		view.debug_draw = Viewport.DEBUG_DRAW_UNSHADED

	var camera := Camera3D.new()
	camera.environment = _environment()
	var shape := MeshInstance3D.new()
	shape.material_override = _material(shot)
	if shot.get("flat"):
		shape.mesh = PlaneMesh.new()
		camera.set_orthogonal(2.0, 0.1, 10.0)
		camera.look_at_from_position(Vector3.UP, Vector3.ZERO, Vector3.FORWARD)
	else:
		shape.mesh = _sphere()
		camera.fov = rad_to_deg(FIELD_OF_VIEW)
		var eye := Vector3(0, sin(ELEVATION), cos(ELEVATION)) * 1.09 / sin(FIELD_OF_VIEW / 2)
		camera.look_at_from_position(eye, Vector3.ZERO)
	view.add_child(camera)
	view.add_child(shape)
	return view


func _material(shot: Dictionary) -> Material:
	var resource := load("res://" + shot["material"])
	var material: Material
	if resource is PackedScene:
		var scene: Node = resource.instantiate()
		material = scene.find_children("*", "MeshInstance3D")[0].get_active_material(0)
		scene.free()
	elif resource is Shader:
		material = ShaderMaterial.new()
		material.shader = resource
	else:
		material = resource.duplicate()
	for name: String in shot.get("parameters", {}):
		material.set_shader_parameter(name, str_to_var(shot["parameters"][name]))
	for name: String in shot.get("properties", {}):
		material.set(name, shot["properties"][name])
	return material


func _environment() -> Environment:
	var panorama := PanoramaSkyMaterial.new()
	panorama.panorama = load("res://sky.hdr")
	var environment := Environment.new()
	environment.sky = Sky.new()
	environment.sky.sky_material = panorama
	environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	environment.background_mode = Environment.BG_COLOR
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_SKY
	return environment


## Two tiles go round it, and they meet at the back.
func _sphere() -> Mesh:
	var arrays := SphereMesh.new().get_mesh_arrays()
	for corner: int in arrays[Mesh.ARRAY_VERTEX].size():
		var uv: Vector2 = arrays[Mesh.ARRAY_TEX_UV][corner]
		arrays[Mesh.ARRAY_VERTEX][corner] *= 2.0
		arrays[Mesh.ARRAY_TEX_UV][corner] = Vector2(2.0 * uv.x + 0.5, uv.y)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return mesh
