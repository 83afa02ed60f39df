//! Carries out what bots, scripts and a person ask for, or refuses it.

use glam::Vec2;

use super::ball;
use super::effects::{self, Occasion};
use crate::format::{AttributeId, Trigger};
use crate::game::{Cause, Game, Handle};
use crate::stats;

/// An action that someone wants done.
pub struct Act {
    pub by: Handle,
    pub action: String,
    pub direction: Option<Vec2>,
    pub target: Option<Handle>,
    pub point: Option<Vec2>,
    pub cause: Cause,
    pub is_from_bot: bool,
}

impl Act {
    pub fn new(by: Handle, action: &str) -> Self {
        Self {
            by,
            action: action.to_owned(),
            direction: None,
            target: None,
            point: None,
            cause: Cause::default(),
            is_from_bot: false,
        }
    }

    pub fn occasion(&self) -> Occasion {
        Occasion { own: self.by, target: self.target, point: self.point, direction: self.direction }
    }
}

pub fn carry_out(game: &mut Game, acts: Vec<Act>) {
    for mut act in acts {
        let (act, under_way) = (&mut act, game.state.under_way.len());
        game.cause = std::mem::take(&mut act.cause);
        let is_done = attempt(game, act);
        if is_done {
            finish_combos(game, act);
        }
        let awaited = std::mem::take(&mut game.cause).attempt;
        if let Some((action, attempt)) = awaited.filter(|_| is_done && game.state.under_way.len() == under_way) {
            let result = game.world.finish(game.state.bodies[act.by].id, &action, attempt, true);
            game.check(result.map(drop));
        }
        if !act.is_from_bot {
            continue;
        }
        if let Some(tally) = game.tally(act.by) {
            stats::add(if is_done { &mut tally.actions } else { &mut tally.refused }, &act.action, 1);
        }
        if !is_done {
            let result = game.world.refuse(game.state.bodies[act.by].id, &act.action);
            game.check(result);
        }
    }
}

/// An action that nothing in the arena listens for succeeds: it may only be a shout.
fn attempt(game: &mut Game, act: &Act) -> bool {
    let body = &game.state.bodies[act.by];
    if body.is_dead || body.is(AttributeId::STUNNED) || ball::is_kicking_off(game) {
        return false;
    }
    let by_ball = ball::attempt(game, act);
    if by_ball == Some(false) {
        return false;
    }
    let by_effects =
        effects::set_off(game, act.occasion(), |on| matches!(on, Trigger::Action(name) if *name == act.action));
    by_ball.or(by_effects).unwrap_or(true)
}

fn finish_combos(game: &mut Game, act: &Act) {
    let (setup, tick) = (game.setup, game.state.tick);
    if !game.kind(act.by).effects.iter().any(|&effect| matches!(setup.effects[effect].on, Trigger::Combo { .. })) {
        return;
    }
    let mut recent = std::mem::take(&mut game.state.bodies[act.by].recent_actions);
    if recent.len() == Trigger::LONGEST_COMBO {
        recent.remove(0);
    }
    recent.push((act.action.clone(), tick));
    let is_complete = |on: &Trigger| {
        let Trigger::Combo { actions, within } = on else { return false };
        let last = &recent[recent.len().saturating_sub(actions.len())..];
        last.iter().map(|(name, _)| name).eq(actions) && tick - last[0].1 <= setup.ticks(*within)
    };
    if effects::set_off(game, act.occasion(), is_complete) == Some(true) {
        recent.clear();
    }
    game.state.bodies[act.by].recent_actions = recent;
}
