extends "task.gd"
## Makes a collision shape of each tile of a terrain, and drops rays on them.
##
## A tile has a "path", its "place" among the others, and the "range" of its heights. For each, the
## answer has what the rays find along its four edges: left, right, top and bottom.


func _answer(tiles: Variant) -> Variant:
	var edges := []
	for tile: Dictionary in tiles:
		var heights := _heights(tile["path"])
		var shape := HeightMapShape3D.new()
		shape.update_map_data_from_image(heights, tile["range"][0], tile["range"][1])
		var collider := CollisionShape3D.new()
		collider.shape = shape
		var body := StaticBody3D.new()
		body.add_child(collider)
		root.add_child(body)
		await physics_frame
		await physics_frame
		edges.append(_edges(heights.get_width()))
		body.free()
	return edges


## Godot makes terrain of 32-bit floats.
func _heights(path: String) -> Image:
	var image: Image
	if path.ends_with(".raw"):
		var bytes := FileAccess.get_file_as_bytes(path)
		var side := int(sqrt(bytes.size() / 2.0))
		image = Image.create_from_data(side, side, false, Image.FORMAT_R16, bytes)
	elif path.ends_with(".dds"):
		image = load(path).get_image()
		image.clear_mipmaps()
	else:
		image = Image.load_from_file(ProjectSettings.globalize_path(path))
	image.convert(Image.FORMAT_RF)
	return image


## The shape is centred, with one unit between its vertices. A ray on its very edge might miss it.
func _edges(side: int) -> Array:
	var reach := (side - 1) / 2.0 - 0.0001
	var edges := [[], [], [], []]
	for step in side - 1:
		var along := step + 0.5 - (side - 1) / 2.0
		var places := [[-reach, along], [reach, along], [along, -reach], [along, reach]]
		for edge in 4:
			var above := Vector3(places[edge][0], 200, places[edge][1])
			var ray := PhysicsRayQueryParameters3D.create(above, above + Vector3.DOWN * 400)
			edges[edge].append(root.world_3d.direct_space_state.intersect_ray(ray)["position"].y)
	return edges
