//! What the rules take for granted about a game. A checksum shows that a save is as it was written, but
//! a recording from elsewhere may have been written wrongly.

use tropism::World;

use super::{Body, State};
use crate::BehaviourStats;
use crate::format::{Kind, MAX_BODIES, MAX_OBSTACLES, Setup};
use crate::space::{Capsule, FARTHEST};

/// No run counts this far, and below it nothing overflows.
const MAX_COUNT: u64 = 1 << 60;

pub fn is_sound(state: &State, setup: &Setup, behaviours: usize, world: &World) -> bool {
    let State { tick, bodies, spawners, totals, .. } = state;
    let all = || (0..setup.kinds.len()).flat_map(|kind| bodies.of(kind).iter().map(move |body| (kind, body)));
    let counts = totals.behaviours.iter().flat_map(counts).chain(totals.effects.values().copied());
    let past = [state.epoch.0, state.round.began, state.ball.held_since];
    *tick == world.tick()
        && counts.chain([*tick, state.last_id, state.ball.rest.1]).all(|count| count < MAX_COUNT)
        && past.into_iter().chain(state.ball.throw.map(|throw| throw.tick)).all(|then| then <= *tick)
        && state.epoch.1.is_finite()
        && [state.behaviours.len(), totals.behaviours.len()] == [behaviours; 2]
        && spawners.len() == setup.spawns.len()
        && spawners.iter().map(|spawner| u64::from(spawner.wanted)).sum::<u64>() <= MAX_BODIES as u64
        && state.under_way.iter().flat_map(|it| [it.point, it.direction]).flatten().all(|vector| vector.is_finite())
        && is_terrain_sound(state)
        && bodies.is_sound(setup.kinds.len())
        && all().all(|(kind, body)| is_body_sound(body, &setup.kinds[kind], state, setup))
        && {
            let mut alive = vec![0; spawners.len()];
            all().filter_map(|(_, body)| body.origin).for_each(|origin| alive[usize::from(origin.spawn)] += 1);
            spawners.iter().map(|spawner| spawner.alive).eq(alive)
        }
}

fn counts(tally: &BehaviourStats) -> impl Iterator<Item = u64> {
    let actions = tally.actions.values().chain(tally.refused.values()).copied();
    actions.chain([tally.spawns, tally.deaths, tally.kills, tally.switches])
}

fn is_size(size: f32) -> bool {
    (0.0..=FARTHEST).contains(&size)
}

fn is_terrain_sound(State { terrain, .. }: &State) -> bool {
    let (min, max) = terrain.edge.extent();
    let is_wall = |wall: &Capsule| wall.from.is_finite() && wall.to.is_finite() && is_size(wall.radius);
    (max - min).is_finite()
        && min.cmple(max).all()
        && terrain.obstacles.len() <= MAX_OBSTACLES
        && terrain.obstacles.iter().all(is_wall)
}

fn is_body_sound(body: &Body, kind: &Kind, state: &State, setup: &Setup) -> bool {
    let buffed = body.buffs.iter().flat_map(|buff| &buff.changes).map(|change| change.0);
    body.id <= state.last_id
        && [body.position, body.velocity, body.drive, body.facing].iter().all(|vector| vector.is_finite())
        && is_size(body.radius)
        && body.timers.len() == kind.effects.len()
        && body.attributes.iter().map(|it| it.id).chain(buffed).all(|id| id.index() < setup.attributes.len())
        && body.origin.is_none_or(|origin| usize::from(origin.spawn) < setup.spawns.len())
        && (body.script.cue as usize) < kind.script.len().max(1)
        && body.recent_actions.iter().all(|&(_, tick)| tick <= state.tick)
}
