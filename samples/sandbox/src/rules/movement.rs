//! Moves bodies. Those that steer slide along walls; those that coast stop or bounce.

use glam::Vec2;
use tropism::level::Blocks;

use crate::format::AttributeId;
use crate::game::{Game, Handle};
use crate::space::FARTHEST;

/// Drag stops a body once it is slower than this share of its radius each second.
const AT_REST: f32 = 0.1;

pub fn advance(game: &mut Game) {
    for handle in game.state.bodies.awake() {
        let (kind, tick) = (game.kind(handle), game.state.tick);
        let pace = game.measure(&kind.pace, handle);
        let body = &mut game.state.bodies[handle];
        body.shove = body.shove.filter(|shove| tick <= shove.until);
        let own = if body.is(AttributeId::STUNNED) { Vec2::ZERO } else { body.drive * pace };
        let velocity =
            body.shove.map_or(own, |shove| shove.velocity).clamp(Vec2::splat(-FARTHEST), Vec2::splat(FARTHEST));
        let coasts = !kind.is_driven() && game.state.player != Some(body.id) && body.shove.is_none();
        let is_goal = game.setup.ball.as_ref().is_some_and(|ball| ball.goals.contains(handle.kind()));
        if kind.is_obstacle || (is_goal && coasts) {
            body.velocity = Vec2::ZERO;
        } else if coasts && velocity != Vec2::ZERO {
            coast(game, handle, velocity);
        } else {
            walk(game, handle, velocity);
            let body = &mut game.state.bodies[handle];
            // A wall takes a car's momentum.
            if kind.chassis.is_some() && body.velocity != velocity && pace > 0.0 {
                body.drive = body.velocity / pace;
            }
        }
    }
}

fn walk(game: &mut Game, handle: Handle, velocity: Vec2) {
    let (body, dt) = (&mut game.state.bodies[handle], game.setup.dt());
    let (start, travel) = (body.position, velocity * dt);
    body.position = game.state.terrain.solids(game.world, Blocks::WALKING).slide(start, travel, body.radius);
    // Dividing would add rounding noise to the velocity of a body that nothing stopped.
    let real = if body.position == start + travel { velocity } else { (body.position - start) / dt };
    body.velocity = real.clamp_length_max(velocity.length());
    body.met_wall = false;
}

fn coast(game: &mut Game, handle: Handle, velocity: Vec2) {
    let (kind, dt) = (game.kind(handle), game.setup.dt());
    let blocks = if game.flies(handle) { Blocks::SHOTS } else { Blocks::WALKING };
    let body = &mut game.state.bodies[handle];
    let moved = game.state.terrain.solids(game.world, blocks).fly(body.position, velocity * dt, body.radius);
    let redirect = |velocity: Vec2| match moved.met.filter(|normal| normal.dot(velocity) < 0.0) {
        Some(normal) if kind.bounces => velocity.reflect(normal),
        Some(normal) => velocity.reject_from_normalized(normal),
        None => velocity,
    };
    let kept = libm::expf(-kind.drag * dt);
    (body.position, body.met_wall) = (moved.to, moved.met.is_some());
    (body.drive, body.velocity) = (redirect(body.drive) * kept, redirect(velocity) * kept);
    body.facing = body.drive.normalize_or(body.facing);
    if kind.drag > 0.0 && body.drive.length() < AT_REST * body.radius {
        (body.drive, body.velocity) = (Vec2::ZERO, Vec2::ZERO);
    }
}
