//! What changes merely because time passes.

use crate::FlashShape;
use crate::game::Game;

pub fn fade_flashes(game: &mut Game) {
    let dt = game.setup.dt();
    game.state.flashes.retain_mut(|flash| {
        let seconds = match flash.shape {
            FlashShape::Line { .. } => 0.2,
            FlashShape::Ring { .. } => 0.4,
            FlashShape::Noise { .. } => 0.8,
        };
        flash.progress += dt / seconds;
        flash.progress < 1.0
    });
}

/// Ends buffs, and the lives of bodies that only last a while.
pub fn expire(game: &mut Game) {
    let tick = game.state.tick;
    for handle in game.state.bodies.awake() {
        let body = &mut game.state.bodies[handle];
        body.expire_buffs(tick);
        if body.expires.is_some_and(|end| end <= tick) {
            game.kill(handle, None);
        }
    }
}

/// Keeps up each radius that is a formula.
pub fn resize(game: &mut Game) {
    for (index, kind) in game.setup.kinds.iter().enumerate().filter(|(_, kind)| kind.has_changing_radius()) {
        for handle in game.state.bodies.handles(index) {
            game.state.bodies[handle].radius = game.measure(&kind.radius, handle);
        }
    }
}
