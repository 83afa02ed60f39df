extends Node2D
## Keeps the dungeon stocked.

const GHOUL := preload("ghoul.tscn")
const SENT: Dictionary[StringName, PackedScene] = {
	&"send_archer": preload("archer.tscn"),
	&"send_healer": preload("healer.tscn"),
}

@export var ghouls := 200

var random := RandomNumberGenerator.new()
var bites := 0
var slain := 0

@onready var hero: Creature = $Hero
@onready var start := hero.position
@onready var tiles: TileMapLayer = $Map/Tiles
@onready var floors := tiles.get_used_cells_by_id(0, Vector2i.ZERO)


func _ready() -> void:
	random.seed = 1
	for index in ghouls:
		var ghoul: Creature = GHOUL.instantiate()
		ghoul.position = far_off()
		add_child(ghoul)


func _physics_process(_delta: float) -> void:
	for ghoul in hero.others_within(&"ghoul", 24):
		bites += 1
		ghoul.position = far_off()
		ghoul.mind.restart()


func far_off() -> Vector2:
	var place := tiles.to_global(tiles.map_to_local(floors[random.randi() % floors.size()]))
	return place if place.distance_to(hero.position) > 500 else far_off()


func status() -> String:
	return "%d bites, %d monsters slain\nArrows: take over    Left click: shoot    Right click: stun" % [bites, slain]


func _on_director_action_fired(action: StringName, values: Dictionary) -> void:
	var monster: Creature = SENT[action].instantiate()
	monster.position = values.target
	monster.died.connect(_on_monster_died.bind(monster))
	add_child(monster)


func _on_monster_died(monster: Node) -> void:
	slain += 1
	monster.queue_free()


func _on_hero_died() -> void:
	hero.position = start
	hero.heal(hero.max_hp)
	hero.mind.restart()
