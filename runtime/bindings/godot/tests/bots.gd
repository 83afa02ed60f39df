extends "suite.gd"

const HUNTER = '''params: { "speed": 60, "shy": false }, presets: { "hard": { "speed": 240 } },
	senses: { "prey": Nearest(tag: "prey") }, motion: Velocity(max_speed: "speed"),
	states: { "hunt": (when: "exists(prey) and not shy", weight: 2, states: { "run": (steering: { "go": Seek(target: "prey") }) }), "rest": () }'''


func test_a_body_moves_toward_a_group_and_says_which_states_it_enters():
	var mind = bot(HUNTER)
	var changes = heard(mind.state_changed)
	var entries = heard(mind.state_entered)
	var exits = heard(mind.state_exited)
	var prey = thing("prey", Vector2(0, 500))
	await ticks(60)
	check(mind.get_parent().position.distance_to(Vector2(0, 60)) < 0.1, mind.get_parent().position)
	check(mind.get_target("prey") == prey and mind.is_in_state("hunt") and mind.get_velocity() == Vector2(0, 60))
	prey.remove_from_group("prey")
	await ticks(2)
	check(changes == [[&"", &"hunt.run"], [&"hunt.run", &"rest"]], changes)
	check(entries == [[&"hunt"], [&"hunt.run"], [&"rest"]] and exits == [[&"hunt.run"], [&"hunt"]], exits)


func test_any_kind_of_node_moves_and_turns():
	thing("prey", Vector2(0, 500))
	thing("prey", Vector3(0, 0, 500))
	var bodies = [Node2D.new(), RigidBody2D.new(), Node3D.new(), CharacterBody3D.new(), Node2D.new()]
	bodies[1].gravity_scale = 0
	for body in bodies:
		var mind = TropismBot.new()
		mind.behaviour = behaviour(HUNTER)
		mind.turns_parent = true
		mind.moves_parent = body != bodies[4]
		body.add_child(mind)
		add_child(body)
	await ticks(30)
	for body in bodies.slice(0, 4):
		var gone = body.position.y if body is Node2D else body.position.z
		var faces = body.transform.x.y if body is Node2D else -body.basis.z.z
		check(absf(gone - 30) < 1.5 and faces > 0.99, [body, gone, faces])
	check(bodies[3].position.y < -1 and bodies[4].position == Vector2.ZERO)


func test_params_are_properties_and_only_overrides_are_saved():
	thing("prey", Vector2(500, 0))
	var mind = bot(HUNTER)
	Tropism.set_preset("hard")
	await ticks(1)
	check(mind.get_velocity().x == 240)
	mind.set("params/speed", 90)
	await ticks(1)
	check(mind.get_velocity().x == 90 and mind.get("params/shy") == false)
	var scene = PackedScene.new()
	scene.pack(mind)
	var state = scene.get_state()
	var saved = range(state.get_node_property_count(0)).map(func(it): return state.get_node_property_name(0, it))
	check(&"params/speed" in saved and &"params/shy" not in saved, saved)
	mind.set("params/speed", null)
	Tropism.set_preset("")
	await ticks(1)
	check(mind.get_velocity().x == 60)
	mind.set("params/sped", 1)
	await ticks(2)
	expect_output("did you mean `speed`")


func test_properties_globals_events_and_lists_come_back_in_an_action():
	var mind = bot('''reads: { "hp": 1, "boss": Entity, "post": Vector, "route": Path }, globals: { "wind": (0, 0) }, layers: { "danger": Supplied },
		senses: { "noise": Nearest(from: Heard("noise")), "seen": All(from: Supplied(list: "seen")) }, motion: Still(),
		actions: { "echo": (with: { "hp": "self.hp", "boss": "self.boss", "post": "self.post", "route": "self.route", "wind": "wind", "danger": "danger(self)",
			"team": "self.team", "radius": "self.radius", "loudness": "noise.value", "source": "noise.source", "seen": "count(seen)" }) }''')
	var fired = heard(mind.action_fired)
	var boss = thing("none", Vector2(7, 9))
	var path = Path2D.new()
	path.curve = Curve2D.new()
	[Vector2(1, 2), Vector2(3, 4)].map(path.curve.add_point)
	path.position.x = 10
	add_child(path)
	var body = mind.get_parent()
	body.hp = 40
	body.team = 3
	body.boss = boss
	body.post = boss
	body.route = path
	Tropism.set_global("wind", Vector2(1, 2))
	Tropism.set_layer("danger", Vector2(-10, -10), 20, 1, [0.5])
	Tropism.emit_event("noise", boss, 100, 0.25)
	mind.supply("seen", [boss, path])
	await ticks(1)
	var expected = {
		"hp": 40.0, "boss": boss, "post": Vector2(7, 9), "route": PackedVector2Array([Vector2(11, 2), Vector2(13, 4)]),
		"wind": Vector2(1, 2), "danger": 0.5, "team": 3.0, "radius": 8.0, "loudness": 0.25, "source": boss, "seen": 2.0
	}
	check(fired == [[&"echo", expected]], fired)
	boss.free()
	body.hp = NAN
	await ticks(3)
	check(fired[-1][1].boss == null and output.lines.size() == 1, fired[-1])
	expect_output("`hp` of /root/")


