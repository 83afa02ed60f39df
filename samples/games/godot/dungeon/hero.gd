extends Creature
## A bot until the arrow keys are pressed.

const SPEED := 260.0

@export var route: Path2D

var stun_ready_in := 0.0


func _physics_process(delta: float) -> void:
	heal(4 * delta)
	stun_ready_in -= delta
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down")
	if way:
		mind.behaviour = null
	if not mind.behaviour:
		velocity = way * SPEED
		move_and_slide()


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		shoot(position.direction_to(get_global_mouse_position()), 700, 12, &"monster")
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT and stun_ready_in <= 0:
		stun_ready_in = 4
		for monster in others_within(&"monster", 200):
			monster.stunned = 1
			wait(1.2).connect(monster.set.bind("stunned", 0))


func _on_action_fired(_action: StringName, values: Dictionary) -> void:
	if values.target:
		shoot(position.direction_to((values.target as Node2D).position), 700, 12, &"monster")
