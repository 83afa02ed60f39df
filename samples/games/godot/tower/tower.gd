extends Node3D
## The thief is a bot until the arrow keys are pressed. Each gem is on the other floor from the last.

const GEMS: Array[Vector3] = [Vector3(-9, 3, -6), Vector3(-9, 0, -6), Vector3(-3, 3, -7), Vector3(10, 0, -7)]
const SPEED := 4.4

var stolen := 0
var caught := 0

@onready var thief: CharacterBody3D = $Thief
@onready var mind: TropismBot = $Thief/TropismBot
@onready var gem: Node3D = $Gem
@onready var start := thief.position


func _ready() -> void:
	($Floors as NavigationRegion3D).bake_navigation_mesh(false)


func _physics_process(delta: float) -> void:
	var way := Input.get_vector("ui_left", "ui_right", "ui_up", "ui_down") * SPEED
	if way:
		mind.behaviour = null
	if not mind.behaviour:
		thief.velocity = Vector3(way.x, thief.velocity.y + thief.get_gravity().y * delta, way.y)
		thief.move_and_slide()
	stolen += int(thief.position.distance_to(gem.position) < 0.8)
	gem.position = GEMS[stolen % GEMS.size()]


func status() -> String:
	return "%d gems stolen, caught %d times\nArrows: take over" % [stolen, caught]


func _on_guard_action_fired(_action: StringName, _values: Dictionary) -> void:
	caught += 1
	thief.position = start
	mind.restart()
