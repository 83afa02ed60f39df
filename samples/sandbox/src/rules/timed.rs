//! Effects that take time or can fail, and what their bots are told.

use std::collections::BTreeSet;

use super::effects::{self, Occasion};
use crate::format::{AttributeId, Effect, MAX_BODIES};
use crate::game::{Game, UnderWay};

pub fn begin(game: &mut Game, effect: &Effect, occasion: Occasion) {
    let seconds = effect.takes.as_ref().map_or(0.0, |seconds| game.measure(seconds, occasion));
    let (Occasion { own, target, point, direction }, bodies) = (occasion, &game.state.bodies);
    let (own, target, due) = (bodies[own].id, target.map(|target| bodies[target].id), game.after(seconds));
    if game.state.under_way.len() < MAX_BODIES {
        let cause = game.cause.clone();
        game.state.under_way.push(UnderWay { effect: effect.name.clone(), due, own, target, point, direction, cause });
    }
}

/// Drops what bots have given up in this step.
pub fn cancel(game: &mut Game) {
    let world = &*game.world;
    game.state.under_way.retain(|it| {
        let Some(((action, number), intent)) = it.cause.attempt.as_ref().zip(world.intent(it.own)) else { return true };
        intent.cancelled().all(|cancelled| (cancelled.action, cancelled.number) != (action, *number))
    });
}

/// An attempt fails with any of its effects, and succeeds with the last.
pub fn advance(game: &mut Game) {
    let (mut waiting, mut outcomes) = (Vec::new(), Vec::new());
    for mut it in std::mem::take(&mut game.state.under_way) {
        std::mem::swap(&mut game.cause, &mut it.cause);
        let outcome = outcome(game, &it);
        std::mem::swap(&mut game.cause, &mut it.cause);
        match outcome {
            Some(has_succeeded) => outcomes.extend(it.cause.attempt.map(|attempt| (has_succeeded, it.own, attempt))),
            None => waiting.push(it),
        }
    }
    outcomes.sort();
    let open =
        waiting.iter().filter(|_| !outcomes.is_empty()).filter_map(|it| Some((it.own, it.cause.attempt.as_ref()?)));
    let open: BTreeSet<_> = open.collect();
    for (has_succeeded, bot, attempt) in outcomes.iter().filter(|it| !it.0 || !open.contains(&(it.1, &it.2))) {
        // A reload may have taken the action away.
        game.world.finish(*bot, &attempt.0, attempt.1, *has_succeeded).ok();
    }
    game.state.under_way = waiting;
}

fn outcome(game: &mut Game, it: &UnderWay) -> Option<bool> {
    let (setup, bodies) = (game.setup, &game.state.bodies);
    let living = |id| bodies.find(id).filter(|&handle| !bodies[handle].is_dead);
    let own = living(it.own).filter(|&own| !bodies[own].is(AttributeId::STUNNED));
    let target = it.target.map_or(Some(None), |id| living(id).map(Some));
    let (Some(effect), Some(own), Some(target)) =
        (setup.effects.iter().find(|effect| effect.name == it.effect), own, target)
    else {
        return Some(false);
    };
    let occasion = Occasion { own, target, point: it.point, direction: it.direction };
    if effect.fails_when.as_ref().is_some_and(|has_failed| game.holds(has_failed, occasion)) {
        return Some(false);
    }
    (game.state.tick >= it.due).then(|| effects::take_steps(game, effect, occasion)).map(|()| true)
}
