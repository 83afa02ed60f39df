//! Bodies that act out a list of cues, over and over.

use glam::Vec2;

use super::actions::Act;
use crate::format::Cue;
use crate::game::{Game, Handle};

pub fn play(game: &mut Game, person: Option<Handle>, acts: &mut Vec<Act>) {
    for (index, kind) in game.setup.kinds.iter().enumerate().filter(|(_, kind)| !kind.script.is_empty()) {
        for handle in game.state.bodies.handles(index).filter(|&handle| person != Some(handle)) {
            let place = game.state.bodies[handle].script;
            game.state.bodies[handle].drive = Vec2::ZERO;
            if game.state.tick >= place.waiting_until && perform(game, handle, &kind.script[place.cue as usize], acts) {
                game.state.bodies[handle].script.cue = (place.cue + 1) % kind.script.len() as u32;
            }
        }
    }
}

/// True once the cue is done.
fn perform(game: &mut Game, handle: Handle, cue: &Cue, acts: &mut Vec<Act>) -> bool {
    match cue {
        Cue::GoTo(point) => {
            let (speed, dt) = (game.measure(&game.kind(handle).speed, handle), game.setup.dt());
            // Bounds that have shrunk must not leave it walking at the edge for ever.
            let body = &mut game.state.bodies[handle];
            let offset = game.state.terrain.edge.confine(*point, body.radius) - body.position;
            body.drive = (offset / dt).clamp_length_max(speed);
            body.facing = offset.normalize_or(body.facing);
            return offset.length() <= speed * dt;
        }
        Cue::Wait(seconds) => game.state.bodies[handle].script.waiting_until = game.after(*seconds),
        Cue::Do(action) => acts.push(Act::new(handle, action)),
    }
    true
}
