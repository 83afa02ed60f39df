//! Carries a running game over to an edited arena, matching everything by name.

use tropism::{BehaviourId, Value};

use super::bodies::Bodies;
use super::body::{Attribute, ScriptPlace, Timer};
use super::lifecycle::starting_value;
use super::state::Spawner;
use super::{Body, Game, Handle, Origin};
use crate::format::{AttributeId, Formula, Kind, Setup};
use crate::{Arena, BehaviourStats};

pub fn migrate(game: &mut Game, old: &Arena, new: &Arena) {
    let (before, setup) = (&*old.setup, game.setup);
    if before.tick_rate != setup.tick_rate {
        game.state.epoch = (game.state.tick, game.state.time(before));
    }
    let old_behaviours = carry_behaviours(game, old, new);
    let old_spawners = std::mem::take(&mut game.state.spawners);
    let carried =
        |name: &str| before.spawn_called(name).map(|index| Spawner { alive: 0, ..old_spawners[index].clone() });
    game.state.spawners = setup.spawns.iter().map(|spawn| carried(&spawn.name).unwrap_or_default()).collect();
    for (name, _) in before.globals.iter().filter(|(name, _)| setup.globals.iter().all(|(kept, _)| kept != name)) {
        let result = game.world.set_global(name, Value::Nothing);
        game.check(result);
    }

    let kinds: Vec<Option<usize>> =
        before.kinds.iter().map(|old| setup.kinds.iter().position(|kind| kind.name == old.name)).collect();
    let old_bodies = std::mem::replace(&mut game.state.bodies, Bodies::new(&setup.kinds));
    for kind in (0..kinds.len()).filter(|&old| old_bodies.is_awake(old)).filter_map(|old| kinds[old]) {
        game.state.bodies.wake(kind);
    }
    for (old_kind, body) in old_bodies.into_all() {
        let was = Was { setup: before, kind: &before.kinds[old_kind], origin: body.origin };
        if let Some(handle) = rehouse(game, &was, kinds[old_kind], body) {
            carry_attributes(game, &was, handle);
            carry_traits(game, &was, handle);
            carry_mind(game, &was, was.kind.behaviour.map(|index| old_behaviours[index]), handle);
            game.enrol(handle);
            game.report_body(handle);
            game.report_attributes(handle);
        }
    }
}

/// What a body was before the reload.
struct Was<'a> {
    setup: &'a Setup,
    kind: &'a Kind,
    origin: Option<Origin>,
}

/// Returns the ids that the old arena's behaviours had.
fn carry_behaviours(game: &mut Game, old: &Arena, new: &Arena) -> Vec<BehaviourId> {
    let old_ids = std::mem::take(&mut game.state.behaviours);
    let old_tallies = std::mem::take(&mut game.state.totals.behaviours);
    for behaviour in new.behaviours() {
        let (id, tally) = match old.index_of(behaviour.path()) {
            Some(index) => (old_ids[index], old_tallies[index].clone()),
            None => {
                // A world never drops a behaviour, so one that comes back takes its old place.
                let before = game.world.behaviours().find(|(_, it)| it.path() == behaviour.path()).map(|(id, _)| id);
                (before.unwrap_or_else(|| game.world.add_behaviour(behaviour)), BehaviourStats::default())
            }
        };
        if game.world.behaviour(id).is_some_and(|running| running.sources().ne(behaviour.sources())) {
            let result = game.world.reload(id, behaviour);
            game.check(result);
        }
        game.state.behaviours.push(id);
        game.state.totals.behaviours.push(tally);
    }
    old_ids
}

/// Files a body under its new kind and spawn, or takes it away if it has lost either.
fn rehouse(game: &mut Game, was: &Was, kind: Option<usize>, body: Body) -> Option<Handle> {
    let origin = was.origin.and_then(|origin| {
        let spawn = game.setup.spawn_called(&was.setup.spawns[usize::from(origin.spawn)].name)?;
        Some(Origin { spawn: spawn as u16, ..origin })
    });
    let belongs = |&kind: &usize| match origin {
        Some(origin) => game.setup.spawns[usize::from(origin.spawn)].kind_of(origin.member) == kind,
        None => was.origin.is_none(),
    };
    let kind = kind.filter(belongs);
    if let Some(origin) = origin {
        let spawner = &mut game.state.spawners[usize::from(origin.spawn)];
        match kind {
            Some(_) => spawner.alive += 1,
            None => drop(spawner.waiting.insert((game.state.tick, origin.member))),
        }
    }
    if kind.is_none() {
        let result = game.world.despawn(body.id);
        game.check(result);
    }
    Some(game.state.bodies.add(kind?, Body { origin, ..body }))
}

