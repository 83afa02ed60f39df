//! Some spawns come again each time that the last of their members is gone.

use super::spawning;
use crate::game::Game;

pub fn advance(game: &mut Game) {
    let Some(waves) = &game.setup.waves else { return };
    let mut spawners = waves.spawns.iter().map(|&spawn| &game.state.spawners[spawn]);
    if !spawners.all(|spawner| spawner.alive == 0 && spawner.waiting.is_empty()) {
        game.state.wave.next_at = None;
        return;
    }
    let after_pause = game.after(waves.pause);
    if game.state.tick >= *game.state.wave.next_at.get_or_insert(after_pause) {
        game.state.wave.begin_next(game.state.tick);
        game.count("waves_cleared", 1);
        waves.spawns.iter().for_each(|&spawn| spawning::book(game, spawn));
    }
}
