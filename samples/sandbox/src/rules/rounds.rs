//! Clears the arena and sets it up again when a round is over. Scores carry on.

use super::{ball, ground, spawning};
use crate::game::{Game, Scope, Stage};

pub fn begin(game: &mut Game) {
    for kind in 0..game.setup.kinds.len() {
        for handle in game.state.bodies.handles(kind).rev() {
            game.remove(handle);
        }
    }
    game.state.round.begin_next(game.state.tick);
    game.state.wave = Stage::default();
    game.state.wave.begin_next(game.state.tick);
    game.report_level(None);
    ground::update(game);
    ball::reset(game);
    (0..game.setup.spawns.len()).for_each(|spawn| spawning::book(game, spawn));
}

pub fn advance(game: &mut Game) {
    let Some(rounds) = &game.setup.rounds else { return };
    if game.state.round.next_at.is_none() && game.holds(&rounds.until, Scope::default()) {
        game.state.round.next_at = Some(game.after(rounds.pause));
        game.count("rounds_finished", 1);
    }
    if game.state.round.next_at.is_some_and(|tick| tick <= game.state.tick) {
        begin(game);
    }
}