/// An attribute keeps its value unless its starting value was edited.
fn carry_attributes(game: &mut Game, was: &Was, handle: Handle) {
    let (setup, kind) = (game.setup, game.kind(handle));
    let renamed = |id| AttributeId::find(&setup.attributes, was.setup.attribute_name(id)).filter(|&id| kind.has(id));
    let body = game.state.bodies.without_waking(handle);
    let (body_id, origin, old) = (body.id, body.origin, std::mem::take(&mut body.attributes));
    for buff in &mut body.buffs {
        buff.changes.retain_mut(|change| renamed(change.0).map(|id| change.0 = id).is_some());
    }
    for lost in old.iter().filter(|attribute| renamed(attribute.id).is_none()) {
        let attribute = game.world.attribute(was.setup.attribute_name(lost.id));
        let result = game.world.set_attribute(body_id, attribute, Value::Nothing);
        game.check(result);
    }
    for &(id, ref usual) in &kind.attributes {
        let formula = starting_value(setup, origin, id, usual);
        let is_unedited = |(_, (old_id, old_usual)): &(&Attribute, &(AttributeId, Formula))| {
            renamed(*old_id) == Some(id)
                && starting_value(was.setup, was.origin, *old_id, old_usual).text == formula.text
        };
        let attribute = match old.iter().zip(&was.kind.attributes).find(is_unedited) {
            Some((kept, _)) => Attribute { id, ..kept.clone() },
            None => Attribute::new(id, game.number(formula, handle)),
        };
        game.state.bodies.without_waking(handle).attributes.push(attribute);
    }
    game.state.bodies.without_waking(handle).apply_buffs();
}

/// Size, team, lifetime, drift, script and timers.
fn carry_traits(game: &mut Game, was: &Was, handle: Handle) {
    let (setup, kind) = (game.setup, game.kind(handle));
    let differs = |old: &Option<Formula>, new: &Option<Formula>| {
        old.as_ref().map(|it| &it.text) != new.as_ref().map(|it| &it.text)
    };
    let radius = (kind.radius.text != was.kind.radius.text).then(|| game.measure(&kind.radius, handle));
    let expires = differs(&was.kind.lasts, &kind.lasts).then(|| game.end_of_life(handle));
    let lost_its_driver = was.kind.is_driven() && !kind.is_driven();
    let drift = (lost_its_driver || differs(&was.kind.drift, &kind.drift))
        .then(|| kind.drift.as_ref().map_or(0.0, |speed| game.measure(speed, handle)));

    let body = game.state.bodies.without_waking(handle);
    body.radius = radius.unwrap_or(body.radius);
    body.expires = expires.unwrap_or(body.expires);
    if let Some(speed) = drift {
        body.drive = body.facing * speed;
        body.velocity = body.drive;
    }
    body.team = match body.origin {
        Some(origin) => setup.spawns[usize::from(origin.spawn)].team.or(kind.team).unwrap_or(0),
        None => kind.team.unwrap_or(body.team),
    };
    if kind.script != was.kind.script {
        body.script = ScriptPlace::default();
    }
    let timer = |&effect: &usize| {
        let same = was.kind.effects.iter().position(|&old| was.setup.effects[old].name == setup.effects[effect].name);
        same.map_or(Timer::default(), |index| body.timers[index])
    };
    body.timers = kind.effects.iter().map(timer).collect();
}

/// Tags, behaviour, params and route.
fn carry_mind(game: &mut Game, was: &Was, old_behaviour: Option<BehaviourId>, handle: Handle) {
    let (kind, id) = (game.kind(handle), game.state.bodies[handle].id);
    let behaviour = kind.behaviour.map(|index| game.state.behaviours[index]);
    let mut result = Ok(());
    if kind.tags != was.kind.tags {
        result = game.world.set_tags(id, &kind.tags.iter().map(String::as_str).collect::<Vec<_>>());
    }
    if behaviour != old_behaviour {
        result = result.and(game.world.set_behaviour(id, behaviour));
    } else {
        for (name, _) in was.kind.params.iter().filter(|(name, _)| kind.params.iter().all(|(kept, _)| kept != name)) {
            // The behaviour may have lost the param in the same reload.
            game.world.clear_bot_param(id, name).ok();
        }
    }
    if was.origin.is_some_and(|origin| was.setup.spawns[usize::from(origin.spawn)].route.is_some()) {
        result = result.and(game.world.set_attribute(id, game.cache.route, Value::Nothing));
    }
    game.check(result);
    game.report_settings(handle);
}
