-- Tropism for LuaJIT and LÖVE. It reads its declarations from tropism.h.
--
--   local tropism = require("tropism").load(header_text, "./libtropism_c.so")
--   local world = tropism.new_world(seed)
--
-- A refused call raises an error and changes nothing. Vectors are tables with `x` and `y`, and ids are whole numbers.
local ffi = require("ffi")

local C
local World = {}
World.__index = World
local Link = {}
Link.__index = Link

local function declare(header) ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", ""))) end

local function check(status)
    if status ~= 0 then error(ffi.string(C.tropism_last_error()), 3) end
end

local function table_of(vector) return { x = vector.x, y = vector.y } end

-- The FFI does not keep what a struct points to, so the caller passes it here after the call.
local keep = function() end
jit.off(keep)

local function strings(list) return ffi.new("const char *[?]", #list, list), #list end
local function ids(list) return ffi.new("uint64_t[?]", #list, list), #list end
local function numbers(list) return ffi.new("float[?]", #list, list), #list end

-- The values of TropismType.
local NUMBER, BOOL, VECTOR, ENTITY, TEXT, PATH = 1, 2, 3, 4, 5, 6

-- A number, a boolean, a vector, `{ entity = id }`, a list of vectors, or nil.
local function to_value(value)
    local fields, points = {}, nil
    if type(value) == "number" then
        fields = { kind = NUMBER, number = value }
    elseif type(value) == "boolean" then
        fields = { kind = BOOL, number = value and 1 or 0 }
    elseif type(value) == "string" then
        fields = { kind = TEXT }
    elseif value and value.entity then
        fields = { kind = ENTITY, entity = value.entity }
    elseif value and value.x then
        fields = { kind = VECTOR, vector = value }
    elseif value then
        points = ffi.new("TropismVec2[?]", #value, value)
        fields = { kind = PATH, points = points, point_count = #value }
    end
    return ffi.new("TropismValue", fields), points
end

local function list_of(items, count, convert)
    local list = {}
    for index = 1, tonumber(count) do list[index] = convert(items[index - 1]) end
    return list
end

local function from_value(value)
    if value.kind == NUMBER then return value.number end
    if value.kind == BOOL then return value.number ~= 0 end
    if value.kind == VECTOR then return table_of(value.vector) end
    if value.kind == ENTITY then return { entity = tonumber(value.entity) } end
    if value.kind == TEXT then return ffi.string(value.text) end
    if value.kind == PATH then return list_of(value.points, value.point_count, table_of) end
    return nil
end

local function from_intent(intent)
    local state = ffi.string(intent.state)
    return {
        id = tonumber(intent.id),
        velocity = table_of(intent.velocity),
        heading = table_of(intent.heading),
        facing = table_of(intent.facing),
        destination = intent.has_destination and table_of(intent.destination) or nil,
        state = state ~= "" and state or nil,
        decided = intent.decided,
    }
end

local function from_action(action) return { id = tonumber(action.id), name = ffi.string(action.name) } end

-- Its colour is ready for `love.graphics.setColor`.
local function from_line(line)
    local function part(place) return math.floor(line.colour / 256 ^ place) % 256 / 255 end
    local colour = { part(3), part(2), part(1), part(0) }
    return { from = table_of(line.from), to = table_of(line.to), name = ffi.string(line.name), colour = colour }
end

local function out(name) return ffi.new(name .. "[1]") end

-- These take what tropism.h says, without the world.
for _, name in ipairs({
    "despawn", "step", "set_heading", "set_facing", "set_radius", "set_team", "set_behaviour", "set_box_bounds",
    "set_circle_bounds", "clear_bounds", "set_param", "clear_param", "set_bot_param", "clear_bot_param", "refuse",
    "set_think_interval", "stop_recording", "remove_piece", "set_planning_budget", "set_preset", "clear_orders",
    "set_question_budget",
}) do
    local symbol = "tropism_" .. name
    World[name] = function(self, ...) check(C[symbol](self.handle[0], ...)) end
end

-- These give bytes, as a string.
for _, name in ipairs({ "save", "take_recording", "copy_recording" }) do
    World[name] = function(self)
        local bytes, count = out("const uint8_t *"), out("size_t")
        check(C["tropism_" .. name](self.handle[0], bytes, count))
        return ffi.string(bytes[0], count[0])
    end
end

-- These give a list of sentences.
for _, name in ipairs({ "check_inputs", "notices" }) do
    World[name] = function(self)
        local text, sentences = out("const char *"), {}
        check(C["tropism_" .. name](self.handle[0], text))
        for sentence in ffi.string(text[0]):gmatch("[^\n]+") do table.insert(sentences, sentence) end
        return sentences
    end
end

-- Call it again to reload: bots keep their memory by name.
function World:load_bundle(bytes) check(C.tropism_load_bundle(self.handle[0], bytes, #bytes)) end

-- `spawn` may have `behaviour`, `tags`, `position`, `velocity`, `heading`, `radius` and `team`.
function World:spawn(id, spawn)
    local tags, count = strings(spawn.tags or {})
    local fields = { tags = tags, tag_count = count }
    for _, key in ipairs({ "behaviour", "position", "velocity", "heading", "radius", "team" }) do
        fields[key] = spawn[key]
    end
    check(C.tropism_spawn(self.handle[0], id, ffi.new("TropismSpawn", fields)))
    keep(tags, spawn)
end

-- Each has `id`, `position` and `velocity`.
function World:set_motions(motions)
    local array = ffi.new("TropismMotion[?]", #motions)
    for index, motion in ipairs(motions) do array[index - 1] = motion end
    check(C.tropism_set_motions(self.handle[0], array, #motions))
end

function World:set_numbers(attribute, id_list, number_list)
    check(C.tropism_set_numbers(self.handle[0], attribute, ids(id_list), #id_list, numbers(number_list)))
end

function World:set_attribute(id, attribute, value)
    local raw, points = to_value(value)
    check(C.tropism_set_attribute(self.handle[0], id, attribute, raw))
    keep(points)
end

function World:set_global(name, value)
    local raw, points = to_value(value)
    check(C.tropism_set_global(self.handle[0], name, raw))
    keep(points)
end

function World:set_tags(id, tags) check(C.tropism_set_tags(self.handle[0], id, strings(tags))) end

function World:supply(id, list, id_list) check(C.tropism_supply(self.handle[0], id, list, ids(id_list))) end

-- Each has `from` and `to`, and may have `radius`.
function World:set_walls(walls)
    check(C.tropism_set_walls(self.handle[0], ffi.new("TropismWall[?]", #walls, walls), #walls))
end

-- Replaces the bounds and all the pieces with those of a `.level` file, given as a string.
function World:load_level(bytes) check(C.tropism_load_level(self.handle[0], bytes, #bytes)) end

local SHAPES = { polygon = 0, floor = 1, wall = 2, link = 3, ["two-way link"] = 4 }
local BLOCKS = { walking = 1, sight = 2, shots = 4 }

-- Each piece has `shape` and `points`, and may have `name`, `blocks` (a list), `cost` and `radius`.
for _, name in ipairs({ "set_level", "set_pieces" }) do
    World[name] = function(self, pieces)
        local raw, points = ffi.new("TropismPiece[?]", #pieces), {}
        for index, piece in ipairs(pieces) do
            local blocks = piece.blocks and 0 or 7
            for _, what in ipairs(piece.blocks or {}) do
                blocks = bit.bor(blocks, BLOCKS[what] or error("a piece cannot block " .. tostring(what), 2))
            end
            local shape = SHAPES[piece.shape] or error(tostring(piece.shape) .. " is not a shape", 2)
            points[index] = ffi.new("TropismVec2[?]", #piece.points, piece.points)
            local it = raw[index - 1]
            it.name, it.points, it.point_count = piece.name, points[index], #piece.points
            it.shape, it.blocks, it.cost, it.radius = shape, blocks, piece.cost or 1, piece.radius or 0
        end
        check(C["tropism_" .. name](self.handle[0], raw, #pieces))
        keep(points, pieces)
    end
end

function World:switch_piece(name, is_on) check(C.tropism_switch_piece(self.handle[0], name, is_on and 1 or 0)) end

-- The points that are left of a bot's route, and whether it falls short of its goal.
function World:route(id)
    local falls_short, items, count = out("uint32_t"), out("const TropismVec2 *"), out("size_t")
    check(C.tropism_route(self.handle[0], id, falls_short, items, count))
    return list_of(items[0], count[0], table_of), falls_short[0] ~= 0
end

-- The throttle and the steering of a bot that moves by `Drive`.
function World:pedals(id)
    local pedals = out("TropismVec2")
    check(C.tropism_pedals(self.handle[0], id, pedals))
    return pedals[0].x, pedals[0].y
end

function World:crossings()
    local items, count = out("const TropismCrossing *"), out("size_t")
    check(C.tropism_crossings(self.handle[0], items, count))
    return list_of(items[0], count[0], function(it)
        return { id = tonumber(it.id), link = ffi.string(it.link), from = table_of(it.from), to = table_of(it.to) }
    end)
end

-- `event` has `position` and `range`, and may have `source`, `team`, `value` and `place`.
function World:emit(name, event)
    local raw = ffi.new("TropismEvent", event)
    raw.has_source, raw.has_place = event.source and 1 or 0, event.place and 1 or 0
    check(C.tropism_emit(self.handle[0], name, raw))
end

-- `grid` has `origin`, `cell`, `columns` and `values`. With no team, the layer is for all.
function World:set_layer(name, grid, team)
    check(C.tropism_set_layer(self.handle[0], name, team or -1, ffi.new("TropismGrid", grid), numbers(grid.values)))
end

function World:intent(id)
    local intent = out("TropismIntent")
    check(C.tropism_intent(self.handle[0], id, intent))
    return from_intent(intent[0])
end

function World:intents()
    local items, count = out("const TropismIntent *"), out("size_t")
    check(C.tropism_intents(self.handle[0], items, count))
    return list_of(items[0], count[0], from_intent)
end

function World:actions()
    local items, count = out("const TropismAction *"), out("size_t")
    check(C.tropism_actions(self.handle[0], items, count))
    return list_of(items[0], count[0], from_action)
end

function World:states(id)
    local items, count = out("const char *const *"), out("size_t")
    check(C.tropism_states(self.handle[0], id, items, count))
    return list_of(items[0], count[0], ffi.string)
end

-- The attempts that began in the last step, and those that were given up. Each has `id`, `action` and `number`.
for _, name in ipairs({ "attempts", "cancelled" }) do
    World[name] = function(self)
        local items, count = out("const TropismAttempt *"), out("size_t")
        check(C["tropism_" .. name](self.handle[0], items, count))
        return list_of(items[0], count[0], function(it)
            return { id = tonumber(it.id), action = ffi.string(it.action), number = it.number }
        end)
    end
end

function World:finish(attempt, has_succeeded)
    check(C.tropism_finish(self.handle[0], attempt.id, attempt.action, attempt.number, has_succeeded and 1 or 0))
end

-- `values` are by name. It gives the order's number.
function World:order(id, name, values, is_queued)
    local keys, number = {}, out("uint32_t")
    for key in pairs(values or {}) do table.insert(keys, key) end
    local raw, points = ffi.new("TropismValue[?]", #keys), {}
    for index, key in ipairs(keys) do raw[index - 1], points[index] = to_value(values[key]) end
    check(C.tropism_order(self.handle[0], id, name, (strings(keys)), raw, #keys, is_queued and 1 or 0, number))
    keep(keys, points)
    return number[0]
end

function World:order_reports()
    local items, count = out("const TropismOrderReport *"), out("size_t")
    check(C.tropism_order_reports(self.handle[0], items, count))
    return list_of(items[0], count[0], function(it)
        return { id = tonumber(it.id), number = it.number, has_succeeded = it.has_succeeded ~= 0 }
    end)
end

function World:action_value(id, action, key)
    local value = out("TropismValue")
    check(C.tropism_action_value(self.handle[0], id, action, key, value))
    return from_value(value[0])
end

function World:target(id, sense)
    local value = out("TropismValue")
    check(C.tropism_target(self.handle[0], id, sense, value))
    return from_value(value[0])
end

function World:debug_lines(id, dt, arrow_length)
    local items, count = out("const TropismLine *"), out("size_t")
    check(C.tropism_debug_lines(self.handle[0], id, dt, arrow_length, items, count))
    return list_of(items[0], count[0], from_line)
end

local TOPICS = { [0] = "sight", "shot", "walk", "distance", "route" }
local TOPIC_NUMBERS = {}
for number, name in pairs(TOPICS) do TOPIC_NUMBERS[name] = number end

-- Each has an `id`, a `topic`, `from`, `to` and a `clearance`.
function World:questions()
    local items, count = out("const TropismQuestion *"), out("size_t")
    check(C.tropism_questions(self.handle[0], items, count))
    return list_of(items[0], count[0], function(it)
        local from, to = table_of(it.from), table_of(it.to)
        return { id = tonumber(it.id), topic = TOPICS[it.topic], from = from, to = to, clearance = it.clearance }
    end)
end

-- Each has its `question` and `is_open`. A way may have `corners` and a `length`.
function World:answer(answers)
    local items, ways = ffi.new("TropismAnswer[?]", #answers), {}
    for index, answer in ipairs(answers) do
        local it, corners = answer.question, answer.corners or {}
        local topic = assert(TOPIC_NUMBERS[it.topic], "a question needs its topic")
        ways[index] = ffi.new("TropismVec2[?]", #corners, corners)
        items[index - 1] = {
            question = { id = it.id, topic = topic, clearance = it.clearance, from = it.from, to = it.to },
            is_open = answer.is_open and 1 or 0,
            length = answer.length or 0,
            corners = ways[index],
            corner_count = #corners,
        }
    end
    check(C.tropism_answer(self.handle[0], items, #answers))
    keep(ways)
end

local function from_row(row)
    local fields = { depth = row.depth, line = row.line, value = from_value(row.value) }
    for _, key in ipairs({ "kind", "name", "text", "file" }) do fields[key] = ffi.string(row[key]) end
    return fields
end

-- Rows for a behaviour, or else for every one.
function World:describe(behaviour)
    local items, count = out("const TropismRow *"), out("size_t")
    check(C.tropism_describe(self.handle[0], behaviour, items, count))
    return list_of(items[0], count[0], from_row)
end

-- Rows for the reasons that a bot would have in a step of `dt` seconds now.
function World:explain(id, dt)
    local items, count = out("const TropismRow *"), out("size_t")
    check(C.tropism_explain(self.handle[0], id, dt, items, count))
    return list_of(items[0], count[0], from_row)
end

-- Becomes a copy of another world, to keep a moment or to roll back to one.
function World:copy_from(other) check(C.tropism_copy_from(self.handle[0], other.handle[0])) end

-- Keeps about the last `seconds`, or else all that has not been taken.
function World:start_recording(seconds) check(C.tropism_start_recording(self.handle[0], seconds or 0)) end

-- Releases its memory now, rather than when it is collected.
function World:free()
    check(C.tropism_world_free(self.handle[0]))
    self.handle[0] = nil
end

local function adopt(handle)
    return setmetatable({ handle = ffi.gc(handle, function(last) C.tropism_world_free(last[0]) end) }, World)
end

-- Call it before each tick, and keep calling it while paused. False if the editor asks to leave this tick out.
function Link:update(world)
    local runs = out("bool")
    check(C.tropism_link_update(self.handle[0], world.handle[0], runs))
    return runs[0]
end

-- A sentence on how it stands, and whether it is connected.
function Link:status()
    local is_linked, sentence = out("bool"), out("const char *")
    check(C.tropism_link_status(self.handle[0], is_linked, sentence))
    return ffi.string(sentence[0]), is_linked[0]
end

function Link:close()
    check(C.tropism_link_close(self.handle[0]))
    self.handle[0] = nil
end

local tropism = {}

-- Call it first, with the text of tropism.h and the path of the shared library.
function tropism.load(header, library)
    if not C then
        declare(header)
        C = ffi.load(library)
    end
    local version = tonumber(header:match("TROPISM_ABI_VERSION (%d+)"))
    assert(C.tropism_abi_version() == version, "tropism.h and the library are from different versions")
    return tropism
end

function tropism.new_world(seed)
    local handle = out("TropismWorld")
    check(C.tropism_world_new(seed or 0, handle))
    return adopt(handle)
end

-- The world that `world:save()` saved.
function tropism.restore(bytes)
    local handle = out("TropismWorld")
    check(C.tropism_world_restore(bytes, #bytes, handle))
    return adopt(handle)
end

-- Links to the editor, given the text of tropism_link.h. With no key, it takes the one in TROPISM_LINK.
function tropism.new_link(header, name, key)
    if not pcall(ffi.typeof, "TropismLink") then declare(header) end
    assert(pcall(function() return C.tropism_link_open end), "the library was built without `--features link`")
    local handle = out("TropismLink")
    check(C.tropism_link_open(name, key, handle))
    return setmetatable({ handle = ffi.gc(handle, function(last) C.tropism_link_close(last[0]) end) }, Link)
end

-- Works a recording out again. Gives its `ticks`, its `hash`, and how many ticks are `differing`.
function tropism.replay(bytes)
    local verdict = ffi.new("TropismVerdict")
    check(C.tropism_replay(bytes, #bytes, verdict))
    local hash = require("bit").tohex(verdict.hash, 16)
    return { ticks = tonumber(verdict.ticks), hash = hash, differing = tonumber(verdict.differing) }
end

return tropism
