//! A scene for `tropism decide`, and the world that it describes.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value as Json;
use tropism::contract::{Contract, InputKind, ValueType};
use tropism::{Behaviour, Bounds, Error, Event, Order, Spawn, Value, Wall, World};
use tropism_text::{did_you_mean, quoted};

use super::run::MAX_TICKS;
use super::scene_level::SceneLevel;
use super::scene_reader::{Entries, Finite, Mistake, Point, Whole};
use crate::platform::JsonFormat;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a scene, like {\"agents\": […], \"entities\": […]}")]
pub struct Scene {
    #[serde(default, rename = "format")]
    _format: JsonFormat,
    pub agents: Vec<Whole<u64>>,
    entities: Vec<Entity>,
    bounds: Option<Vec<Finite>>,
    #[serde(default)]
    time: f64,
    #[serde(default = "one_frame")]
    pub dt: Finite,
    #[serde(default = "one_tick")]
    pub ticks: Whole<u64>,
    #[serde(default)]
    seed: Whole<u64>,
    #[serde(default)]
    params: Entries,
    preset: Option<String>,
    #[serde(default)]
    probes: Vec<Point>,
    #[serde(default)]
    walls: Vec<SceneWall>,
    pub level: Option<SceneLevel>,
    #[serde(default)]
    globals: Entries,
    #[serde(default)]
    events: Vec<SceneEvent>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an entity, like {\"id\": 1, \"pos\": [0, 0]}")]
struct Entity {
    id: Whole<u64>,
    pos: Point,
    #[serde(default)]
    tags: Vec<String>,
    #[serde(default)]
    vel: Point,
    #[serde(default)]
    heading: Point,
    #[serde(default)]
    radius: Finite,
    #[serde(default)]
    team: Whole<u16>,
    #[serde(default)]
    attrs: Entries,
    #[serde(default)]
    memory: Entries,
    /// The first is in force, and the rest wait.
    #[serde(default)]
    orders: Vec<SceneOrder>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an order, like {\"name\": \"go\", \"with\": {\"place\": [0, 0]}}")]
struct SceneOrder {
    name: String,
    #[serde(default)]
    with: Entries,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a wall, like {\"from\": [0, 0], \"to\": [100, 0]}")]
struct SceneWall {
    from: Point,
    to: Point,
    #[serde(default)]
    radius: Finite,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an event, like {\"name\": \"noise\", \"pos\": [0, 0], \"range\": 300}")]
struct SceneEvent {
    name: String,
    pos: Point,
    range: Finite,
    /// When it is heard.
    #[serde(default)]
    tick: Whole<u64>,
    source: Option<Whole<u64>>,
    #[serde(default)]
    team: Whole<u16>,
    #[serde(default)]
    value: Finite,
    place: Option<Point>,
}

fn one_frame() -> Finite {
    Finite(1.0 / 60.0)
}

fn one_tick() -> Whole<u64> {
    Whole(1)
}

/// Blames a refusal on a key of the scene.
fn at(key: &str) -> impl Fn(Error) -> Mistake {
    move |error| Mistake::at(key, error.to_string())
}

impl Scene {
    /// The world just before the first tick.
    pub fn set_up(&self, behaviour: &Behaviour) -> Result<World, Mistake> {
        let agents = self.check()?;
        let mut world = World::new(self.seed.0);
        let id = world.add_behaviour(behaviour);
        world.set_preset(self.preset.as_deref()).map_err(at("preset"))?;
        for (name, json) in &self.params.0 {
            let number = match value_like(Some(ValueType::Number), name, json)? {
                Value::Bool(is_on) => f32::from(is_on),
                other => other.number().ok_or_else(|| Mistake::at(name, "a param cannot be `null`"))?,
            };
            world.set_param(id, name, number).map_err(at(name))?;
        }
        for entity in &self.entities {
            let spawn = Spawn {
                tags: &entity.tags.iter().map(String::as_str).collect::<Vec<_>>(),
                team: entity.team.0,
                position: entity.pos.0,
                velocity: entity.vel.0,
                heading: entity.heading.0,
                radius: entity.radius.0,
                behaviour: agents.contains(&entity.id.0).then_some(id),
                ..Default::default()
            };
            world
                .spawn(entity.id.0, spawn)
                .map_err(|error| Mistake::at("entities", error.to_string()).of(entity.id.0))?;
        }
        let contract = behaviour.contract();
        self.set_level(&mut world, behaviour, &contract)?;
        world.skip(self.time).map_err(at("time"))?;
        for entity in &self.entities {
            entity.set_details(&mut world, &contract).map_err(|mistake| mistake.of(entity.id.0))?;
        }
        Ok(world)
    }

