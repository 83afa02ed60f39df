//! The rules, one to a module, and the order in which they apply.

mod actions;
mod ageing;
mod ball;
mod bots;
mod collision;
mod deeds;
mod driving;
mod eating;
mod effects;
mod ground;
mod hud;
mod movement;
mod placing;
mod player;
mod poking;
mod projectiles;
mod rounds;
mod scripts;
mod selecting;
mod spawning;
mod timed;
mod triggers;
mod waves;

pub use collision::COLLISION_CHECKS;
pub use hud::hud;
pub use poking::poke;

use tropism::World;
use tropism::record::RunHash;

use crate::PlayerInput;
use crate::format::Setup;
use crate::game::{Game, Held};

/// Sets up tick 0.
pub fn begin(game: &mut Game) {
    rounds::begin(game);
    prepare_next_step(game);
}

/// Brings the field in line with a reloaded arena.
pub fn resume(game: &mut Game, before: &Setup) {
    game.report_level(Some(before));
    ground::unbury(game);
    ground::update(game);
    spawning::follow_edits(game, before);
    prepare_next_step(game);
}

pub fn step(game: &mut Game, input: &PlayerInput, decide: fn(&mut World, f32) -> Result<(), tropism::Error>) {
    let result = decide(game.world, game.setup.dt());
    game.check(result);
    // Before any bot dies, and its intent goes with it.
    let mut run_hash = RunHash(game.state.run_hash);
    run_hash.add(game.world);
    game.state.run_hash = run_hash.0;
    game.state.tick += 1;
    ageing::fade_flashes(game);

    timed::cancel(game);
    let person = player::in_control(game, input);
    let mut acts = bots::follow_intents(game, person);
    scripts::play(game, person, &mut acts);
    player::obey(game, person, input, &mut acts);
    let is_in_play = !is_clear(game);
    if is_in_play {
        ball::hold_for_kick_off(game);
    }

    movement::advance(game);
    collision::separate(game);
    game.cache.index_bodies(game.setup, game.state);

    ageing::expire(game);
    actions::carry_out(game, acts);
    timed::advance(game);
    if is_in_play {
        ball::play(game);
    }
    projectiles::strike(game);
    eating::feed(game);
    triggers::watch(game);
    triggers::answer_news(game);
    game.clear_dead();

    if is_in_play {
        waves::advance(game);
        rounds::advance(game);
    }
    prepare_next_step(game);
    game.update_hash();
}

fn is_clear(game: &Game) -> bool {
    game.state.tuning.held(Held::Clear).is_some()
}

fn prepare_next_step(game: &mut Game) {
    if !is_clear(game) {
        spawning::release(game);
    }
    ageing::resize(game);
    ground::update(game);
    player::choose(game);
    ball::mark_players(game);
    hud::update_scoreboard(game);
    game.report_changes();
}
