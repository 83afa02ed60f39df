//! Carries out what bots, scripts and a person ask for, or refuses it.

use glam::Vec2;

use super::ball;
use super::effects::{self, Occasion};
use crate::format::{AttributeId, Trigger};
use crate::game::{Game, Handle};
use crate::stats;

/// An action that someone wants done.
pub struct Order {
    pub by: Handle,
    pub action: String,
    pub direction: Option<Vec2>,
    pub target: Option<Handle>,
    pub point: Option<Vec2>,
    pub is_from_bot: bool,
}

impl Order {
    pub fn new(by: Handle, action: &str) -> Self {
        Self { by, action: action.to_owned(), direction: None, target: None, point: None, is_from_bot: false }
    }

    pub fn occasion(&self) -> Occasion {
        Occasion { own: self.by, target: self.target, point: self.point, direction: self.direction }
    }
}

pub fn carry_out(game: &mut Game, orders: &[Order]) {
    for order in orders {
        let is_done = attempt(game, order);
        if is_done {
            finish_combos(game, order);
        }
        if !order.is_from_bot {
            continue;
        }
        if let Some(tally) = game.tally(order.by) {
            stats::add(if is_done { &mut tally.actions } else { &mut tally.refused }, &order.action, 1);
        }
        if !is_done {
            let result = game.world.refuse(game.state.bodies[order.by].id, &order.action);
            game.check(result);
        }
    }
}

/// An action that nothing in the arena listens for succeeds: it may only be a shout.
fn attempt(game: &mut Game, order: &Order) -> bool {
    let body = &game.state.bodies[order.by];
    if body.is_dead || body.is(AttributeId::STUNNED) || ball::is_kicking_off(game) {
        return false;
    }
    let by_ball = ball::attempt(game, order);
    if by_ball == Some(false) {
        return false;
    }
    let by_effects =
        effects::set_off(game, order.occasion(), |on| matches!(on, Trigger::Action(name) if *name == order.action));
    by_ball.or(by_effects).unwrap_or(true)
}

fn finish_combos(game: &mut Game, order: &Order) {
    let (setup, tick) = (game.setup, game.state.tick);
    if !game.kind(order.by).effects.iter().any(|&effect| matches!(setup.effects[effect].on, Trigger::Combo { .. })) {
        return;
    }
    let mut recent = std::mem::take(&mut game.state.bodies[order.by].recent_actions);
    if recent.len() == Trigger::LONGEST_COMBO {
        recent.remove(0);
    }
    recent.push((order.action.clone(), tick));
    let is_complete = |on: &Trigger| {
        let Trigger::Combo { actions, within } = on else { return false };
        let last = &recent[recent.len().saturating_sub(actions.len())..];
        last.iter().map(|(name, _)| name).eq(actions) && tick - last[0].1 <= setup.ticks(*within)
    };
    if effects::set_off(game, order.occasion(), is_complete) == Some(true) {
        recent.clear();
    }
    game.state.bodies[order.by].recent_actions = recent;
}
