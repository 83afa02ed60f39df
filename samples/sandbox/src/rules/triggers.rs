//! Notices what sets effects off, other than actions.

use super::effects::{self, Occasion};
use crate::format::{AttributeId, Trigger};
use crate::game::{Game, Handle, News};

/// Effects that set each other off, such as thorns against thorns, stop after this many exchanges.
const LONGEST_CHAIN: usize = 8;

/// Timers, conditions and touches.
pub fn watch(game: &mut Game) {
    for (index, kind) in game.setup.kinds.iter().enumerate() {
        for (slot, &effect) in kind.effects.iter().enumerate() {
            let on = &game.setup.effects[effect].on;
            let is_watched = match on {
                Trigger::Touch(_) => kind.hits.is_none(),
                Trigger::Enter(_) | Trigger::Leave(_) => true,
                _ => matches!(on, Trigger::Spawn | Trigger::Every(_) | Trigger::Becomes(_) | Trigger::Always),
            };
            for handle in game.state.bodies.handles(index).take_while(|_| is_watched) {
                if !game.spend(1) {
                    return;
                }
                if !game.state.bodies[handle].is_dead {
                    look(game, handle, slot, on);
                }
            }
        }
    }
}

fn look(game: &mut Game, handle: Handle, slot: usize, on: &Trigger) {
    let (tick, body) = (game.state.tick, &game.state.bodies[handle]);
    let mut timer = body.timers[slot];
    let is_set_off = match on {
        Trigger::Touch(kinds) if tick >= timer.ready_at => {
            // The slack finds bodies that collision has just pushed apart.
            for other in game.touching(kinds.iter(), body.position, body.radius * 1.02) {
                if other != handle && [handle, other].iter().all(|&it| !game.state.bodies[it].is_dead) {
                    effects::attempt(game, slot, Occasion::new(handle, Some(other)));
                }
            }
            return;
        }
        Trigger::Spawn => !std::mem::replace(&mut timer.was_set_off, true),
        Trigger::Becomes(condition) => {
            let holds = game.holds(condition, handle);
            !std::mem::replace(&mut timer.was_set_off, holds) && holds
        }
        Trigger::Enter(zone) | Trigger::Leave(zone) => {
            let is_inside = game.setup.zones[*zone].contains(body.position);
            let has_crossed = std::mem::replace(&mut timer.was_set_off, is_inside) != is_inside;
            has_crossed && is_inside == matches!(on, Trigger::Enter(_))
        }
        Trigger::Every(period) if tick >= timer.due_at => {
            let period = game.measure(period, handle);
            timer.due_at = game.after(period);
            std::mem::replace(&mut timer.was_set_off, true)
        }
        // Picking a target is an act, which a stun prevents; regeneration goes on.
        Trigger::Always => {
            let effect = &game.setup.effects[game.kind(handle).effects[slot]];
            effect.target.is_none() || !body.is(AttributeId::STUNNED)
        }
        _ => false,
    };
    game.state.bodies.without_waking(handle).timers[slot] = timer;
    if is_set_off {
        effects::attempt(game, slot, Occasion::new(handle, None));
    }
}

/// For a touch that another rule has found.
pub fn touch(game: &mut Game, own: Handle, other: Handle) {
    let matches = |on: &Trigger| matches!(on, Trigger::Touch(kinds) if kinds.contains(other.kind()));
    effects::set_off(game, Occasion::new(own, Some(other)), matches);
}

/// Hits and deaths, and those that their effects cause in turn.
pub fn answer_news(game: &mut Game) {
    for _ in 0..LONGEST_CHAIN {
        for (news, own, other) in std::mem::take(&mut game.news) {
            let answers = |on: &Trigger| match on {
                Trigger::Hit => news == News::Hit,
                Trigger::Hurt => news == News::Hurt,
                Trigger::Kill => news == News::Kill,
                Trigger::Death => news == News::Death,
                _ => false,
            };
            effects::set_off(game, Occasion::new(own, other), answers);
        }
    }
}
