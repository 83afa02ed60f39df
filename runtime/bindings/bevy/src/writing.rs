//! From components to the runtime. Only what has changed is written, except motion.

use bevy::prelude::*;
use tropism::{Spawn, Value};

use crate::{Attributes, Body, Bot, Bots, Params, Plane, ThinkInterval, Velocity, Warnings};

type Sensed<'a> = (Entity, Ref<'a, Body>, &'a Transform, &'a Velocity, Option<&'a mut Attributes>);

pub(crate) fn bodies(
    mut all: Query<Sensed>,
    mut written: Local<Vec<Entity>>,
    plane: Res<Plane>,
    mut bots: ResMut<Bots>,
    mut warnings: ResMut<Warnings>,
) {
    // A disabled entity drops out of the query, and no component is removed.
    written.drain(..).filter(|&entity| !all.contains(entity)).for_each(|gone| _ = bots.despawn(gone.to_bits()));
    for (entity, body, transform, velocity, attributes) in &mut all {
        written.push(entity);
        let (id, position, velocity) =
            (entity.to_bits(), plane.flatten(transform.translation).into(), velocity.0.into());
        let (tags, team, radius) =
            (|| body.tags.iter().map(String::as_str).collect::<Vec<_>>(), body.team, body.radius);
        if bots.entity(id).is_none() {
            warnings.check(bots.spawn(id, Spawn { tags: &tags(), team, position, velocity, radius, ..default() }));
            attributes.into_iter().for_each(|mut attributes| attributes.set_changed());
            continue;
        }
        warnings.check(bots.set_motion(id, position, velocity));
        if body.is_changed() {
            warnings.check(bots.set_tags(id, &tags()).and(bots.set_team(id, team)).and(bots.set_radius(id, radius)));
        }
    }
}

type NewAttributes = (With<Body>, Or<(Changed<Attributes>, Added<Body>)>);

pub(crate) fn attributes(
    changed: Query<(Entity, &Attributes), NewAttributes>,
    mut bots: ResMut<Bots>,
    mut warnings: ResMut<Warnings>,
) {
    for (entity, attributes) in &changed {
        let stale = bots.attributes(Some(entity.to_bits())).filter(|(name, _)| !attributes.contains_key(*name));
        let cleared: Vec<_> = stale.map(|(name, _)| (name.to_owned(), Value::Nothing)).collect();
        for (name, value) in cleared.iter().map(|(name, value)| (name, value)).chain(attributes.iter()) {
            let attribute = bots.attribute(name);
            warnings.check(bots.set_attribute(entity.to_bits(), attribute, value.clone()));
        }
    }
}

type Mind<'a> = (Entity, Ref<'a, Bot>, Ref<'a, Params>, Option<Ref<'a, ThinkInterval>>);

pub(crate) fn behaviours(all: Query<Mind, With<Body>>, mut bots: ResMut<Bots>, mut warnings: ResMut<Warnings>) {
    if bots.behaviours().next().is_none() {
        return;
    }
    for (entity, bot, params, interval) in &all {
        let id = entity.to_bits();
        let running = bots.intent(id).map(|intent| intent.behaviour());
        let is_changed = bot.is_changed() || params.is_changed() || interval.as_ref().is_some_and(|it| it.is_changed());
        if running.is_some() && !is_changed {
            continue;
        }
        let Some(wanted) = warnings.check(bots.find_behaviour(&bot.behaviour)) else { continue };
        if running != Some(wanted) {
            warnings.check(bots.set_behaviour(id, Some(wanted)));
        } else if let Some(behaviour) = bots.behaviour(wanted).cloned() {
            for param in behaviour.params().iter().filter(|param| !params.contains_key(&param.name)) {
                warnings.check(bots.clear_bot_param(id, &param.name));
            }
        }
        for (name, &value) in params.iter() {
            warnings.check(bots.set_bot_param(id, name, value));
        }
        if let Some(interval) = interval {
            warnings.check(bots.set_think_interval(id, interval.0));
        }
    }
}

// An entity that goes before its first tick was never written, so these may be refused.

pub(crate) fn remove_body(removed: On<Remove, Body>, mut bots: ResMut<Bots>) {
    bots.despawn(removed.entity.to_bits()).ok();
}

pub(crate) fn remove_bot(removed: On<Remove, Bot>, mut bots: ResMut<Bots>) {
    bots.set_behaviour(removed.entity.to_bits(), None).ok();
}

pub(crate) fn remove_think_interval(removed: On<Remove, ThinkInterval>, mut bots: ResMut<Bots>) {
    bots.set_think_interval(removed.entity.to_bits(), 1).ok();
}
