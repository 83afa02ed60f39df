extends "suite.gd"

const MOVER = 'Behaviour(memory: { "count": (start: 0, set: "count + 1") }, extends: "base.ron", steering: { "go": Seek(target: (9000000, 0)) }, actions: { "tell": (with: { "count": "count" }) })'


## It takes as long as it takes: the files are looked at by the clock.
func until_reloaded(resource):
	var changes = heard(resource.changed)
	var deadline = Time.get_ticks_msec() + 10000
	while not changes and Time.get_ticks_msec() < deadline:
		await ticks(1)
	await ticks(2)


func test_a_behaviour_is_a_resource_that_depends_on_its_parent():
	var child = load("res://behaviours/more/child.ron")
	var mind = bot(child)
	await ticks(1)
	check(mind.get_velocity().x == 30 and child.describe().params[0].range == Vector2(0, 100), child.describe())
	check(Array(ResourceLoader.get_dependencies(child.resource_path)) == ["res://behaviours/parent.ron"])


func test_a_bundle_is_one_too_and_loads_on_a_thread():
	ResourceLoader.load_threaded_request("res://bots.tropism")
	var mind = bot(ResourceLoader.load_threaded_get("res://bots.tropism"))
	mind.behaviour_name = "ecoh"
	await ticks(2)
	expect_output("no behaviour called `ecoh`")
	mind.behaviour_name = "echo"
	await ticks(1)
	check(mind.get_state() == "rest" and "cart" in mind.behaviour.get_names())


func test_a_mistake_is_shown_with_its_file_and_line():
	write("user://faulty.ron", 'Behaviour(\n\n  steering: { "go": Sek(target: (1, 1)) })')
	write("user://damaged.tropism", "TROPBNDL")
	var mind = bot(load("user://faulty.ron"))
	expect_output("user://faulty.ron:3 `Sek` is not")
	bot(load("user://damaged.tropism"))
	expect_output("the bundle cannot be read")
	await ticks(2)
	check(mind.get_parent().position == Vector2.ZERO and "`Seek`" in mind.behaviour.get_problems()[0])


func test_saving_a_parent_changes_a_debug_build_and_a_mistake_does_not():
	if not OS.is_debug_build():
		return
	write("user://base.ron", "Behaviour(motion: Velocity(max_speed: oops")
	write("user://mover.ron", MOVER)
	var mind = bot(load("user://mover.ron"))
	expect_output("user://base.ron:1")
	var fired = heard(mind.action_fired)
	for speed in ["10", "20", "(", "30"]:
		write("user://base.ron", "Behaviour(motion: Velocity(max_speed: %s))" % speed)
		await until_reloaded(mind.behaviour)
		if speed == "(":
			expect_output("user://base.ron:1")
		check(mind.get_velocity().x == (20 if speed == "(" else int(speed)), [speed, mind.get_velocity()])
	check(fired and fired[-1][1].count == fired.size())
