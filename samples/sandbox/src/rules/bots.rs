//! Turns the runtime's intents into movement and acts, and tallies states.

use glam::Vec2;
use tropism::{Crossing, FiredAction, Value};

use super::actions::Act;
use super::driving;
use crate::game::{Cause, Game, Handle};
use crate::{FlashShape, stats};

/// The bot that `person` has taken over still decides, but nothing comes of it.
pub fn follow_intents(game: &mut Game, person: Option<Handle>) -> Vec<Act> {
    let mut acts = Vec::new();
    for (index, kind) in game.setup.kinds.iter().enumerate() {
        let Some(behaviour) = kind.behaviour else { continue };
        for handle in game.state.bodies.handles(index) {
            let speed = kind.moves_by_heading.then(|| game.measure(&kind.speed, handle));
            let body = &mut game.state.bodies[handle];
            let Some(intent) = game.world.intent(body.id) else { continue };
            // The step has already turned the runtime's copy.
            body.reported.facing = intent.facing().into();
            if person == Some(handle) {
                let (id, ignored) = (body.id, intent.actions().map(|action| action.name().to_owned()));
                for action in ignored.collect::<Vec<_>>() {
                    let result = game.world.refuse(id, &action);
                    game.check(result);
                }
                continue;
            }
            let pedals = kind.chassis.as_ref().zip(intent.pedals());
            if pedals.is_none() {
                body.drive = speed.map_or(intent.velocity().into(), |speed| Vec2::from(intent.heading()) * speed);
                body.facing = body.reported.facing;
            }

            let (tally, dt) = (&mut game.state.totals.behaviours[behaviour], 1.0 / f64::from(game.setup.tick_rate));
            tally.seconds_alive += dt;
            intent.states().for_each(|state| stats::add(&mut tally.seconds_in_state, state, dt));
            if let Some(state) = intent.state().filter(|&state| body.state.as_deref() != Some(state)) {
                tally.switches += u64::from(body.state.replace(state.to_owned()).is_some());
            }
            acts.extend(intent.actions().map(|action| act(game, handle, &action)));
            if let Some(Crossing { from, to, .. }) = intent.crossing() {
                let body = &mut game.state.bodies[handle];
                (body.position, body.drive) = (to.into(), Vec2::ZERO);
                game.flash(handle, FlashShape::Line { from, to });
            } else if let Some((chassis, pedals)) = pedals {
                driving::work_pedals(game, handle, chassis, pedals);
            }
        }
    }
    acts
}

fn act(game: &Game, by: Handle, action: &FiredAction) -> Act {
    let vector = |key| if let Value::Vector(vector) = action.get(key) { Some(Vec2::from(vector)) } else { None };
    let target = if let Value::Entity(id) = action.get("target") { game.state.bodies.find(id) } else { None };
    let to_point = vector("target").map(|point| point - game.state.bodies[by].position);
    let direction = vector("direction").or(to_point).and_then(Vec2::try_normalize);
    let values = action.payload().map(|(name, value)| (name.to_owned(), value)).collect();
    let cause = Cause { values, attempt: action.attempt().map(|number| (action.name().to_owned(), number)) };
    Act { by, cause, action: action.name().to_owned(), direction, target, point: vector("target"), is_from_bot: true }
}
