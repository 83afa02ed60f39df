extends Node
## What the suites share. An error in Godot's output that a test has not taken fails it.

var failures = []
var output: Output


class Output:
	extends Logger
	var lines = []

	func _log_error(_function, file, line, code, rationale, _notify, _type, _backtraces):
		lines.append("%s:%d %s %s" % [file, line, code, rationale])

	func take():
		var taken = lines
		lines = []
		return taken


class Walker:
	extends CharacterBody2D
	var hp = 100
	var team = 0
	var boss
	var post
	var route


func check(holds, detail = ""):
	if not holds:
		var stack = get_stack()
		failures.append("line %s: %s" % [stack[1].line if stack else "?", detail])


func expect_output(phrase):
	var said = "\n".join(output.take())
	check(phrase in said, said)


func ticks(count):
	for tick in count:
		await get_tree().physics_frame
	await get_tree().process_frame


func write(path, text):
	var file = FileAccess.open(path, FileAccess.WRITE)
	file.store_string(text)
	file.close()


func behaviour(body):
	var path = "user://%s.ron" % body.md5_text()
	write(path, "Behaviour(%s)" % body)
	return load(path)


## Gives its TropismBot, whose parent is the body.
func bot(resource, at = Vector2.ZERO, parent = self):
	var body = Walker.new()
	body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	body.position = at
	body.collision_layer = 0
	var shape = CircleShape2D.new()
	shape.radius = 8
	add_shape(body, shape)
	var mind = TropismBot.new()
	mind.behaviour = behaviour(resource) if resource is String else resource
	body.add_child(mind)
	parent.add_child(body)
	return mind


func add_shape(body, shape):
	var holder = CollisionShape2D.new() if shape is Shape2D else CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	return holder


func thing(group, at):
	var node = Node2D.new() if at is Vector2 else Node3D.new()
	node.position = at
	node.add_to_group(group)
	add_child(node)
	return node


## A list that gains an entry for each emission.
func heard(source: Signal):
	var emissions = []
	source.connect(func(...arguments): emissions.append(arguments))
	return emissions
