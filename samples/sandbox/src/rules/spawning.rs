//! Puts each spawn's members into the arena when they are due.

use std::ops::Range;

use glam::Vec2;

use super::ground;
use super::placing::{self, Request};
use crate::format::{MAX_BODIES, Setup};
use crate::game::{Birth, Game, Handle, Origin, Scope};

/// Books every member of a spawn afresh, as at the start of a round or a wave.
pub fn book(game: &mut Game, spawn: usize) {
    let wanted = count(game, spawn);
    game.state.spawners[spawn].waiting.clear();
    game.state.spawners[spawn].wanted = wanted;
    queue(game, spawn, 0..wanted, game.setup.spawns[spawn].after);
}

fn count(game: &mut Game, spawn: usize) -> u32 {
    let spawners = &game.state.spawners;
    let others = spawners.iter().map(|spawner| spawner.wanted).sum::<u32>() - spawners[spawn].wanted;
    let asked = game.measure(&game.setup.spawns[spawn].count, Scope::default()) as u32;
    asked.min((MAX_BODIES as u32).saturating_sub(others))
}

fn queue(game: &mut Game, spawn: usize, members: Range<u32>, after: f32) {
    for (place, member) in members.enumerate() {
        let due = game.after(after + place as f32 * game.setup.spawns[spawn].every);
        game.state.spawners[spawn].waiting.insert((due, member));
    }
}

pub fn release(game: &mut Game) {
    for (index, spawn) in game.setup.spawns.iter().enumerate() {
        let mut made_obstacle = false;
        while let Some(&(due, member)) = game.state.spawners[index].waiting.first() {
            if due > game.state.tick || !game.holds(&spawn.when, Scope::default()) {
                break;
            }
            let (kind, origin) = (spawn.kind_of(member), Origin { spawn: index as u16, member });
            let team = spawn.team.or(game.setup.kinds[kind].team).unwrap_or(0);
            let birth = Birth { team, facing: spawn.facing, origin: Some(origin), ..Birth::default() };
            if game.spawn(kind, birth, |game, radius| starting_place(game, origin, radius)).is_none() {
                break;
            }
            game.state.spawners[index].waiting.pop_first();
            made_obstacle |= game.setup.kinds[kind].is_obstacle;
        }
        if made_obstacle {
            ground::update(game);
        }
    }
}

fn starting_place(game: &mut Game, origin: Origin, radius: f32) -> Vec2 {
    let spawn = &game.setup.spawns[usize::from(origin.spawn)];
    let request = Request { radius, member: origin.member, clear_of: spawn.clear_of.as_ref(), ..Request::default() };
    placing::choose(game, &spawn.at, request)
}

/// Puts a body back where its spawn would put it.
pub fn send_home(game: &mut Game, handle: Handle) {
    let body = &game.state.bodies[handle];
    if let Some(origin) = body.origin {
        game.state.bodies[handle].position = starting_place(game, origin, body.radius);
    }
}

/// After a reload: starts new spawns, and applies each edited `count`, `at` and `respawn`.
pub fn follow_edits(game: &mut Game, before: &Setup) {
    let mut present = vec![Vec::new(); game.setup.spawns.len()];
    let mut old_places = vec![None; game.setup.spawns.len()];
    for (index, spawn) in game.setup.spawns.iter().enumerate() {
        let Some(old) = before.spawn_called(&spawn.name).map(|old| &before.spawns[old]) else {
            book(game, index);
            continue;
        };
        old_places[index] = Some(&old.at);
        if old.count.text != spawn.count.text {
            let wanted = count(game, index);
            let had = std::mem::replace(&mut game.state.spawners[index].wanted, wanted);
            game.state.spawners[index].waiting.retain(|&(_, member)| member < wanted);
            queue(game, index, had..wanted, 0.0);
        }
    }
    for kind in 0..game.setup.kinds.len() {
        for handle in game.state.bodies.handles(kind).rev() {
            let Some(Origin { spawn, member }) = game.state.bodies[handle].origin else { continue };
            let spawn = usize::from(spawn);
            present[spawn].push(member);
            if member >= game.state.spawners[spawn].wanted {
                game.remove(handle);
            } else if old_places[spawn].is_some_and(|old| !old.is_same_for(member, &game.setup.spawns[spawn].at)) {
                send_home(game, handle);
            }
        }
    }
    for (index, mut present) in
        present.into_iter().enumerate().filter(|&(at, _)| game.setup.spawns[at].respawn.is_some())
    {
        let spawner = &mut game.state.spawners[index];
        present.extend(spawner.waiting.iter().map(|&(_, member)| member));
        present.sort_unstable();
        let lost = (0..spawner.wanted).filter(|member| present.binary_search(member).is_err());
        spawner.waiting.extend(lost.map(|member| (game.state.tick, member)));
    }
}
