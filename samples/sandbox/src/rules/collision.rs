//! Pushes overlapping bodies apart. Pairs come from a uniform grid whose cells are as wide as the
//! biggest body.

use glam::Vec2;
use tropism::level::Blocks;

use crate::Shape;
use crate::game::{Game, Handle};
use crate::space::{greater, unit_at};

/// Counts the pairs that the grid could not rule out.
pub const COLLISION_CHECKS: &str = "collision_checks";

/// Parting one pair can press another together, so the same pairs are gone over again.
const PASSES: usize = 8;
const MOST_NEIGHBOURS: usize = 32;
const GOLDEN_ANGLE: f32 = 2.399_963;

pub fn separate(game: &mut Game) {
    let Some(kinds) = &game.setup.collision else { return };
    let solids = game.state.bodies.living(kinds);
    let bodies = solids.iter().map(|&handle| &game.state.bodies[handle]);
    let widest = bodies.clone().map(|body| 2.0 * body.radius).fold(0.0, greater);
    game.cache.solids.fill(&game.setup.edge, widest, bodies.map(|body| body.position));
    let pairs = game.cache.solids.pairs(MOST_NEIGHBOURS);
    game.count(COLLISION_CHECKS, pairs.len());
    for _ in 0..PASSES {
        if pairs.iter().filter(|&&(a, b)| part(game, solids[a], solids[b])).count() == 0 {
            break;
        }
    }
}

/// Whether they overlapped. The smaller gives way more.
fn part(game: &mut Game, first: Handle, second: Handle) -> bool {
    let (a, b) = (&game.state.bodies[first], &game.state.bodies[second]);
    let (offset, reach) = (b.position - a.position, a.radius + b.radius);
    let are_boxes = game.kind(first).shape == Shape::Box && game.kind(second).shape == Shape::Box;
    let depth = reach - if are_boxes { offset.abs().max_element() } else { offset.length() };
    if depth <= reach * 1e-3 {
        return false;
    }
    // Bodies on one spot fan out by their ids.
    let apart = offset.try_normalize().unwrap_or_else(|| unit_at(((a.id + 7 * b.id) % 1024) as f32 * GOLDEN_ANGLE));
    let apart = match are_boxes {
        true if apart.x.abs() >= apart.y.abs() => Vec2::new(apart.x.signum(), 0.0),
        true => Vec2::new(0.0, apart.y.signum()),
        false => apart,
    };
    let first_share = b.radius / reach;
    for (handle, share) in [(first, -first_share), (second, 1.0 - first_share)] {
        if !game.kind(handle).is_obstacle {
            let body = &mut game.state.bodies[handle];
            body.position = game.state.terrain.solids(game.world, Blocks::WALKING).slide(
                body.position,
                apart * depth * share,
                body.radius,
            );
        }
    }
    true
}
