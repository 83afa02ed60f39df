extends Node
## Runs each `test_` method of each suite in a scene of its own. With `replay FILE...` after `--`, prints hashes instead.

const Suite = preload("suite.gd")
const SUITES = [preload("bots.gd"), preload("lifetimes.gd"), preload("files.gd"), preload("levels.gd"), preload("floors.gd")]


func _ready():
	var arguments = OS.get_cmdline_user_args()
	if arguments and arguments[0] == "replay":
		for path in arguments.slice(1):
			print("hash ", Tropism.replay(FileAccess.get_file_as_bytes(path)))
		get_tree().quit()
	else:
		run_all.call_deferred(arguments[0] if arguments else "")


func run_all(filter):
	var output = Suite.Output.new()
	OS.add_logger(output)
	get_tree().current_scene = null
	var failures = 0
	for script in SUITES:
		for method in script.get_script_method_list():
			if method.name.begins_with("test_") and (not filter or filter in method.name):
				var suite = script.new()
				suite.output = output
				get_tree().root.add_child(suite)
				Tropism.reset()
				await suite.call(method.name)
				suite.failures.append_array(output.take())
				print("FAILED " if suite.failures else "ok ", method.name, " ", "\n  ".join(suite.failures))
				failures += suite.failures.size()
				get_tree().paused = false
				suite.free()
	OS.remove_logger(output)
	print("Godot: ", "FAILED" if failures else "passed")
	get_tree().quit(mini(failures, 1))
