//! Shrinking bounds, pieces that come and go, and bodies that are obstacles.

use tropism::level::Blocks;

use crate::format::MAX_OBSTACLES;
use crate::game::{Game, Held, Scope};
use crate::space::Capsule;

pub fn update(game: &mut Game) {
    let setup = game.setup;
    let edge = setup.shrink.as_ref().map_or(setup.edge, |shrink| {
        let progress = ((game.state.round_time(setup) - shrink.after) / shrink.over).clamp(0.0, 1.0);
        if progress > 0.0 { setup.edge.scaled(1.0 - (1.0 - shrink.to) * progress) } else { setup.edge }
    });
    if std::mem::replace(&mut game.state.terrain.edge, edge) != edge {
        (0..setup.kinds.len()).for_each(|kind| game.state.bodies.wake(kind));
        game.report_edge();
    }

    let obstacles = (0..setup.kinds.len()).filter(|&kind| setup.kinds[kind].is_obstacle);
    let discs =
        obstacles.flat_map(|kind| game.state.bodies.of(kind)).map(|body| Capsule::disc(body.position, body.radius));
    let discs = discs.take(MAX_OBSTACLES);
    if discs.clone().ne(game.state.terrain.obstacles.iter().copied()) {
        game.state.terrain.obstacles = discs.collect();
        game.report_obstacles();
    }
    for (piece, when) in &setup.switches {
        let held = game.state.tuning.held(Held::Piece(piece));
        let is_on = held.map_or_else(|| game.holds(when, Scope::default()), |held| held != 0.0);
        switch(game, piece, is_on);
    }
}

pub fn switch(game: &mut Game, piece: &str, is_on: bool) {
    let named = game.world.level().named;
    if named.binary_search_by(|it| it.name.as_str().cmp(piece)).is_ok_and(|index| named[index].is_on != is_on) {
        let result = game.world.switch_piece(piece, is_on);
        game.check(result);
        if is_on {
            unbury(game);
        }
    }
}

/// Moves out those on whom a door has shut, or a wall has been drawn.
pub fn unbury(game: &mut Game) {
    for handle in (0..game.setup.kinds.len()).flat_map(|kind| game.state.bodies.handles(kind)).collect::<Vec<_>>() {
        let (body, solids) = (&game.state.bodies[handle], game.state.terrain.solids(game.world, Blocks::WALKING));
        let place = solids.surfaced(body.position, body.radius);
        if place != body.position && !game.flies(handle) {
            game.state.bodies[handle].position = place;
        }
    }
}
