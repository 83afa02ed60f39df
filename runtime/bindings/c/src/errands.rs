//! Actions that take time, and orders.

use std::ffi::c_char;

use tropism::Order;

use crate::deciding::in_order_of_id;
use crate::pointers::{lend, many, output, text, texts};
use crate::status::{Outcome, TropismStatus};
use crate::types::TropismValue;
use crate::worlds::{Hosted, TropismWorld, with};

/// One firing of an action that takes time.
#[repr(C)]
pub struct TropismAttempt {
    /// The bot.
    pub id: u64,
    pub action: *const c_char,
    /// Tells it from the bot's other attempts at that action.
    pub number: u32,
}

/// How an order ended.
#[repr(C)]
pub struct TropismOrderReport {
    /// The bot.
    pub id: u64,
    /// As `tropism_order` gave it.
    pub number: u32,
    /// 0 or 1.
    pub has_succeeded: u32,
}

/// Lends the attempts that began in the last step, in order of id. Each is also among its actions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_attempts(
    world: TropismWorld,
    out: *mut *const TropismAttempt,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, attempts, .. }| unsafe {
        lend(attempts, (out, count), |attempts| {
            for intent in in_order_of_id(world, |intent| intent.actions().any(|action| action.attempt().is_some())) {
                let begun = intent.actions().filter_map(|action| Some((action.name(), action.attempt()?)));
                attempts.extend(begun.map(|(action, number)| TropismAttempt {
                    id: intent.id(),
                    action: names.pointer(action),
                    number,
                }));
            }
            Ok(())
        })
    })
}

/// Lends the attempts that bots gave up in the last step, in order of id. Stop these before you begin any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_cancelled(
    world: TropismWorld,
    out: *mut *const TropismAttempt,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, names, cancelled, .. }| unsafe {
        lend(cancelled, (out, count), |cancelled| {
            for intent in in_order_of_id(world, |intent| intent.cancelled().next().is_some()) {
                let id = intent.id();
                cancelled.extend(intent.cancelled().map(|it| TropismAttempt {
                    id,
                    action: names.pointer(it.action),
                    number: it.number,
                }));
            }
            Ok(())
        })
    })
}

/// Reports how an attempt went. One that is already over stays as it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_finish(
    world: TropismWorld,
    id: u64,
    action: *const c_char,
    number: u32,
    has_succeeded: u32,
) -> TropismStatus {
    with(world, |it| {
        Ok(it.world.finish(id, unsafe { text(action, "action") }?, number, has_succeeded != 0).map(drop)?)
    })
}

/// Gives a bot an order, with `count` values by name, and writes its number. Unless it is queued, it replaces all others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_order(
    world: TropismWorld,
    id: u64,
    name: *const c_char,
    keys: *const *const c_char,
    values: *const TropismValue,
    count: usize,
    is_queued: u32,
    number: *mut u32,
) -> TropismStatus {
    with(world, |it| unsafe {
        let (name, number) = (text(name, "name")?, output(number, "number")?);
        let named = texts(keys, count, "keys")?.into_iter().zip(many(values, count, "values")?);
        let values = &named.map(|(key, value)| Ok((key, value.read()?))).collect::<Outcome<Vec<_>>>()?;
        number.write(it.world.order(id, Order { name, values, is_queued: is_queued != 0, ..Order::default() })?);
        Ok(())
    })
}

/// Takes back all of a bot's orders. They get no report.
#[unsafe(no_mangle)]
pub extern "C" fn tropism_clear_orders(world: TropismWorld, id: u64) -> TropismStatus {
    with(world, |it| Ok(it.world.clear_orders(id)?))
}

/// Lends the orders that ended in the last step, in order of id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tropism_order_reports(
    world: TropismWorld,
    out: *mut *const TropismOrderReport,
    count: *mut usize,
) -> TropismStatus {
    with(world, |Hosted { world, reports, .. }| unsafe {
        lend(reports, (out, count), |reports| {
            let ended = in_order_of_id(world, |intent| intent.order_report().is_some())
                .filter_map(|it| Some((it.id(), it.order_report()?)));
            reports.extend(ended.map(|(id, it)| TropismOrderReport {
                id,
                number: it.number,
                has_succeeded: it.has_succeeded.into(),
            }));
            Ok(())
        })
    })
}
