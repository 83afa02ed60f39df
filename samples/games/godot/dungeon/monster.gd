extends Creature
## Carries out what the archer, the healer and the boss decide to do.


func _on_action_fired(action: StringName, values: Dictionary) -> void:
	var attempt := mind.get_attempt(action)
	match action:
		&"loose":
			shoot(values.direction, 520, values.power, &"player")
		&"slam":
			strike(110, values.power)
		&"charge":
			await wait(0.4)
			strike(80, values.power)
			mind.finish(action, true, attempt)
		&"mend":
			await wait(1)
			var is_near: bool = is_instance_valid(values.target) and values.target in others_within(&"monster", 260)
			if is_near and mind.is_in_state(&"heal.cast"):
				(values.target as Creature).heal(2 * values.power)
			mind.finish(action, is_near, attempt)


func strike(reach: float, power: float) -> void:
	for hero in others_within(&"player", reach):
		hero.heal(-power)
