extends StaticBody2D
## Shut for half of each period, or with none, for good. Bots notice by themselves.

@export var period := 0.0
@export var delay := 0.0

var time := 0.0


func _physics_process(delta: float) -> void:
	time += delta
	visible = period == 0 or fposmod(time - delay, period) < period / 2
	($Shape as CollisionShape2D).disabled = not visible
