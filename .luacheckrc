std = "luajit"
files["samples/games/mass"] = { std = "luajit+love", globals = { "love" } }