func test_an_order_is_given_at_once_and_its_outcome_is_reported_from_a_signal():
	var mind = bot('''orders: { "fetch": { "what": Entity } }, actions: { "lift": (takes_time: true, with: { "what": "order.what" }) },
		states: { "fetch": (obeys: "fetch", does: "lift", weight: 2), "idle": () }''')
	var crate = thing("crate", Vector2.ONE)
	var number = mind.order("fetch", {"what": crate})
	var ended = heard(mind.order_ended)
	var cancelled = heard(mind.action_cancelled)
	mind.action_fired.connect(func(action, values): mind.finish(action, values.what == crate), CONNECT_ONE_SHOT)
	await ticks(3)
	check(number > 0 and ended == [[number, true]], ended)
	mind.order("fetch", {})
	await ticks(2)
	mind.clear_orders()
	await ticks(2)
	check(cancelled == [[&"lift"]] and mind.order("fecth", {}) == 0, cancelled)
	expect_output("did you mean `fetch`")


func test_a_game_rolls_back_and_a_save_is_restored_to_new_nodes():
	const DRIFTER = 'memory: { "count": (start: 0, set: "count + 1") }, steering: { "drift": Wander() }, actions: { "tell": (with: { "count": "count" }) }'
	var mind = bot(DRIFTER)
	var body = mind.get_parent()
	body.name = "Drifter"
	await ticks(20)
	var kept = [Tropism.keep(), body.position, var_to_bytes(Tropism.save())]
	await ticks(30)
	var later = body.position
	body.position = kept[1]
	Tropism.roll_back(kept[0])
	await ticks(30)
	check(body.position == later, [body.position, later])
	body.free()
	await ticks(1)
	mind = bot(DRIFTER, kept[1])
	mind.get_parent().name = "Drifter"
	var fired = heard(mind.action_fired)
	check(Tropism.restore(bytes_to_var(kept[2])))
	await ticks(30)
	check(mind.get_parent().position == later and fired[0][1].count == 21, [mind.get_parent().position, later, fired[0]])
	check(not Tropism.restore({"world": "text"}))
	expect_output("not as JSON")


func test_only_a_debug_build_explains_and_draws():
	thing("prey", Vector2(500, 0))
	var mind = bot(HUNTER)
	mind.show_reasons = true
	await ticks(2)
	check(mind.get_child_count(true) == int(OS.is_debug_build()))
	check(mind.explain().decision.states[0].name == "hunt" if OS.is_debug_build() else mind.explain() == {})
	mind.show_reasons = false
	await ticks(2)
	check(mind.get_child_count(true) == 0)


func test_a_debug_build_says_what_bots_look_for_in_vain():
	thing("Prey", Vector2.ONE)
	bot(HUNTER + ', reads: { "ammo": 3 }, actions: { "fire": (when: "self.ammo > 5") }')
	await ticks(125)
	var said = "\n".join(output.take())
	check(("is called `Prey`" in said and "`ammo`" in said) == OS.is_debug_build(), said)


func test_a_save_brings_back_globals_and_leaves_params_to_the_node():
	var mind = bot('params: { "speed": 1 }, globals: { "alarm": 0 }, motion: Still(), actions: { "tell": (with: { "both": "alarm * 10 + speed" }) }')
	var fired = heard(mind.action_fired)
	Tropism.set_global("alarm", 7)
	mind.set("params/speed", 9)
	await ticks(2)
	var save = Tropism.save()
	Tropism.set_global("alarm", 1)
	mind.set("params/speed", null)
	await ticks(2)
	check(Tropism.restore(bytes_to_var(var_to_bytes(save))))
	await ticks(2)
	check(fired[-1][1].both == 71, fired[-1])
	check(not Tropism.restore(JSON.parse_string(JSON.stringify(save))))
	expect_output("not as JSON")
	mind.get_parent().name = "Renamed"
	Tropism.restore(save)
	expect_output("where there is no node now")


func test_a_bot_under_a_collision_shape_is_told_so():
	bot(HUNTER).get_parent().get_child(0).add_child(TropismBot.new())
	expect_output("under the body itself")


func test_a_file_extends_another_by_its_resource_path():
	var parent = behaviour('params: { "speed": 33 }')
	check(bot('extends: "%s"' % parent.resource_path).get("params/speed") == 33)
