//! Carrying out a person's pokes.

use glam::Vec2;
use tropism::Value;
use tropism_text::{did_you_mean, quoted, with_hint};

use super::placing::{self, Request};
use super::{ground, triggers};
use crate::format::{AttributeId, Place};
use crate::game::{Birth, Game, Handle, Held};
use crate::{Error, Poke};

pub fn poke(game: &mut Game, poke: &Poke) -> Result<(), Error> {
    // A restored game has no index yet, and must go the same way.
    game.cache.index_bodies(game.setup, game.state);
    carry_out(game, poke)?;
    triggers::answer_news(game);
    game.clear_dead();
    super::prepare_next_step(game);
    Ok(())
}

fn carry_out(game: &mut Game, poke: &Poke) -> Result<(), Error> {
    let setup = game.setup;
    match poke {
        Poke::Attribute { body, name, value } => {
            let (handle, id) = (find(game, *body)?, AttributeId::find(&setup.attributes, name));
            match id.filter(|&id| game.kind(handle).has(id)) {
                Some(id) => game.set_attribute(handle, id, number(name, value)?, None),
                None => poke.apply_to_world(game.world)?,
            }
        }
        Poke::Global { name, value } if setup.globals.iter().any(|it| it.0 == *name) => {
            let held = (*value != Value::Nothing).then(|| number(name, value)).transpose()?;
            game.state.tuning.hold(Held::Global(name), held);
        }
        Poke::Switch { piece, is_on } => {
            poke.apply_to_world(game.world)?;
            ground::unbury(game);
            if setup.switches.iter().any(|it| it.0 == *piece) {
                game.state.tuning.hold(Held::Piece(piece), is_on.map(f32::from));
            }
        }
        Poke::Move { body, to } => {
            let handle = find(game, *body)?;
            let to = room_near(game, point(*to)?, game.state.bodies[handle].radius);
            let body = &mut game.state.bodies[handle];
            (body.position, body.shove) = (to, None);
        }
        Poke::Spawn { kind, at } => spawn(game, kind, point(*at)?)?,
        Poke::Remove { body } => _ = game.remove(find(game, *body)?),
        Poke::Clear => {
            game.state.tuning.hold(Held::Clear, Some(1.0));
            for kind in (0..setup.kinds.len()).filter(|&kind| !setup.kinds[kind].is_obstacle) {
                game.state.bodies.handles(kind).rev().for_each(|handle| _ = game.remove(handle));
            }
        }
        _ => poke.apply_to_world(game.world)?,
    }
    Ok(())
}

fn spawn(game: &mut Game, name: &str, at: Vec2) -> Result<(), Error> {
    let kinds = &game.setup.kinds;
    let Some(kind) = kinds.iter().position(|kind| kind.name == name) else {
        let hint = did_you_mean(name, kinds.iter().map(|kind| kind.name.as_str()));
        return Err(Error::Runtime(with_hint(&format!("the arena has no kind called {}", quoted(name)), &hint)));
    };
    let usual = game.setup.spawns.iter().filter(|spawn| spawn.kinds.contains(&kind)).find_map(|spawn| spawn.team);
    let birth = Birth { team: kinds[kind].team.or(usual).unwrap_or(0), ..Birth::default() };
    let spawned = game.spawn(kind, birth, |game, radius| room_near(game, at, radius));
    spawned.map(drop).ok_or_else(|| Error::Runtime("the arena is full".to_owned()))
}

fn room_near(game: &mut Game, point: Vec2, radius: f32) -> Vec2 {
    placing::choose(game, &Place::Points(vec![point]), Request { radius, ..Request::default() })
}

fn find(game: &Game, id: u64) -> Result<Handle, Error> {
    game.state.bodies.find(id).ok_or_else(|| Error::Runtime(format!("there is no body #{id}")))
}

fn point(at: [f32; 2]) -> Result<Vec2, Error> {
    Some(Vec2::from(at)).filter(|at| at.is_finite()).ok_or_else(|| Error::Runtime("that is not a place".to_owned()))
}

fn number(name: &str, value: &Value) -> Result<f32, Error> {
    match *value {
        Value::Number(number) if number.is_finite() => Ok(number),
        Value::Bool(is_on) => Ok(is_on.into()),
        _ => Err(Error::Runtime(format!("{} holds a number, not {value}", quoted(name)))),
    }
}
