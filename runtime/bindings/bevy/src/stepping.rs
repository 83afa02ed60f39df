//! From the runtime to components, messages and the log.

use bevy::prelude::*;

use crate::{ActionCancelled, ActionFired, Bots, Intent, OrderEnded, Warnings};

/// Long enough for a level to have written what it is going to.
const TICKS_BETWEEN_CHECKS: u64 = 600;

pub(crate) fn step(
    time: Res<Time>,
    mut all: Query<(Entity, &mut Intent)>,
    mut bots: ResMut<Bots>,
    mut fired: MessageWriter<ActionFired>,
    mut cancelled: MessageWriter<ActionCancelled>,
    mut ended: MessageWriter<OrderEnded>,
    mut warnings: ResMut<Warnings>,
) {
    warnings.check(bots.step(time.delta_secs()));
    for (bot, mut intent) in &mut all {
        let Some(decided) = bots.intent(bot.to_bits()) else {
            intent.set_if_neq(Intent::default());
            continue;
        };
        (intent.velocity, intent.heading) = (decided.velocity().into(), decided.heading().into());
        (intent.facing, intent.destination) = (decided.facing().into(), decided.destination().map(Into::into));
        (intent.decided, intent.falls_short) = (decided.decided(), decided.falls_short());
        intent.pedals = decided.pedals();
        intent.crossing = decided.crossing().map(|crossing| (crossing.link.to_owned(), crossing.to.into()));
        if intent.state.as_deref() != decided.state() {
            intent.state = decided.state().map(str::to_owned);
        }
        if intent.states.iter().map(String::as_str).ne(decided.states()) {
            intent.states = decided.states().map(str::to_owned).collect();
        }
        cancelled.write_batch(decided.cancelled().map(|it| ActionCancelled {
            bot,
            name: it.action.to_owned(),
            attempt: it.number,
        }));
        ended.write_batch(decided.order_report().map(|it| OrderEnded {
            bot,
            number: it.number,
            has_succeeded: it.has_succeeded,
        }));
        for action in decided.actions() {
            let payload = action.payload().map(|(key, value)| (key.to_owned(), value)).collect();
            fired.write(ActionFired { bot, name: action.name().to_owned(), payload, attempt: action.attempt() });
        }
    }
}

pub(crate) fn report(bots: Res<Bots>, mut warnings: ResMut<Warnings>) {
    bots.notices().iter().for_each(|notice| warnings.say(notice));
    if cfg!(debug_assertions) && bots.tick().is_multiple_of(TICKS_BETWEEN_CHECKS) {
        bots.check_inputs().into_iter().for_each(|mismatch| warnings.say(mismatch));
    }
}
