//! Carrying, catching, throwing and tackling.

use glam::Vec2;
use tropism::level::Blocks;

use super::{Match, holder};
use crate::FlashShape;
use crate::format::{AttributeId, Ball, Modifier};
use crate::game::{Buff, Game, Handle, Throw};
use crate::rules::actions::Act;
use crate::space::Capsule;

/// Seconds before a thrower can catch its own throw.
const LET_GO: f32 = 0.35;

/// `None` if the action is not one of the ball's, or else whether it was carried out.
pub fn attempt(game: &mut Game, act: &Act) -> Option<bool> {
    let rule = game.setup.ball.as_ref().filter(|rule| rule.players.contains(act.by.kind()))?;
    let is_pass = match act.action.as_str() {
        Ball::PASS => true,
        Ball::SHOOT => false,
        Ball::TACKLE => return Some(Match::of(game).is_some_and(|play| tackle(game, play, act.by))),
        _ => return None,
    };
    let Some(play) = Match::of(game).filter(|_| holder(game) == Some(act.by)) else { return Some(false) };
    let velocity = act.occasion().aim(game) * if is_pass { rule.pass_speed } else { rule.shot_speed };
    release(game, play, act.by, velocity, is_pass);
    game.count(if is_pass { "passes" } else { "shots" }, 1);
    Some(true)
}

/// The ball leaves from the thrower's centre, which is where a behaviour aims from.
pub(super) fn release(game: &mut Game, play: Match, thrower: Handle, velocity: Vec2, is_pass: bool) {
    let body = &game.state.bodies[thrower];
    let (from, by, team) = (body.position, body.id, body.team);
    game.state.ball.holder = None;
    game.state.ball.throw = Some(Throw { by, team, tick: game.state.tick, is_pass, off_wall: false });
    let ball = &mut game.state.bodies[play.ball];
    (ball.position, ball.drive, ball.velocity, ball.met_wall) = (from, velocity, velocity, false);
}

pub(super) fn give(game: &mut Game, play: Match, to: Handle) {
    let possession = &mut game.state.ball;
    (possession.holder, possession.held_since, possession.throw) =
        (Some(game.state.bodies[to].id), game.state.tick, None);
    carry(game, play);
}

/// Keeps the ball in front of its holder. One who is stunned or dead drops it.
pub(super) fn carry(game: &mut Game, play: Match) {
    let Some(carrier) = holder(game) else { return };
    let body = &game.state.bodies[carrier];
    if body.is_dead || body.is(AttributeId::STUNNED) {
        return release(game, play, carrier, body.facing * play.rule.pass_speed / 4.0, false);
    }
    let (from, ahead, velocity) = (body.position, body.facing * body.radius, body.velocity);
    let ball = &mut game.state.bodies[play.ball];
    ball.position = game.state.terrain.solids(game.world, Blocks::WALKING).fly(from, ahead, ball.radius).to;
    (ball.drive, ball.velocity, ball.met_wall) = (Vec2::ZERO, velocity, false);
}

/// A loose ball goes to the first player that it passes within reach of.
pub(super) fn catch(game: &mut Game, play: Match) {
    let (tick, throw) = (game.state.tick, game.state.ball.throw);
    if holder(game).is_some() || throw.is_some_and(|throw| throw.tick == tick) {
        return;
    }
    let ball = &game.state.bodies[play.ball];
    let path = Capsule { from: ball.reported.position, to: ball.position, radius: ball.radius + play.rule.reach };
    let thrower = throw.filter(|throw| tick < throw.tick + game.setup.ticks(LET_GO)).map(|throw| throw.by);
    let can_catch = |&player: &Handle| {
        let body = &game.state.bodies[player];
        Some(body.id) != thrower
            && !body.is(AttributeId::STUNNED)
            && path.widened(body.radius).overlap(body.position).is_some()
            && game.state.terrain.solids(game.world, Blocks::WALKING).is_clear(body.position, path.to)
    };
    let players = game.state.bodies.living(&play.rule.players);
    let Some(catcher) = game.nearest(path.from, players.into_iter().filter(can_catch)) else { return };
    let body = &game.state.bodies[catcher];
    if let Some(pass) = throw.filter(|throw| throw.is_pass && throw.by != body.id) {
        if pass.team == body.team {
            game.count(if body.is(AttributeId::HUMAN) { "passes_to_humans" } else { "passes_to_bots" }, 1);
            game.count("passes_completed", 1);
        } else {
            game.count("passes_intercepted", 1);
        }
    }
    give(game, play, catcher);
}

/// Takes the ball from an opponent in range, and stuns them.
fn tackle(game: &mut Game, play: Match, tackler: Handle) -> bool {
    let Some(victim) = holder(game) else { return false };
    let (own, other, possession) = (&game.state.bodies[tackler], &game.state.bodies[victim], &game.state.ball);
    let is_possible = !own.is_friend_of(other)
        && !other.is(AttributeId::INVULNERABLE)
        && own.position.distance(other.position) < play.rule.tackle_range
        && game.state.terrain.solids(game.world, Blocks::WALKING).is_clear(own.position, other.position)
        && !possession.tackle_ready_at.contains_key(&own.id)
        && game.state.tick >= possession.held_since + game.setup.ticks(play.rule.safe_for);
    if !is_possible {
        return false;
    }
    let (id, center, radius) = (own.id, other.position.into(), 2.0 * other.radius);
    let (ready_at, until) = (game.after(play.rule.tackle_cooldown), game.after(play.rule.tackle_stun));
    game.state.ball.tackle_ready_at.insert(id, ready_at);
    let changes = vec![(AttributeId::STUNNED, Modifier::Set, 1.0)];
    game.state.bodies[victim].add_buff(Buff { name: "tackled".to_owned(), until, changes });
    game.flash(tackler, FlashShape::Ring { center, radius });
    game.count("tackles", 1);
    give(game, play, tackler);
    true
}
