extends CanvasLayer
## Shows a game's `status()` and the keys. In an unattended run, it saves a recording and a picture at the end.

const REASONS := "tropism/debug/show_reasons"

var label := Label.new()
var ticks := 0
var arguments := OS.get_cmdline_user_args()


func _ready() -> void:
	label.position = Vector2(12, 8)
	label.add_theme_constant_override("outline_size", 6)
	label.add_theme_color_override("font_outline_color", Color.BLACK)
	add_child(label)


func _physics_process(_delta: float) -> void:
	var game := get_tree().current_scene
	visible = game != null and game.has_method("status")
	if not visible:
		return
	label.text = "%s\nR: reasons    B: save the last 30 seconds    Esc: menu" % game.call("status")
	ticks += 1
	if ticks == 1 and game.name != "Crowd":
		Tropism.start_recording(0 if arguments.size() > 2 else 30)
	if arguments.size() > 2 and ticks == int(arguments[1]):
		save_recording(arguments[2])
		print("hash ", Tropism.replay(Tropism.get_recording()), "\nstatus ", game.call("status"))
		if arguments.size() > 3 and DisplayServer.get_name() != "headless":
			get_viewport().get_texture().get_image().save_png(arguments[3])
		get_tree().quit()


func _unhandled_key_input(event: InputEvent) -> void:
	match (event as InputEventKey).keycode if event.is_pressed() and not event.is_echo() else KEY_NONE:
		KEY_R:
			ProjectSettings.set_setting(REASONS, not ProjectSettings.get_setting(REASONS, false))
		KEY_B:
			save_recording("user://bug.trec")
		KEY_ESCAPE:
			ticks = 0
			get_tree().change_scene_to_file("res://menu.tscn")


func save_recording(path: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_buffer(Tropism.get_recording())
	print("Saved ", ProjectSettings.globalize_path(path))
