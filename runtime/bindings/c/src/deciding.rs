//! Stepping, and reading what the bots decided.

use std::ffi::c_char;

use tropism::{Error, Intent, World};

use crate::pointers::{lend, output, text};
use crate::status::{Failure, Outcome, TROPISM_ERROR_UNKNOWN_NAME, TropismStatus};
use crate::types::{Names, TropismValue, TropismVec2};
use crate::worlds::{Hosted, TropismWorld, with};

/// What a bot decided in the last step.
#[repr(C)]
pub struct TropismIntent {
    pub id: u64,
    /// In units per second.
    pub velocity: TropismVec2,
    /// The way to travel, as a unit vector. It is kept while the bot stands still.
    pub heading: TropismVec2,
    /// The way to look, as a unit vector.
    pub facing: TropismVec2,
    /// Where it is going, for a game with its own navigation, if `has_destination`.
    pub destination: TropismVec2,
    /// The full name of its innermost state, or "" if it has none.
    pub state: *const c_char,
    pub has_destination: bool,
    /// Whether it chose a state in this step, even the same one again.
    pub decided: bool,
}

/// An action that a bot fired in the last step.
#[repr(C)]
pub struct TropismAction {
    /// The bot.
    pub id: u64,
    pub name: *const c_char,
}

fn convert(intent: Intent, names: &mut Names) -> TropismIntent {
    TropismIntent {
        id: intent.id(),
        velocity: intent.velocity().into(),
        heading: intent.heading().into(),
        facing: intent.facing().into(),
        destination: intent.destination().unwrap_or_default().into(),
        state: names.pointer(intent.state().unwrap_or_default()),
        has_destination: intent.destination().is_some(),
        decided: intent.decided(),
    }
}

pub(crate) fn intent_of(world: &World, id: u64) -> Outcome<Intent<'_>> {
    Ok(world.intent(id).ok_or_else(|| world.entity(id).map_or(Error::UnknownEntity(id), |_| Error::NotABot(id)))?)
}

fn unknown(message: String) -> Failure {
    Failure(TROPISM_ERROR_UNKNOWN_NAME, message)
}

/// Lets every bot sense, decide and act, then moves time on by `dt` seconds.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_step(world: TropismWorld, dt: f32) -> TropismStatus {
    with(world, |it| Ok(it.world.step(dt)?))
}

/// One bot's intent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_intent(world: TropismWorld, id: u64, out: *mut TropismIntent) -> TropismStatus {
    with(world, |it| {
        unsafe { output(out, "out") }?.write(convert(intent_of(&it.world, id)?, &mut it.names));
        Ok(())
    })
}

/// The throttle, as x, and the steering, as y, of a bot that moves by `Drive`. Each is from -1 to 1, and 0 for any other bot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_pedals(world: TropismWorld, id: u64, out: *mut TropismVec2) -> TropismStatus {
    with(world, |it| {
        unsafe { output(out, "out") }?.write(intent_of(&it.world, id)?.pedals().unwrap_or_default().into());
        Ok(())
    })
}

/// Lends every bot's intent, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_intents(
    world: TropismWorld,
    out: *mut *const TropismIntent,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, intents, .. }| unsafe {
        lend(intents, (out, count), |intents| {
            intents.extend(world.intents().map(|intent| convert(intent, names)));
            intents.sort_unstable_by_key(|intent| intent.id);
            Ok(())
        })
    })
}

/// Lends the names of all the states that a bot is in, each before those inside it. Those of its tracks are among them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_states(
    world: TropismWorld,
    id: u64,
    out: *mut *const *const c_char,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, states, .. }| unsafe {
        lend(states, (out, count), |states| {
            states.extend(intent_of(world, id)?.states().map(|state| names.pointer(state)));
            Ok(())
        })
    })
}

/// Lends every action of the last step, in order of id and then as written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_actions(
    world: TropismWorld,
    out: *mut *const TropismAction,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, actions, .. }| unsafe {
        lend(actions, (out, count), |actions| {
            for intent in in_order_of_id(world, |intent| intent.actions().next().is_some()) {
                let id = intent.id();
                actions.extend(intent.actions().map(|action| TropismAction { id, name: names.pointer(action.name()) }));
            }
            Ok(())
        })
    })
}

/// One of the values under the `with` of an action that a bot fired in the last step. A path is lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_action_value(
    world: TropismWorld,
    id: u64,
    action: *const c_char,
    key: *const c_char,
    out: *mut TropismValue,
) -> TropismStatus {
    with(world, |it| {
        let (action, key, out) = unsafe { (text(action, "action")?, text(key, "key")?, output(out, "out")?) };
        let fired = intent_of(&it.world, id)?.actions().find(|fired| fired.name() == action);
        let fired = fired.ok_or_else(|| unknown(format!("bot {id} did not fire `{action}` in the last step")))?;
        let found = fired.payload().find(|(name, _)| *name == key);
        let (_, value) = found.ok_or_else(|| unknown(format!("`{action}` carries nothing called `{key}`")))?;
        out.write(TropismValue::of(value, &mut it.names, &mut it.action_path));
        Ok(())
    })
}

/// What a sense that picks, such as `Nearest` or `Best`, holds. A path is lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_target(
    world: TropismWorld,
    id: u64,
    sense: *const c_char,
    out: *mut TropismValue,
) -> TropismStatus {
    with(world, |it| {
        let (sense, out) = unsafe { (text(sense, "sense")?, output(out, "out")?) };
        let intent = intent_of(&it.world, id)?;
        if !it.world.behaviour(intent.behaviour()).is_some_and(|behaviour| behaviour.targets().any(|it| it == sense)) {
            return Err(unknown(format!("bot {id} has no sense called `{sense}` that picks")));
        }
        out.write(TropismValue::of(intent.target(sense), &mut it.names, &mut it.target_path));
        Ok(())
    })
}

/// Says that the game did not carry out an action of the last step, so it costs no cooldown.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_refuse(world: TropismWorld, id: u64, action: *const c_char) -> TropismStatus {
    with(world, |it| Ok(it.world.refuse(id, unsafe { text(action, "action") }?)?))
}

/// The intents that are wanted. Sorting their ids, and not what is made of them, keeps the library small.
pub(crate) fn in_order_of_id(world: &World, is_wanted: fn(&Intent<'_>) -> bool) -> impl Iterator<Item = Intent<'_>> {
    let mut ids: Vec<u64> = world.intents().filter(is_wanted).map(|intent| intent.id()).collect();
    ids.sort_unstable();
    ids.into_iter().filter_map(|id| world.intent(id))
}
