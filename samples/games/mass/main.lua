-- Usage, from the repository's root: love samples/games/mass BUNDLE LIBRARY [SCREENSHOT.png]
-- With a screenshot's path, it plays ten seconds at once, saves the picture and quits.
local BINDINGS = love.filesystem.getSource() .. "/../../../runtime/bindings/"
local SCALE = 0.5
local COLOURS = {
    you = { 1, 1, 1 }, grazer = { 0, 0.7, 0.5 }, hunter = { 0.9, 0.4, 0.15 }, coward = { 0.35, 0.7, 0.9 },
    pellet = { 0.45, 0.47, 0.55 }, powerup = { 0.95, 0.9, 0.25 },
}

local Dish = require("dish")
local dish, link, bundle_path, screenshot_path
local owed, shows_reasons, message = 0, true, ""
local goal = { x = Dish.WIDTH / 2, y = Dish.HEIGHT / 2 }

local function read(path)
    local file = assert(io.open(path, "rb"))
    return file:read("*a"), file:close()
end

-- The error screen would wait for a key.
local show_error = love.errorhandler or love.errhand
function love.errorhandler(cause)
    if not screenshot_path then return show_error(cause) end
    io.stderr:write(tostring(cause), "\n")
    os.exit(1)
end

local function tick()
    local player = dish.player
    local x, y = goal.x - player.position.x, goal.y - player.position.y
    local distance = math.max(math.sqrt(x * x + y * y), player.radius)
    player.heading = { x = x / distance, y = y / distance }
    dish:tick()
end

function love.load(arguments)
    bundle_path, screenshot_path = arguments[1], arguments[3]
    assert(arguments[2], "usage: love samples/games/mass BUNDLE LIBRARY")
    local tropism = dofile(BINDINGS .. "lua/tropism.lua").load(read(BINDINGS .. "c/include/tropism.h"), arguments[2])
    if screenshot_path then love.math.setRandomSeed(1) end
    local world = tropism.new_world(love.math.random(1e9))
    world:load_bundle(read(bundle_path))
    world:start_recording(30)
    if os.getenv("TROPISM_LINK") then link = tropism.new_link(read(BINDINGS .. "c/include/tropism_link.h"), "Mass") end
    dish = Dish.new(world)
    tick()
    message = table.concat(world:check_inputs(), "\n")

    if screenshot_path then
        for _ = 1, 600 do tick() end
        print(("%d morsels were eaten"):format(dish.eaten))
        assert(dish.eaten > 100 and message == "", "the bots are not feeding. " .. message)
        love.graphics.captureScreenshot(function(image)
            local file = assert(io.open(screenshot_path, "wb"))
            file:write(image:encode("png"):getString())
            file:close()
            love.event.quit()
        end)
    end
end

function love.update(elapsed)
    owed = math.min(owed + elapsed, 0.25)
    while owed >= Dish.DT do
        if not link or link:update(dish.world) then tick() end
        owed = owed - Dish.DT
    end
end

function love.mousemoved(x, y) goal = { x = x / SCALE, y = y / SCALE } end

function love.keypressed(key)
    if key == "tab" then
        shows_reasons = not shows_reasons
    elseif key == "r" then
        local worked, cause = pcall(function() dish.world:load_bundle(read(bundle_path)) end)
        message = worked and "Reloaded" or cause
    elseif key == "b" then
        local worked, cause = love.filesystem.write("mass.trec", dish.world:copy_recording())
        message = worked and "Saved " .. love.filesystem.getSaveDirectory() .. "/mass.trec" or cause
    elseif key == "escape" then
        love.event.quit()
    end
end

local function nearest_bot()
    local nearest, least = nil, math.huge
    for _, cell in ipairs(dish.cells) do
        local distance = (cell.position.x - dish.player.position.x) ^ 2 + (cell.position.y - dish.player.position.y) ^ 2
        if cell.behaviour and distance < least then nearest, least = cell, distance end
    end
    return nearest
end

function love.draw()
    local graphics = love.graphics
    graphics.clear(0.08, 0.09, 0.11)
    for _, group in ipairs({ dish.food, dish.cells }) do
        for _, thing in ipairs(group) do
            local x, y = thing.position.x * SCALE, thing.position.y * SCALE
            local name = thing.kind or thing.behaviour or "you"
            graphics.setColor(COLOURS[name])
            graphics.circle("fill", x, y, thing.radius * SCALE)
            if thing.mass then graphics.printf(name, x - 50, y + thing.radius * SCALE + 2, 100, "center") end
        end
    end
    for _, line in ipairs(shows_reasons and dish.world:debug_lines(nearest_bot().id, Dish.DT, 140) or {}) do
        graphics.setColor(line.colour)
        graphics.line(line.from.x * SCALE, line.from.y * SCALE, line.to.x * SCALE, line.to.y * SCALE)
    end
    graphics.setColor(1, 1, 1)
    local help = "Mass %d     Mouse: steer     Tab: a near bot's reasons     R: reload     B: save the last 30 s\n%s"
    graphics.print(help:format(dish.player.mass, message), 10, 8)
    if link then graphics.print((link:status()), 10, graphics.getHeight() - 22) end
end
