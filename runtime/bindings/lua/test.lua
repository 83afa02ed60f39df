-- Usage: luajit test.lua HEADER LIBRARY ECHO_BUNDLE FASTER_BUNDLE MAZE_LEVEL, where the faster has `speed` at 40;
-- or luajit test.lua HEADER LIBRARY replay RECORDING...
local function read(path) return assert(io.open(path, "rb")):read("*a") end

package.path = arg[0]:gsub("test.lua$", "?.lua")
local tropism = require("tropism").load(read(arg[1]), arg[2])

if arg[3] == "replay" then
    for index = 4, #arg do
        local verdict = tropism.replay(read(arg[index]))
        assert(verdict.differing == 0, arg[index] .. ": some ticks differ")
        print(verdict.hash)
    end
    return
end

local BOT, PREY, DT = 1, 2 ^ 40 + 2, 1 / 60
local function at(x, y) return { x = x, y = y } end
local function same(one, other)
    if type(one) ~= "table" or type(other) ~= "table" then return one == other end
    for key in pairs(other) do
        if not same(one[key], other[key]) then return false end
    end
    return true
end

local world = tropism.new_world(7)
local function step(stepped)
    stepped:step(DT)
    return stepped:intent(BOT)
end
world:load_bundle(read(arg[3]))
world:start_recording()
world:spawn(BOT, { behaviour = "echo", radius = 3, team = 4 })
world:spawn(PREY, { tags = { "other", "prey" }, position = at(0, 50) })
world:set_attribute(BOT, "brav", true)
assert(table.concat(world:check_inputs()):find("did you mean `brave`?", 1, true))

local expected = { brave = true, boss = { entity = PREY }, route = { at(1, 2), at(3, 4) } }
for name, value in pairs(expected) do world:set_attribute(BOT, name, value) end
world:set_motions({ { id = PREY, position = at(30, 0), velocity = at(5, 6) } })
world:set_numbers("hp", { PREY, BOT }, { 1, 42 })
world:set_global("wind", at(7, 8))
world:set_facing(BOT, 0, -1)
world:emit("noise", { position = at(0, 0), range = 9, value = 6, source = PREY, place = at(8, 9) })
world:supply(BOT, "seen", { PREY })
world:set_layer("danger", { origin = at(-5, -5), cell = 10, columns = 1, values = { 0.5 } })
world:set_box_bounds(-20, -99, 99, 99)
world:step(DT)

assert(same(world:intents(), { { id = BOT, velocity = at(10, 0), destination = at(30, 0), state = "hunt" } }))
for _, group in ipairs({
    expected,
    { hp = 42, wind = at(7, 8), state = "hunt", radius = 3, team = 4, facing = at(0, -1), prey_velocity = at(5, 6) },
    { loudness = 6, place = at(8, 9), source = { entity = PREY }, seen = 1, danger = 0.5, edge = 20 },
}) do
    for key, value in pairs(group) do assert(same(world:action_value(BOT, "echo", key), value), key) end
end
assert(world:target(BOT, "prey").entity == PREY and world:actions()[2].name == "roar")
assert(same(world:debug_lines(BOT, DT, 25)[1], { name = "chase", to = at(25, 0), colour = { [4] = 1 } }))

world:set_bot_param(BOT, "speed", 30)
assert(step(world).velocity.x == 30)
world:clear_bot_param(BOT, "speed")
world:load_bundle(read(arg[4]))
assert(step(tropism.restore(world:save())).velocity.x == 40)
world:set_walls({ { from = at(15, -50), to = at(15, 50) } })
assert(step(world).state == "rest")
assert(same(tropism.replay(world:take_recording()), { ticks = 3, differing = 0 }))

local thoughts = 0
world:set_think_interval(BOT, 4)
for _ = 1, 12 do thoughts = thoughts + (step(world).decided and 1 or 0) end
assert(thoughts == 3)

local function ending()
    step(world)
    local points, falls_short = world:route(BOT)
    return { points[#points].x, falls_short }
end
world:set_walls({})
world:load_level(read(arg[5]))
world:despawn(BOT)
world:spawn(BOT, { behaviour = "walker", position = at(10, 30), radius = 5 })
world:set_planning_budget(100000)
assert(same(ending(), { 35, true }))
world:switch_piece("gate", false)
assert(same(ending(), { 90, false }))
world:set_pieces({ { name = "jump", shape = "link", points = { at(10, 30), at(80, 30) }, cost = 0.1 } })
ending()
ending()
assert(same(world:crossings(), { { id = BOT, link = "jump", to = at(80, 30) } }))
world:remove_piece("jump")
local corners = { at(0, 0), at(70, 0), at(70, 60), at(0, 60) }
world:set_level({ { shape = "floor", points = corners, blocks = { "walking" } } })
assert(same(ending(), { 65, true }))

world:set_behaviour(BOT, "cart")
step(world)
assert(same({ world:pedals(BOT) }, { 1, -1 }))

world:set_behaviour(BOT, "errand")
world:set_preset("hard")
local order = world:order(BOT, "fetch", { way = at(0, 1) })
assert(step(world).velocity.y == 30 and same(world:states(BOT), { "fetch", "fetch.lift" }))
world:finish(world:attempts()[1], true)
step(world)
assert(same(world:order_reports(), { { id = BOT, number = order, has_succeeded = true } }))
world:order(BOT, "fetch", nil, true)
step(world)
world:clear_orders(BOT)
step(world)
assert(world:cancelled()[1].action == "lift")

local asking, kept = tropism.new_world(), tropism.new_world()
asking:load_bundle(read(arg[3]))
asking:spawn(BOT, { behaviour = "echo" })
asking:spawn(2, { tags = { "prey" }, position = at(0, 50) })
local function find(rows, kind, name)
    for _, row in ipairs(rows) do
        if row.kind == kind and row.name == name then return row end
    end
end
assert(same(find(asking:describe("echo"), "param", "speed"), { depth = 1, value = 10, file = "echo.ron", line = 5 }))
assert(find(asking:explain(BOT, 0.1), "state", "hunt").value == 2)
asking:set_question_budget(8, 8)
assert(step(asking).state == nil and same(asking:questions(), { { id = BOT, topic = "sight", to = at(0, 50) } }))
asking:answer({ { question = asking:questions()[1], is_open = true } })
kept:copy_from(asking)
asking:set_behaviour(BOT, "walker")
step(asking)
asking:answer({ { question = asking:questions()[1], corners = { at(5, 9), at(7, 30) } } })
assert(same({ asking:route(BOT) }, { { at(5, 9), at(7, 30) }, true }))
asking:copy_from(kept)
assert(step(asking).state == "hunt")

local function refusal(...) return select(2, pcall(...)) end
assert(refusal(world.spawn, world, 3, { behaviour = "ecoh" }):find("did you mean `echo`"))
assert(refusal(world.set_think_interval, world, BOT, 3601):find("is 3601"))
world:free()
assert(refusal(step, world):find("freed"))
print("Lua: passed")
