//! A ball, two sides and goals. The ball's flight is ordinary movement, with its kind's `drag`
//! and `bounces`.

mod goals;
mod handling;

use glam::Vec2;

pub use handling::attempt;

use crate::format::{AttributeId, Ball};
use crate::game::{Game, Handle, Possession};

/// The ball rule's settings and the ball in play.
#[derive(Clone, Copy)]
struct Match<'a> {
    rule: &'a Ball,
    ball: Handle,
}

impl<'a> Match<'a> {
    fn of(game: &Game<'a>) -> Option<Self> {
        let rule = game.setup.ball.as_ref()?;
        let ball = game.state.bodies.handles(rule.kind).find(|&ball| !game.state.bodies[ball].is_dead)?;
        Some(Self { rule, ball })
    }
}

fn holder(game: &Game) -> Option<Handle> {
    game.state.bodies.find(game.state.ball.holder?)
}

/// Nobody has the ball, and play starts after the kick-off pause.
pub fn reset(game: &mut Game) {
    let Some(rule) = &game.setup.ball else { return };
    let kick_off_at = game.after(rule.kick_off);
    game.state.ball = Possession { kick_off_at, rest: (Vec2::ZERO, kick_off_at), ..Possession::default() };
}

pub fn is_kicking_off(game: &Game) -> bool {
    game.setup.ball.is_some() && game.state.tick < game.state.ball.kick_off_at
}

pub fn hold_for_kick_off(game: &mut Game) {
    if let Some(rule) = game.setup.ball.as_ref().filter(|_| is_kicking_off(game)) {
        for player in game.state.bodies.living(&rule.players) {
            game.state.bodies[player].drive = Vec2::ZERO;
        }
    }
}

pub fn play(game: &mut Game) {
    let Some(play) = Match::of(game) else { return };
    handling::carry(game, play);
    if !goals::referee(game, play) && !is_kicking_off(game) {
        handling::catch(game, play);
        goals::keep_moving(game, play);
    }
}

/// Sets what behaviours read: `has_ball`, `can_tackle`, and the ball's team.
pub fn mark_players(game: &mut Game) {
    let Some(rule) = &game.setup.ball else { return };
    let play = Match::of(game);
    let holder = holder(game).filter(|holder| play.is_some() && rule.players.contains(holder.kind()));
    game.state.ball.holder = holder.map(|holder| game.state.bodies[holder].id);
    game.state.ball.tackle_ready_at.retain(|_, ready_at| *ready_at > game.state.tick + 1);
    for player in game.state.bodies.living(&rule.players) {
        let body = &mut game.state.bodies[player];
        let can_tackle = !game.state.ball.tackle_ready_at.contains_key(&body.id) && !body.is(AttributeId::STUNNED);
        body.set_base(AttributeId::HAS_BALL, f32::from(holder == Some(player)));
        body.set_base(AttributeId::CAN_TACKLE, f32::from(can_tackle));
        game.state.totals.score.entry(body.team).or_default();
    }
    if let Some(play) = play {
        game.state.bodies[play.ball].team = holder.map_or(0, |holder| game.state.bodies[holder].team);
    }
}
