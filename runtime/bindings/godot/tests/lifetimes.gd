extends "suite.gd"

const COUNTER = '''memory: { "count": (start: 0, set: "count + 1") }, senses: { "others": All(tag: "counter") }, steering: { "go": Seek(target: (9000, 0)) },
	actions: { "tell": (with: { "count": "count", "others": "count(others)", "time": "time" }) }'''


## Gives its TropismBot, and a dictionary of what it last told.
func counter(parent = self):
	var mind = bot(COUNTER, Vector2.ZERO, parent)
	mind.get_parent().add_to_group("counter")
	var told = {}
	mind.action_fired.connect(func(_action, values): told.merge(values, true))
	return [mind, told]


func test_a_freed_bot_is_gone_even_if_a_signal_frees_it():
	var all = [counter(), counter(), counter(), counter()]
	await ticks(2)
	all[1][0].get_parent().queue_free()
	all[0][0].action_fired.connect(func(_action, _values): all[2][0].get_parent().free(), CONNECT_ONE_SHOT)
	all[3][0].free()
	await ticks(2)
	check(all[0][1].others == 1 and all[3][1].count == 2, all[0][1])


func test_a_pooled_bot_is_not_sensed_and_comes_back_afresh():
	var watcher = counter()
	var pooled = counter()
	var body = pooled[0].get_parent()
	var ways = [
		[func(): remove_child(body), func(): add_child(body)],
		[func(): body.process_mode = PROCESS_MODE_DISABLED, func(): body.process_mode = PROCESS_MODE_INHERIT],
	]
	for way in ways:
		await ticks(5)
		way[0].call()
		var place = body.position
		await ticks(3)
		check(watcher[1].others == 0 and body.position == place and pooled[0].get_state() == "")
		way[1].call()
		await ticks(2)
		check(watcher[1].others == 1 and pooled[1].count == 2, pooled[1])
	pooled[0].restart()
	await ticks(1)
	check(pooled[1].count == 1, pooled[1])
	body.reparent(thing("none", Vector2.ZERO))
	await ticks(1)
	check(pooled[1].count == 2, pooled[1])


func test_a_pause_stops_time_but_not_a_bot_that_always_runs():
	var first = counter()
	await ticks(5)
	get_tree().paused = true
	await ticks(30)
	get_tree().paused = false
	await ticks(1)
	check(first[1].count == 6 and is_equal_approx(first[1].time, 5.0 / 60), first[1])
	var restless = counter()
	restless[0].get_parent().process_mode = PROCESS_MODE_ALWAYS
	get_tree().paused = true
	var place = first[0].get_parent().position
	await ticks(10)
	check(restless[1].count == 10 and restless[1].others == 1 and first[0].get_parent().position == place, restless[1])
	get_tree().paused = false
	await ticks(1)
	check(first[1].count == 7, first[1])


func test_a_new_scene_starts_afresh_unless_a_bot_comes_along():
	for comes_along in [false, true]:
		get_tree().change_scene_to_node(Node.new())
		await get_tree().scene_changed
		var companion = counter(self if comes_along else get_tree().current_scene)
		await ticks(30)
		var next = Node.new()
		var newcomer = counter(next)
		get_tree().change_scene_to_node(next)
		await get_tree().scene_changed
		await ticks(2)
		check((newcomer[1].time > 0.5) == comes_along and newcomer[1].others == int(comes_along), newcomer[1])
		check((companion[1].count > 31) == comes_along, companion[1])
	get_tree().unload_current_scene()


func test_a_second_mind_under_one_body_is_refused():
	var first = counter()
	var second = TropismBot.new()
	second.behaviour = first[0].behaviour
	first[0].get_parent().add_child(second)
	await ticks(3)
	check(first[1].count == 3 and output.lines.size() == 1)
	expect_output("already has a TropismBot")
