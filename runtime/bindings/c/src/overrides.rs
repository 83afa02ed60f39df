//! Tuning bots while the game runs.

use std::ffi::c_char;

use crate::pointers::{optional_text, text};
use crate::status::TropismStatus;
use crate::worlds::{TropismWorld, with};

/// Overrides a param for every bot of a behaviour, present and future. A switch is 0 or 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_param(
    world: TropismWorld,
    behaviour: *const c_char,
    name: *const c_char,
    value: f32,
) -> TropismStatus {
    with(world, |it| {
        let (behaviour, name) = unsafe { (text(behaviour, "behaviour")?, text(name, "name")?) };
        Ok(it.world.set_param(it.world.find_behaviour(behaviour)?, name, value)?)
    })
}

/// Gives every behaviour the params of its preset of this name, or with null, those of its file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_preset(world: TropismWorld, name: *const c_char) -> TropismStatus {
    with(world, |it| Ok(it.world.set_preset(unsafe { optional_text(name, "name") }?)?))
}

/// Undoes `tropism_set_param`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_clear_param(
    world: TropismWorld,
    behaviour: *const c_char,
    name: *const c_char,
) -> TropismStatus {
    with(world, |it| {
        let (behaviour, name) = unsafe { (text(behaviour, "behaviour")?, text(name, "name")?) };
        Ok(it.world.clear_param(it.world.find_behaviour(behaviour)?, name)?)
    })
}

/// Overrides a param for one bot. This comes before `tropism_set_param`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_set_bot_param(
    world: TropismWorld,
    id: u64,
    name: *const c_char,
    value: f32,
) -> TropismStatus {
    with(world, |it| Ok(it.world.set_bot_param(id, unsafe { text(name, "name") }?, value)?))
}

/// Undoes `tropism_set_bot_param`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_clear_bot_param(world: TropismWorld, id: u64, name: *const c_char) -> TropismStatus {
    with(world, |it| Ok(it.world.clear_bot_param(id, unsafe { text(name, "name") }?)?))
}

/// Makes a bot think only in one step of every `steps`, from 1 to 3,600. In between, its intent stands.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_set_think_interval(world: TropismWorld, id: u64, steps: u32) -> TropismStatus {
    with(world, |it| Ok(it.world.set_think_interval(id, steps)?))
}
