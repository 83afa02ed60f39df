extends Node2D
## Times Dungeon's ghouls beside the same rules in GDScript. They take turns, from the same places and after the same prey.

const GHOUL := preload("res://dungeon/behaviours/ghoul.ron")
const Scripted := preload("scripted.gd")
const COUNT := 1000
const TICKS := 900
const RADIUS := 10.0

var lines: PackedStringArray = []

@onready var tiles: TileMapLayer = $Map/Tiles
@onready var prey: Node2D = $Prey


func _ready() -> void:
	# A baked mesh knows nothing of doors or links, so neither side gets any.
	for child: Node in $Map.get_children().slice(2):
		child.free()
	bake()
	for has_physics: bool in [false, true]:
		var ours := await time_run(true, has_physics)
		var theirs := await time_run(false, has_physics)
		report("  Tropism takes %.2f of the time" % (ours / theirs))
	if DisplayServer.get_name() == "headless":
		get_tree().quit()


func status() -> String:
	return "\n".join(lines)


func report(line: String) -> void:
	lines.append(line)
	print(line)


func bake() -> void:
	var region := NavigationRegion2D.new()
	var source := NavigationMeshSourceGeometryData2D.new()
	var mesh := NavigationPolygon.new()
	mesh.agent_radius = RADIUS
	mesh.add_outline([Vector2.ZERO, Vector2(3488, 0), Vector2(3488, 2720), Vector2(0, 2720)])
	NavigationServer2D.parse_source_geometry_data(mesh, source, $Map)
	NavigationServer2D.bake_from_source_geometry_data(mesh, source)
	region.navigation_polygon = mesh
	add_child(region)


func new_body(has_physics: bool) -> Node2D:
	var body := CharacterBody2D.new() if has_physics else Node2D.new()
	if has_physics:
		var shape := CollisionShape2D.new()
		shape.shape = CircleShape2D.new()
		body.add_child(shape)
		for setting: Array in [["motion_mode", 1], ["collision_layer", 0], ["collision_mask", 3], ["wall_min_slide_angle", 0]]:
			body.set(setting[0], setting[1])
	body.draw.connect(body.draw_circle.bind(Vector2.ZERO, RADIUS, Color.ORANGE))
	body.add_to_group(&"ghoul")
	return body


## Gives the mean milliseconds of a whole frame.
func time_run(is_ours: bool, has_physics: bool) -> float:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var floors := tiles.get_used_cells_by_id(0, Vector2i.ZERO)
	var somewhere := func() -> Vector2: return tiles.to_global(tiles.map_to_local(floors[random.randi() % floors.size()]))
	var pack: Node2D = Node2D.new() if is_ours else Scripted.new(prey)
	for index in COUNT:
		var body := new_body(has_physics)
		body.position = somewhere.call()
		body.add_child(TropismBot.new() if is_ours else NavigationAgent2D.new())
		body.get_child(-1).set("behaviour", GHOUL)
		pack.add_child(body)
	add_child(pack)

	var times: Array[int] = []
	var bites := 0
	for tick in TICKS:
		prey.position = Vector2(1728, 192) + Vector2.from_angle(tick / 20.0) * 50
		for body: Node2D in pack.get_children():
			if body.position.distance_to(prey.position) < 24:
				bites += 1
				body.position = somewhere.call()
		var began := Time.get_ticks_usec()
		await get_tree().process_frame
		times.append(Time.get_ticks_usec() - began)
	pack.free()
	var mean: float = times.reduce(func(sum: int, time: int) -> int: return sum + time) / (1000.0 * TICKS)
	times.sort()
	var who := ("Tropism" if is_ours else "GDScript") + (", CharacterBody2D" if has_physics else ", Node2D")
	report("%s: mean %.2f ms, median %.2f, worst %.1f; %d reached the prey" % [who, mean, times[TICKS >> 1] / 1e3, times[-1] / 1e3, bites])
	return mean
