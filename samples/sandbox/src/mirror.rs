//! Kinds and bodies for a world that another game has filled.

use std::collections::BTreeMap;

use tropism::{Bounds, Problems, World};
use tropism_text::SourceFile;

use crate::format::{AttributeId, Formula, Kind, Setup, TEAM_COLOURS, usual_radius};
use crate::game::{Attribute, Body, State};
use crate::space::Edge;
use crate::{Arena, Shape};

pub fn reflect(name: &str, world: &World, dt: f32, frame: Bounds) -> (Arena, State) {
    let mut setup = bare_setup(name, world, dt, frame);
    // Things come before bots, so that they are drawn under them.
    let mut sorts: BTreeMap<(Option<usize>, &[String]), Vec<Body>> = BTreeMap::new();
    for entity in world.entities() {
        let numbers = world.attributes(Some(entity.id)).filter_map(|(name, value)| Some((name, value.number()?)));
        let attributes = numbers.filter_map(|(name, value)| Some(Attribute::new(attribute(&mut setup, name)?, value)));
        let body = Body {
            id: entity.id,
            position: entity.position.into(),
            velocity: entity.velocity.into(),
            facing: entity.facing.into(),
            radius: entity.radius,
            team: entity.team,
            attributes: attributes.collect(),
            ..Body::default()
        };
        let behaviour = world.intent(entity.id).map(|intent| intent.behaviour().index());
        sorts.entry((behaviour, entity.tags)).or_default().push(body);
    }
    let (ids, behaviours): (Vec<_>, Vec<_>) = world.behaviours().map(|(id, behaviour)| (id, behaviour.clone())).unzip();
    for (&(behaviour, tags), bodies) in &sorts {
        let name = match behaviour {
            Some(index) => behaviours[index].name().to_owned(),
            None if tags.is_empty() => "entity".to_owned(),
            None => tags.join(" "),
        };
        setup.kinds.push(plain_kind(name, behaviour, tags, bodies.iter().any(|body| body.team != 0)));
    }
    let mut state = State::new(&setup, 0, ids);
    (state.tick, state.epoch) = (world.tick(), (world.tick(), world.time()));
    for (kind, bodies) in sorts.into_values().enumerate() {
        bodies.into_iter().for_each(|body| _ = state.bodies.add(kind, body));
    }
    (Arena::new(setup, behaviours), state)
}

fn attribute(setup: &mut Setup, name: &str) -> Option<AttributeId> {
    if AttributeId::find(&setup.attributes, name).is_none() && setup.attributes.len() < usize::from(u16::MAX) {
        setup.attributes.push(name.to_owned());
    }
    AttributeId::find(&setup.attributes, name)
}

fn bare_setup(name: &str, world: &World, dt: f32, frame: Bounds) -> Setup {
    Setup {
        sources: vec![SourceFile::new(name, "")],
        warnings: Problems::default(),
        doc: String::new(),
        seed: 0,
        tick_rate: ((1.0 / dt + 0.5) as u32).max(1),
        body_radius: usual_radius(world.behaviours().map(|(_, behaviour)| behaviour)),
        watch: None,
        params: Vec::new(),
        presets: Vec::new(),
        edge: match world.level().bounds.unwrap_or(frame) {
            Bounds::Circle { center, radius } => Edge::Circle { center: center.into(), radius },
            other => Edge::Box { min: other.corners()[0].into(), max: other.corners()[1].into() },
        },
        shrink: None,
        walls: world.level().walls.iter().map(|&wall| wall.into()).collect(),
        level: Default::default(),
        switches: Vec::new(),
        floor: Default::default(),
        routes: Vec::new(),
        zones: Vec::new(),
        globals: Vec::new(),
        scoreboard: Vec::new(),
        scorers: Default::default(),
        attributes: Vec::new(),
        ceilings: Vec::new(),
        kinds: Vec::new(),
        spawns: Vec::new(),
        player: None,
        effects: Vec::new(),
        collision: None,
        eating: None,
        waves: None,
        rounds: None,
        ball: None,
    }
}

/// Without teams to go by, its colour depends on its name alone, so it is the same at every tick.
fn plain_kind(name: String, behaviour: Option<usize>, tags: &[String], has_teams: bool) -> Kind {
    let pick = name.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521) % TEAM_COLOURS.len();
    Kind {
        label: if behaviour.is_some() { name.clone() } else { String::new() },
        name,
        tags: tags.to_vec(),
        team: None,
        shape: Shape::Circle,
        colour: (!has_teams).then_some(TEAM_COLOURS[pick]),
        radius: Formula::constant(0.0),
        attributes: Vec::new(),
        behaviour,
        params: Vec::new(),
        script: Vec::new(),
        speed: Formula::constant(0.0),
        pace: Formula::constant(1.0),
        moves_by_heading: false,
        chassis: None,
        drift: None,
        drag: 0.0,
        bounces: false,
        lasts: None,
        is_obstacle: false,
        hits: None,
        effects: Vec::new(),
    }
}
