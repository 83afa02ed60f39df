//! What a game writes about entities.

use std::ffi::c_char;

use tropism::{Error, Spawn, World};

use crate::pointers::{many, one, text, texts};
use crate::status::{Outcome, TropismStatus, invalid};
use crate::types::{TropismValue, TropismVec2};
use crate::worlds::{TropismWorld, with};

/// A new entity. Zero is a sound default for every field.
#[repr(C)]
pub struct TropismSpawn {
    pub position: TropismVec2,
    /// In units per second.
    pub velocity: TropismVec2,
    /// The way it travels and faces. Zero means along +x.
    pub heading: TropismVec2,
    pub radius: f32,
    pub team: u16,
    /// What makes it a bot, or null.
    pub behaviour: *const c_char,
    /// What senses find it by.
    pub tags: *const *const c_char,
    pub tag_count: usize,
}

/// Where an entity is, and its velocity in units per second.
#[repr(C)]
pub struct TropismMotion {
    pub id: u64,
    pub position: TropismVec2,
    pub velocity: TropismVec2,
}

/// Adds an entity under the game's own id. An id that is used again inherits nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_spawn(world: TropismWorld, id: u64, spawn: *const TropismSpawn) -> TropismStatus {
    with(world, |it| {
        let spawn = unsafe { one(spawn, "spawn") }?;
        let (behaviour, tags) =
            unsafe { (it.behaviour(spawn.behaviour)?, texts(spawn.tags, spawn.tag_count, "tags")?) };
        let [position, velocity, heading] = [spawn.position, spawn.velocity, spawn.heading].map(Into::into);
        let (team, radius) = (spawn.team, spawn.radius);
        Ok(it.world.spawn(
            id,
            Spawn { tags: &tags, team, position, velocity, heading, radius, behaviour, ..Default::default() },
        )?)
    })
}

/// Removes an entity. Every reference to it now reads as nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_despawn(world: TropismWorld, id: u64) -> TropismStatus {
    with(world, |it| Ok(it.world.despawn(id)?))
}

/// A bulk write checks every entry first, so that a refused one changes nothing.
fn check_entry(world: &World, id: u64, numbers: &[f32]) -> Outcome {
    world.entity(id).ok_or(Error::UnknownEntity(id))?;
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => invalid(format!("entity {id} was given {number}, but numbers must be finite")),
        None => Ok(()),
    }
}

/// Moves many entities.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_motions(
    world: TropismWorld,
    motions: *const TropismMotion,
    count: usize,
) -> TropismStatus {
    with(world, |it| {
        let motions = unsafe { many(motions, count, "motions") }?;
        for &TropismMotion { id, position, velocity } in motions {
            check_entry(&it.world, id, &[position.x, position.y, velocity.x, velocity.y])?;
        }
        Ok(motions.iter().try_for_each(|to| it.world.set_motion(to.id, to.position.into(), to.velocity.into()))?)
    })
}

/// Sets one attribute of many entities, to numbers or to 0 and 1. The two counts must be equal.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_numbers(
    world: TropismWorld,
    attribute: *const c_char,
    ids: *const u64,
    id_count: usize,
    numbers: *const f32,
    number_count: usize,
) -> TropismStatus {
    with(world, |it| {
        if id_count != number_count {
            return invalid(format!("there are {id_count} ids, but {number_count} numbers"));
        }
        let mut entries = unsafe { many(ids, id_count, "ids")?.iter().zip(many(numbers, number_count, "numbers")?) };
        entries.clone().try_for_each(|(&id, &number)| check_entry(&it.world, id, &[number]))?;
        let attribute = it.world.attribute(unsafe { text(attribute, "attribute") }?);
        Ok(entries.try_for_each(|(&id, &number)| it.world.set_attribute(id, attribute, number))?)
    })
}

/// Sets something that behaviours list under `reads`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_attribute(
    world: TropismWorld,
    id: u64,
    attribute: *const c_char,
    value: *const TropismValue,
) -> TropismStatus {
    with(world, |it| {
        let (name, value) = unsafe { (text(attribute, "attribute")?, one(value, "value")?.read()?) };
        let attribute = it.world.attribute(name);
        Ok(it.world.set_attribute(id, attribute, value)?)
    })
}

/// The way that an entity travels. A bot's follows its intent unless it is set.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_heading(world: TropismWorld, id: u64, x: f32, y: f32) -> TropismStatus {
    with(world, |it| Ok(it.world.set_heading(id, [x, y])?))
}

/// The way that an entity looks. A bot's follows its intent unless it is set.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_facing(world: TropismWorld, id: u64, x: f32, y: f32) -> TropismStatus {
    with(world, |it| Ok(it.world.set_facing(id, [x, y])?))
}

/// The size of an entity's body.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_radius(world: TropismWorld, id: u64, radius: f32) -> TropismStatus {
    with(world, |it| Ok(it.world.set_radius(id, radius)?))
}

/// An entity's side.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_team(world: TropismWorld, id: u64, team: u16) -> TropismStatus {
    with(world, |it| Ok(it.world.set_team(id, team)?))
}

/// Replaces an entity's tags.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_tags(
    world: TropismWorld,
    id: u64,
    tags: *const *const c_char,
    count: usize,
) -> TropismStatus {
    with(world, |it| Ok(it.world.set_tags(id, &unsafe { texts(tags, count, "tags") }?)?))
}

/// Gives an entity another behaviour, or with null, none. It starts afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_behaviour(
    world: TropismWorld,
    id: u64,
    behaviour: *const c_char,
) -> TropismStatus {
    with(world, |it| Ok(it.world.set_behaviour(id, unsafe { it.behaviour(behaviour) }?)?))
}

/// Gives one bot a list of entities, such as those that it can see. It stands until it is supplied again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_supply(
    world: TropismWorld,
    id: u64,
    list: *const c_char,
    ids: *const u64,
    count: usize,
) -> TropismStatus {
    with(world, |it| unsafe { Ok(it.world.supply(id, text(list, "list")?, many(ids, count, "ids")?)?) })
}
