-- The rules: cells eat pellets and smaller cells, and slow down as they grow.
local Dish = { WIDTH = 2000, HEIGHT = 1500, DT = 1 / 60 }
Dish.__index = Dish

local PERSONALITIES = { "grazer", "hunter", "coward" }
local BOTS, PELLETS, POWERUPS, START_MASS, EAT_RATIO = 15, 250, 3, 20, 1.25
local FOOD = { pellet = { mass = 1, radius = 5 }, powerup = { mass = 15, radius = 11 } }

local function radius_of(mass) return 4 * math.sqrt(mass) end
local function clamp(value, most) return math.max(0, math.min(value, most)) end

local function anywhere() return { x = love.math.random(Dish.WIDTH), y = love.math.random(Dish.HEIGHT) } end

local function covers(cell, thing)
    return (cell.position.x - thing.position.x) ^ 2 + (cell.position.y - thing.position.y) ^ 2 < cell.radius ^ 2
end

function Dish.new(world)
    local self = setmetatable({ world = world, cells = {}, food = {}, eaten = 0 }, Dish)
    world:set_box_bounds(0, 0, Dish.WIDTH, Dish.HEIGHT)
    for id = 1, 1 + BOTS do
        self.cells[id] = { id = id, behaviour = id > 1 and PERSONALITIES[id % #PERSONALITIES + 1] or nil }
        self:spawn_cell(self.cells[id])
    end
    for index = 1, PELLETS + POWERUPS do
        self.food[index] = { id = 1000 + index, kind = index > PELLETS and "powerup" or "pellet" }
        self:spawn_food(self.food[index])
    end
    self.player = self.cells[1]
    return self
end

function Dish:spawn_cell(cell)
    cell.mass, cell.radius, cell.position = START_MASS, radius_of(START_MASS), anywhere()
    cell.velocity, cell.heading = { x = 0, y = 0 }, { x = 0, y = 0 }
    self.world:spawn(cell.id, { tags = { "cell" }, position = cell.position, behaviour = cell.behaviour })
end

function Dish:spawn_food(food)
    food.position, food.radius = anywhere(), FOOD[food.kind].radius
    self.world:spawn(food.id, { tags = { food.kind }, position = food.position, radius = food.radius })
end

function Dish:steer_bots()
    local ids, masses = {}, {}
    for index, cell in ipairs(self.cells) do ids[index], masses[index] = cell.id, cell.mass end
    self.world:set_motions(self.cells)
    self.world:set_numbers("mass", ids, masses)
    self.world:step(Dish.DT)
    -- The game takes only the heading, and sets the speed itself.
    for _, intent in ipairs(self.world:intents()) do self.cells[intent.id].heading = intent.heading end
end

function Dish:feed(cell)
    for _, food in ipairs(self.food) do
        if covers(cell, food) then
            cell.mass = cell.mass + FOOD[food.kind].mass
            self.eaten = self.eaten + 1
            self.world:despawn(food.id)
            self:spawn_food(food)
        end
    end
    for _, other in ipairs(self.cells) do
        if cell.mass >= EAT_RATIO * other.mass and covers(cell, other) then
            cell.mass = cell.mass + other.mass
            self.world:despawn(other.id)
            self:spawn_cell(other)
        end
    end
end

function Dish:tick()
    self:steer_bots()
    for _, cell in ipairs(self.cells) do
        local speed = 520 / cell.mass ^ 0.3
        cell.velocity = { x = cell.heading.x * speed, y = cell.heading.y * speed }
        cell.position.x = clamp(cell.position.x + cell.velocity.x * Dish.DT, Dish.WIDTH)
        cell.position.y = clamp(cell.position.y + cell.velocity.y * Dish.DT, Dish.HEIGHT)
        cell.mass = math.max(START_MASS, cell.mass * (1 - 0.01 * Dish.DT))
        self:feed(cell)
        cell.radius = radius_of(cell.mass)
        self.world:set_radius(cell.id, cell.radius)
    end
end

return Dish
