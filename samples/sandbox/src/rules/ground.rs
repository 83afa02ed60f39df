//! Shrinking bounds, and bodies that are obstacles.

use crate::format::MAX_WALLS;
use crate::game::Game;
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
    // Obstacle bodies for which there is no room block nothing.
    let walls = setup.walls.iter().copied().chain(discs).take(MAX_WALLS);
    if walls.clone().ne(game.state.terrain.walls.iter().copied()) {
        game.state.terrain.walls = walls.collect();
        game.report_walls();
    }
}
