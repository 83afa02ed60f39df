extends Node2D
## The rules of `ghoul.ron` for all its children in one loop, which is quicker than a script on each.

const SPEED := 110.0
const RUSH_SPEED := 210.0
const RUSH_WITHIN := 260.0
const SPREAD := 30.0
const DECIDE_EVERY := 12

var prey: Node2D
var bodies: Array[Node2D] = []
var agents: Array[NavigationAgent2D] = []
var headings: PackedVector2Array = []
var rushes_until: PackedInt32Array = []
var tick := 0


func _init(quarry: Node2D) -> void:
	prey = quarry


func _ready() -> void:
	for body: Node2D in get_children():
		var agent: NavigationAgent2D = body.get_child(-1)
		agent.path_desired_distance = 10
		agent.target_position = prey.position
		bodies.append(body)
		agents.append(agent)
		headings.append(Vector2.RIGHT)
		rushes_until.append(0)


func _physics_process(delta: float) -> void:
	tick += 1
	var cells: Dictionary[Vector2i, PackedVector2Array] = {}
	for body in bodies:
		cells.get_or_add(Vector2i(body.position / (2 * SPREAD)), PackedVector2Array()).append(body.position)
	for index in bodies.size():
		var body := bodies[index]
		var at := body.position
		if (tick + index) % DECIDE_EVERY == 0:
			decide(index, at)
		var pull := at.direction_to(agents[index].get_next_path_position())
		var push := Vector2.ZERO
		var corner := Vector2i((at - Vector2(SPREAD, SPREAD)) / (2 * SPREAD))
		for cell: Vector2i in [corner, corner + Vector2i.RIGHT, corner + Vector2i.DOWN, corner + Vector2i.ONE]:
			if cell in cells:
				for other in cells[cell]:
					var distance := at.distance_to(other)
					if distance < SPREAD and distance > 0:
						push += (at - other) * ((1 - distance / SPREAD) / distance)
		var rushes := tick < rushes_until[index]
		var heading := headings[index].lerp((pull + push.limit_length() * 0.5).normalized(), 0.4 if rushes else 0.3).normalized()
		headings[index] = heading
		var character := body as CharacterBody2D
		if character:
			character.velocity = heading * (RUSH_SPEED if rushes else SPEED)
			character.move_and_slide()
		else:
			body.position = at + heading * ((RUSH_SPEED if rushes else SPEED) * delta)


## As Tropism does, it plans again only once the prey has moved by a fifth of the way.
func decide(index: int, at: Vector2) -> void:
	var agent := agents[index]
	var distance := at.distance_to(prey.position)
	if agent.target_position.distance_to(prey.position) > 0.2 * distance or agent.is_navigation_finished():
		agent.target_position = prey.position
	if distance < RUSH_WITHIN and tick + DECIDE_EVERY >= rushes_until[index]:
		if get_world_2d().direct_space_state.intersect_ray(PhysicsRayQueryParameters2D.create(at, prey.position, 1)).is_empty():
			rushes_until[index] = tick + 60
