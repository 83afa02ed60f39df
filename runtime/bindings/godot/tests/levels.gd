extends "suite.gd"

const LOOKER = 'reads: { "post": Vector }, motion: Still(), actions: { "look": (with: { "sees": "line_of_sight(self, self.post)" }) }'
const WALKER = 'params: { "speed": 240 }, reads: { "post": Vector }, steering: { "go": Travel(target: "self.post") }, motion: Velocity(max_speed: "speed")'

var random = RandomNumberGenerator.new()


func block(at, size):
	var shape = RectangleShape2D.new()
	shape.size = size
	return solid(at, shape)


func solid(at, shape):
	var body = StaticBody2D.new()
	body.position = at
	add_shape(body, shape)
	add_child(body)
	return body


## Its tiles are a whole square, an uneven triangle, and mud.
func tile_layer(shape = TileSet.TILE_SHAPE_SQUARE):
	var tiles = TileSet.new()
	tiles.tile_size = Vector2i(32, 32)
	tiles.tile_shape = shape
	tiles.add_physics_layer()
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "cost")
	tiles.set_custom_data_layer_type(0, TYPE_FLOAT)
	var atlas = TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(96, 32, false, Image.FORMAT_L8))
	atlas.texture_region_size = Vector2i(32, 32)
	tiles.add_source(atlas)
	var outlines = [[Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)], [Vector2(-16, -16), Vector2(16, -16), Vector2(-16, 4)]]
	for index in 3:
		atlas.create_tile(Vector2i(index, 0))
	for index in 2:
		atlas.get_tile_data(Vector2i(index, 0), 0).add_collision_polygon(0)
		atlas.get_tile_data(Vector2i(index, 0), 0).set_collision_polygon_points(0, 0, outlines[index])
	atlas.get_tile_data(Vector2i(2, 0), 0).set_custom_data("cost", 9.0)
	var layer = TileMapLayer.new()
	layer.tile_set = tiles
	add_child(layer)
	return layer


func somewhere():
	return Vector2(random.randf_range(-300, 300), random.randf_range(-300, 300))


## Holds what bots can see to Godot's own rays.
func compare_with_physics():
	add_child(TropismLevel2D.new())
	await ticks(2)
	var space = get_viewport().world_2d.direct_space_state
	var tally = {"clear": 0, "blocked": 0, "wrong": 0}
	for index in 500:
		var mind = bot(LOOKER, somewhere())
		var body = mind.get_parent()
		mind.moves_parent = false
		body.post = body.position + somewhere() / 4
		var inside = PhysicsPointQueryParameters2D.new()
		inside.position = body.position
		var is_clear = space.intersect_ray(PhysicsRayQueryParameters2D.create(body.position, body.post)).is_empty()
		var judge = func(_action, values): tally["wrong" if values.sees != is_clear else "clear" if is_clear else "blocked"] += 1
		if not space.intersect_point(inside):
			mind.action_fired.connect(judge)
	await ticks(1)
	check(tally.wrong == 0 and tally.clear > 60 and tally.blocked > 60, tally)


func scatter(layer):
	random.seed = 1
	for index in 260:
		var turns = [TileSetAtlasSource.TRANSFORM_FLIP_H, TileSetAtlasSource.TRANSFORM_FLIP_V, TileSetAtlasSource.TRANSFORM_TRANSPOSE]
		var flags = turns.reduce(func(all, flag): return all | flag * random.randi_range(0, 1), 0)
		layer.set_cell(Vector2i(somewhere() / 20), 0, Vector2i(random.randi_range(0, 2), 0), flags)


func test_flipped_and_scaled_tiles_block_as_in_physics():
	var layer = tile_layer()
	layer.transform = Transform2D(0, Vector2(1.5, 1.5), 0, Vector2(7, -11))
	scatter(layer)
	await compare_with_physics()


## Tiled exports this older node.
func test_a_tile_map_blocks_as_in_physics():
	var layer = tile_layer()
	scatter(layer)
	var map = TileMap.new()
	map.tile_set = layer.tile_set
	for cell in layer.get_used_cells():
		map.set_cell(0, cell, 0, layer.get_cell_atlas_coords(cell))
	layer.free()
	add_child(map)
	await compare_with_physics()


func test_turned_isometric_tiles_block_as_in_physics():
	var layer = tile_layer(TileSet.TILE_SHAPE_ISOMETRIC)
	layer.rotation = 0.3
	scatter(layer)
	await compare_with_physics()


func test_bodies_of_every_shape_block_as_in_physics():
	random.seed = 2
	for index in 90:
		var shape = [RectangleShape2D, CircleShape2D, CapsuleShape2D, SegmentShape2D, ConvexPolygonShape2D, ConcavePolygonShape2D][index % 6].new()
		if index % 6 == 4:
			shape.points = [Vector2(0, 0), Vector2(30, 5), Vector2(10, 25)]
		elif index % 6 == 5:
			shape.segments = [Vector2(0, 0), Vector2(30, 5), Vector2(30, 5), Vector2(10, 25)]
		var body = solid(somewhere(), shape)
		body.rotation = random.randf() * TAU
		body.scale = Vector2.ONE * 1.5
		body.get_child(0).position = Vector2(9, 4)
		body.get_child(0).disabled = index % 7 == 0
	await compare_with_physics()


