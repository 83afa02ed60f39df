extends Control
## Chooses a sample. After `--` on the command line, `GAME [TICKS RECORDING [PICTURE]]` plays one unattended.

const GAMES: Dictionary[String, String] = {
	"dungeon": "Dungeon: 200 ghouls, a boss and his helpers, in a tile map",
	"tower": "Tower: guards and a thief on two floors, in 3D",
	"crowd": "Crowd: 1,000 bots, timed beside the same rules in GDScript",
}
const Hud := preload("hud.gd")


func _ready() -> void:
	for game in GAMES:
		var button := Button.new()
		button.text = GAMES[game]
		button.pressed.connect(play.bind(game))
		$Games.add_child(button)
	var arguments := OS.get_cmdline_user_args()
	if arguments and not get_tree().root.has_node("Hud"):
		play.call_deferred(arguments[0])


func play(game: String) -> void:
	if not get_tree().root.has_node("Hud"):
		var hud := Hud.new()
		hud.name = "Hud"
		get_tree().root.add_child(hud)
	get_tree().change_scene_to_file("res://%s/%s.tscn" % [game, game])
