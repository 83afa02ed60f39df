class_name Missile
extends Node2D
## A bolt or an arrow. It flies over pits.

const WALLS := 1

var velocity: Vector2
var power: float
var victims: StringName


func launch(from: Vector2, with_velocity: Vector2, with_power: float, at: StringName, colour: Color) -> void:
	position = from
	velocity = with_velocity
	power = with_power
	victims = at
	modulate = colour


func _draw() -> void:
	draw_circle(Vector2.ZERO, 4, Color.WHITE)


func _physics_process(delta: float) -> void:
	var ray := PhysicsRayQueryParameters2D.create(position, position + velocity * delta, WALLS)
	position = ray.to
	if get_world_2d().direct_space_state.intersect_ray(ray):
		queue_free()
		return
	for victim: Creature in get_tree().get_nodes_in_group(victims):
		if victim.position.distance_to(position) < victim.size + 4:
			victim.heal(-power)
			queue_free()
			return