func test_a_door_is_noticed_however_it_opens_and_however_many_bodies_there_are():
	for clutter in [0, 100]:
		var walls = range(clutter).map(func(it): return block(Vector2(it * 3, 900), Vector2(9, 9)))
		for side in [[Vector2(-50, 0), Vector2(10, 200)], [Vector2(20, -60), Vector2(150, 80)], [Vector2(20, 60), Vector2(150, 80)]]:
			walls.append(block(side[0], side[1]))
		for way in 4:
			var door = block(Vector2(90, 0), Vector2(10, 40))
			var level = TropismLevel2D.new()
			add_child(level)
			var mind = bot(WALKER)
			mind.get_parent().post = Vector2(150, 150)
			await ticks(40)
			check(mind.get_parent().position.x < 80, mind.get_parent().position)
			match way:
				0: door.get_child(0).disabled = true
				1: door.position.y = -500
				2: door.collision_layer = 0
				3: door.queue_free()
			await ticks(110)
			check(mind.get_parent().position.distance_to(Vector2(150, 150)) < 3, [clutter, way, mind.get_parent().position])
			[level, mind.get_parent(), door].filter(is_instance_valid).map(func(it): it.free())
		walls.map(func(it): it.free())


func test_mud_is_walked_round_and_new_tiles_count_after_a_rebuild():
	var layer = tile_layer()
	var level = TropismLevel2D.new()
	add_child(level)
	var mind = bot(WALKER, Vector2(-90, 16))
	mind.moves_parent = false
	mind.get_parent().post = Vector2(130, 16)
	await ticks(3)
	check(mind.get_route().size() == 1)
	layer.set_cell(Vector2i.ZERO, 0, Vector2i(2, 0))
	level.rebuild()
	await ticks(3)
	check(mind.get_route().size() > 1, mind.get_route())


func test_a_bot_keeps_to_a_navigation_region_and_takes_a_link():
	var region = NavigationRegion2D.new()
	region.navigation_polygon = NavigationPolygon.new()
	var corners = [[-20, -20], [200, -20], [200, 200], [160, 200], [160, 20], [-20, 20], [400, 0], [500, 0], [500, 200], [400, 200]]
	region.navigation_polygon.vertices = corners.map(func(it): return Vector2(it[0], it[1]))
	[[0, 1, 4, 5], [1, 2, 3, 4], [6, 7, 8, 9]].map(region.navigation_polygon.add_polygon)
	var link = NavigationLink2D.new()
	link.start_position = Vector2(180, 180)
	link.end_position = Vector2(420, 180)
	var level = TropismLevel2D.new()
	level.keep_to_navigation = true
	[region, link, level].map(add_child)
	var mind = bot(WALKER)
	var body = mind.get_parent()
	var reached = heard(mind.link_reached)
	mind.link_reached.connect(func(_link, exit): body.position = exit)
	body.post = Vector2(480, 30)
	for tick in 200:
		await ticks(1)
		check(body.position.y < 13 or body.position.x > 160, body.position)
	check(reached == [[link, link.end_position]] and body.position.distance_to(body.post) < 3, [reached, body.position])


func test_bodies_of_every_shape_get_round_a_corner():
	block(Vector2(200, -400), Vector2(20, 1000))
	block(Vector2(200, 800), Vector2(20, 1000))
	add_child(TropismLevel2D.new())
	var shapes = [RectangleShape2D.new(), RectangleShape2D.new(), CapsuleShape2D.new(), CircleShape2D.new()]
	shapes[0].size = Vector2(24, 24)
	shapes[1].size = Vector2(16, 32)
	shapes[2].height = 40
	var holders = []
	for shape in shapes:
		for offset in [Vector2.ZERO, Vector2(0, -24), Vector2(15, 24)]:
			for start in [Vector2(0, -100), Vector2(160, 500)]:
				var body = bot(WALKER, start).get_parent()
				body.post = Vector2(300, start.y)
				body.get_child(1).set("params/speed", 240 if offset.x else 90)
				body.get_child(0).shape = shape
				body.get_child(0).position = offset
				holders.append(body.get_child(0))
	await ticks(600)
	for holder in holders:
		check(holder.global_position.distance_to(holder.get_parent().post) < 20, [holder.shape, holder.position, holder.global_position])


func test_a_shape_that_grows_or_moves_in_its_body_is_noticed():
	var holder = block(Vector2(100, 60), Vector2(20, 20)).get_child(0)
	add_child(TropismLevel2D.new())
	var mind = bot(LOOKER)
	mind.get_parent().post = Vector2(200, 0)
	var looks = heard(mind.action_fired)
	await ticks(3)
	check(looks[-1][1].sees)
	holder.shape.size = Vector2(20, 200)
	await ticks(3)
	check(not looks[-1][1].sees)
	holder.position.y = 100
	await ticks(3)
	check(looks[-1][1].sees)
