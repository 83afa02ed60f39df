class_name Creature
extends CharacterBody2D
## Anything that has hit points. Behaviours read `hp`, `max_hp`, `stunned` and `team` straight from it.

signal died

@export var max_hp := 40.0
@export var team := 2
@export var colour := Color.WHITE

var stunned := 0.0

@onready var hp := max_hp
@onready var mind: TropismBot = $TropismBot
@onready var size: float = (($Shape as CollisionShape2D).shape as CircleShape2D).radius


func _ready() -> void:
	mind.link_reached.connect(func(_link: Node, exit: Vector2) -> void: position = exit)


func _draw() -> void:
	draw_circle(Vector2.ZERO, size, colour)
	if hp < max_hp:
		draw_line(Vector2(-size, size + 5), Vector2(size * (2 * hp / max_hp - 1), size + 5), Color.GREEN_YELLOW, 3)


func heal(points: float) -> void:
	var was_alive := hp > 0
	hp = clampf(hp + points, 0, max_hp)
	queue_redraw()
	if was_alive and hp == 0:
		died.emit()


func others_within(group: StringName, reach: float) -> Array[Creature]:
	var all: Array[Creature] = []
	all.assign(get_tree().get_nodes_in_group(group))
	return all.filter(func(other: Creature) -> bool: return other.position.distance_to(position) < reach)


func wait(seconds: float) -> Signal:
	return get_tree().create_timer(seconds, false, true).timeout


func shoot(way: Vector2, speed: float, power: float, victims: StringName) -> void:
	var missile := Missile.new()
	missile.launch(position, way * speed, power, victims, colour)
	get_parent().add_child(missile)
