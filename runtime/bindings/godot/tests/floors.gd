extends "suite.gd"

const CLIMBER = '''body_radius: 0.4, senses: { "goal": Nearest(tag: "goal") }, steering: { "go": Travel(target: "goal") }, motion: Velocity(max_speed: 6),
	reads: { "height": 0 }, actions: { "tell": (with: { "sees": "line_of_sight(self, goal)", "way": "travel_distance(self, goal)", "above": "goal.height - self.height" }) }'''
const HIDER = '''body_radius: 0.4, steering: { "go": Travel(target: "spot") }, motion: Velocity(max_speed: 6), senses: { "foe": Nearest(tag: "foe"),
	"spot": Best(from: Disc(radius: 7, count: 60), where: "not line_of_sight(foe, it, 0) and reachable(it)", score: "-travel_distance(self, it)", every: 99) }'''


## A floor with a pillar, and a ramp up to a second floor that lies over part of the first.
func build():
	var region = NavigationRegion3D.new()
	add_child(region)
	var boxes = [
		[Vector3(0, -0.25, 0), Vector3(30, 0.5, 30), 0],
		[Vector3(-5, 2.9, 0), Vector3(10, 0.2, 10), 0],
		[Vector3(4, 1.4, 0), Vector3(8.6, 0.2, 3), -0.359],
		[Vector3(8, 1.5, 9), Vector3(3, 3, 3), 0],
		# Rails, as navigation would lead up the ramp's side, where a character cannot step.
		[Vector3(6.5, 1, 1.6), Vector3(4, 2, 0.2), 0],
		[Vector3(6.5, 1, -1.6), Vector3(4, 2, 0.2), 0],
	]
	for box in boxes:
		var body = StaticBody3D.new()
		var shape = BoxShape3D.new()
		shape.size = box[1]
		add_shape(body, shape)
		body.position = box[0]
		body.rotation.z = box[2]
		region.add_child(body)
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.geometry_parsed_geometry_type = NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	region.bake_navigation_mesh(false)
	add_child(TropismLevel3D.new())
	var map = region.get_navigation_map()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not NavigationServer3D.map_get_closest_point(map, Vector3.ONE):
		await ticks(1)


func walker(text, at):
	var body = CharacterBody3D.new()
	var shape = CapsuleShape3D.new()
	shape.radius = 0.4
	add_shape(body, shape).position.y = 1
	body.position = at
	var mind = TropismBot.new()
	mind.behaviour = behaviour(text)
	body.add_child(mind)
	add_child(body)
	return mind


func test_a_bot_climbs_to_a_goal_that_is_right_above_it_and_comes_down_again():
	await build()
	var goal = thing("goal", Vector3(-6, 3, 0))
	var mind = walker(CLIMBER, Vector3(-6, 0, 0))
	var fired = heard(mind.action_fired)
	await ticks(4)
	check(not fired[0][1].sees and fired[0][1].way > 20 and absf(fired[0][1].above - 3) < 0.1, fired[0])
	await ticks(420)
	check(mind.get_parent().position.distance_to(goal.position) < 0.3 and fired[-1][1].sees, mind.get_parent().position)
	goal.position.y = 0
	await ticks(480)
	check(mind.get_parent().position.distance_to(goal.position) < 0.3, mind.get_parent().position)


func test_a_bot_picks_cover_by_godots_own_rays():
	await build()
	var foe = thing("foe", Vector3(14, 0, 14))
	var body = walker(HIDER, Vector3(11, 0, 6)).get_parent()
	var ray = func(): return PhysicsRayQueryParameters3D.create(foe.position + Vector3.UP, body.position + Vector3.UP, 1, [body.get_rid()])
	check(body.get_world_3d().direct_space_state.intersect_ray(ray.call()).is_empty())
	await ticks(120)
	check(body.get_world_3d().direct_space_state.intersect_ray(ray.call()) and body.position.x > 5, body.position)
