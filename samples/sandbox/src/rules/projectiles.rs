//! A projectile ends at the first foe or wall on its way, however fast it flies.

use glam::Vec2;

use super::triggers;
use crate::format::KindSet;
use crate::game::{Game, Handle};
use crate::space::Capsule;

pub fn strike(game: &mut Game) {
    for (index, kind) in game.setup.kinds.iter().enumerate() {
        let Some(victims) = &kind.hits else { continue };
        // Those fired this tick have not flown yet.
        for handle in game.state.bodies.handles(index).take(game.cache.index(index).grid.len()) {
            if game.state.bodies[handle].is_dead {
                continue;
            }
            let victim = first_on_path(game, handle, victims);
            if let Some(victim) = victim {
                triggers::touch(game, handle, victim);
            }
            if victim.is_some() || (game.state.bodies[handle].met_wall && !kind.bounces) {
                game.kill(handle, None);
            }
        }
    }
}

fn first_on_path(game: &mut Game, handle: Handle, victims: &KindSet) -> Option<Handle> {
    let body = &game.state.bodies[handle];
    // A little extra reaches an obstacle, at whose surface the flight has stopped.
    let (from, to, radius) =
        (body.reported.position, body.position, body.radius * 1.01 + game.setup.body_radius / 100.0);
    let near = game.touching(victims.iter(), Vec2::midpoint(from, to), from.distance(to) / 2.0 + radius);
    let (bodies, path) = (&game.state.bodies, Capsule { from, to, radius });
    let is_struck = |&other: &Handle| {
        let target = &bodies[other];
        !bodies[handle].is_friend_of(target) && path.widened(target.radius).overlap(target.position).is_some()
    };
    game.nearest(from, near.into_iter().filter(is_struck))
}