    /// Returns the agents.
    fn check(&self) -> Result<BTreeSet<u64>, Mistake> {
        if let Some((key, _)) = [("time", self.time), ("dt", self.dt.0.into())].iter().find(|(_, it)| *it < 0.0) {
            return Err(Mistake::at(key, format!("`{key}` cannot be negative")));
        }
        if self.ticks.0 > MAX_TICKS {
            return Err(Mistake::at("ticks", format!("`ticks` can be at most {MAX_TICKS}")));
        }
        if let Some(event) = self.events.iter().find(|event| event.tick.0 >= self.ticks.0) {
            let message =
                format!("the event {} is at tick {}, after the scene has ended", quoted(&event.name), event.tick.0);
            return Err(Mistake::at("events", message + "; raise `ticks`"));
        }
        let entities: BTreeSet<u64> = self.entities.iter().map(|entity| entity.id.0).collect();
        let mut agents = BTreeSet::new();
        for &Whole(id) in &self.agents {
            if !entities.contains(&id) {
                return Err(Mistake::at("agents", format!("agent {id} is not among the `entities`")));
            }
            if !agents.insert(id) {
                return Err(Mistake::at("agents", format!("agent {id} is listed twice")));
            }
        }
        Ok(agents)
    }

    fn set_level(&self, world: &mut World, behaviour: &Behaviour, contract: &Contract) -> Result<(), Mistake> {
        let bounds = match self.bounds.as_deref() {
            None => None,
            Some([a, b, c, d]) => Some(Bounds::Box { min: [a.0, b.0], max: [c.0, d.0] }),
            Some(_) => return Err(Mistake::at("bounds", "`bounds` is four numbers: [min x, min y, max x, max y]")),
        };
        world.set_bounds(bounds).map_err(at("bounds"))?;
        if let Some(level) = &self.level {
            let level = level.read(bounds).map_err(|error| Mistake::at("level", error.to_string()))?;
            world.set_level(&level).map_err(at("level"))?;
        }
        // A scene asks what a bot decides, so none is kept waiting for a route.
        world.set_planning_budget(u32::MAX).map_err(at("agents"))?;
        let wall = |wall: &SceneWall| Wall { from: wall.from.0, to: wall.to.0, radius: wall.radius.0 };
        world.set_walls(&self.walls.iter().map(wall).collect::<Vec<_>>()).map_err(at("walls"))?;
        for (name, json) in &self.globals.0 {
            if behaviour.globals().iter().all(|(known, _)| known != name) {
                let hint = did_you_mean(name, behaviour.globals().iter().map(|(known, _)| known.as_str()));
                return Err(at(name)(Error::UnknownName { kind: "global", name: name.clone(), hint }));
            }
            let wanted = type_of(contract, InputKind::Global, name);
            world.set_global(name, value_like(wanted, name, json)?).map_err(at(name))?;
        }
        Ok(())
    }

    /// Tags and attributes that go unread only for their capitals, spaces or punctuation.
    pub fn slips(&self, contract: &Contract) -> Vec<String> {
        let bare = |name: &str| name.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
        let tags: BTreeSet<_> = self.entities.iter().flat_map(|entity| &entity.tags).collect();
        let attributes = self.entities.iter().flat_map(|entity| entity.attrs.0.iter().map(|(name, _)| name)).collect();
        let mut slips = Vec::new();
        for (kind, noun, written) in [(InputKind::Tag, "tag", tags), (InputKind::Attribute, "attribute", attributes)] {
            let read = || contract.inputs.iter().filter(|input| input.kind == kind).map(|input| &input.name);
            for name in written.into_iter().filter(|&name| read().all(|known| known != name)) {
                slips.extend(read().find(|known| bare(known) == bare(name)).map(|meant| {
                    format!("the behaviour reads no {noun} {}; did you mean {}?", quoted(name), quoted(meant))
                }));
            }
        }
        slips
    }

