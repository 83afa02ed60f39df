//! Actions are named in behaviours, controls, scripts and effects. A slip in one would silently
//! do nothing, so it gets a warning.

use tropism::Behaviour;
use tropism_text::{Report, Span, closest, did_you_mean, quoted};

use super::{Ball, Deed, Errand, Setup};

/// The actions that an arena mentions, and where.
#[derive(Default)]
pub struct ActionNames {
    /// By controls and scripts.
    pub fired: Vec<(String, Span)>,
    /// By effects.
    pub awaited: Vec<(String, Span)>,
}

impl ActionNames {
    pub fn check(&self, setup: &Setup, behaviours: &[Behaviour], report: &Report) {
        let of_ball = Ball::ACTIONS.into_iter().filter(|_| setup.ball.is_some());
        let awaited: Vec<&str> = self.awaited.iter().map(|(name, _)| name.as_str()).chain(of_ball).collect();
        for (name, span) in self.fired.iter().filter(|(name, _)| !awaited.contains(&name.as_str())).take(16) {
            let hint = match closest(name, awaited.iter().copied()) {
                Some(meant) => did_you_mean(name, [meant]),
                None => format!("add an effect with `on: Action({name:?})`"),
            };
            report.warning(span, format!("no effect answers the action {}", quoted(name)), hint);
        }

        for step in setup.effects.iter().flat_map(|effect| &effect.steps) {
            let Deed::Order(Errand { name, span, numbers, .. }) = &step.deed else { continue };
            let orders: Vec<_> = behaviours.iter().flat_map(|it| it.contract().orders).collect();
            let values = || orders.iter().filter(|it| it.0 == *name).flat_map(|it| &it.1).map(|it| it.0.as_str());
            if orders.iter().all(|it| it.0 != *name) {
                let hint = did_you_mean(name, orders.iter().map(|it| it.0.as_str()));
                report.warning(span, format!("no bot here takes the order {}", quoted(name)), hint);
            } else if let Some((stray, _)) = numbers.iter().find(|(key, _)| values().all(|known| known != key)) {
                report.warning(
                    span,
                    format!("this order has no value called {}", quoted(stray)),
                    did_you_mean(stray, values()),
                );
            }
        }

        // An effect may be waiting for a behaviour that is still to be written, so only a near
        // miss is suspect.
        let fired = self.fired.iter().map(|(name, _)| name.as_str());
        let fired: Vec<&str> = fired.chain(behaviours.iter().flat_map(Behaviour::actions)).collect();
        for (name, span) in self.awaited.iter().filter(|(name, _)| !fired.contains(&name.as_str())).take(16) {
            if let Some(meant) = closest(name, fired.iter().copied()) {
                report.warning(span, format!("nothing fires the action {}", quoted(name)), did_you_mean(name, [meant]));
            }
        }
    }
}