    pub fn probes(&self) -> Vec<[f32; 2]> {
        self.probes.iter().map(|point| point.0).collect()
    }

    pub fn emit_events(&self, world: &mut World, tick: u64) -> Result<(), Error> {
        self.events.iter().filter(|event| event.tick.0 == tick).try_for_each(|event| {
            world.emit(Event {
                name: event.name.clone(),
                position: event.pos.0,
                range: event.range.0,
                source: event.source.map(|source| source.0),
                team: event.team.0,
                value: event.value.0,
                place: event.place.map(|place| place.0),
                ..Default::default()
            })
        })
    }

    /// Agents take their intent's velocity, and everything moves. The step has already turned them.
    pub fn move_entities(&self, world: &mut World) -> Result<(), Error> {
        for &Entity { id: Whole(id), vel, .. } in &self.entities {
            let velocity = world.intent(id).map_or(vel.0, |intent| intent.velocity());
            let position = world.entity(id).ok_or(Error::UnknownEntity(id))?.position;
            world.set_motion(id, [0, 1].map(|axis| position[axis] + velocity[axis] * self.dt.0), velocity)?;
        }
        Ok(())
    }
}

impl Entity {
    fn set_details(&self, world: &mut World, contract: &Contract) -> Result<(), Mistake> {
        for (name, json) in &self.attrs.0 {
            if let wanted @ Some(_) = type_of(contract, InputKind::Attribute, name) {
                let attribute = world.attribute(name);
                world.set_attribute(self.id.0, attribute, value_like(wanted, name, json)?).map_err(at("entities"))?;
            }
        }
        for (name, json) in &self.memory.0 {
            world.set_memory(self.id.0, name, value_like(None, name, json)?).map_err(at(name))?;
        }
        for SceneOrder { name, with } in &self.orders {
            let values = with.0.iter().map(|(key, json)| Ok((key.as_str(), value_like(None, key, json)?)));
            let values = &values.collect::<Result<Vec<_>, Mistake>>()?;
            world
                .order(self.id.0, Order { name, values, is_queued: true, ..Order::default() })
                .map_err(at("orders"))?;
        }
        Ok(())
    }
}

fn type_of(contract: &Contract, kind: InputKind, name: &str) -> Option<ValueType> {
    contract.inputs.iter().find(|input| input.kind == kind && input.name == name)?.value_type
}

/// The runtime would pass over a value of another type than it reads, so that is a mistake here.
fn value_like(read_as: Option<ValueType>, name: &str, json: &Json) -> Result<Value, Mistake> {
    let point = |json: &Json| Point::deserialize(json).ok().map(|point| point.0);
    let value = match json {
        Json::Null => Some(Value::Nothing),
        Json::Bool(value) => Some(Value::Bool(*value)),
        Json::Number(_) => Finite::deserialize(json).ok().map(|number| Value::Number(number.0)),
        Json::Array(items) => {
            point(json).map(Value::Vector).or_else(|| items.iter().map(point).collect::<Option<_>>().map(Value::Path))
        }
        Json::Object(keys) => {
            Whole::deserialize(&json["entity"]).ok().filter(|_| keys.len() == 1).map(|id| Value::Entity(id.0))
        }
        Json::String(_) => None,
    };
    let (wanted, fits) = match read_as {
        Some(ValueType::Number | ValueType::Bool) => {
            ("a finite number, `true` or `false`", matches!(value, Some(Value::Number(_) | Value::Bool(_))))
        }
        Some(ValueType::Vector) => ("a point like [10, 20]", matches!(value, Some(Value::Vector(_)))),
        Some(ValueType::Entity) => ("an entity like {\"entity\": 7}", matches!(value, Some(Value::Entity(_)))),
        Some(ValueType::Path) => ("a list of points like [[0, 0], [10, 20]]", matches!(value, Some(Value::Path(_)))),
        _ => ("a finite number, `true`, `false`, a point, a list of points or {\"entity\": id}", true),
    };
    let mistake =
        || Mistake::at(name, format!("{} should be {wanted}, not {}", quoted(name), quoted(&json.to_string())));
    value.filter(|_| fits || json.is_null()).ok_or_else(mistake)
}
