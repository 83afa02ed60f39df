//! A person at the controls.

use glam::Vec2;
use tropism::Value;

use super::actions::Act;
use super::{driving, selecting};
use crate::PlayerInput;
use crate::format::{AttributeId, Modifier};
use crate::game::{Buff, Cause, Game, Handle};

/// Keeps the same player while it lives, and then takes the oldest of its kind.
pub fn choose(game: &mut Game) {
    let (bodies, current) = (&game.state.bodies, game.state.player);
    game.state.player = game.setup.player.as_ref().and_then(|player| {
        let is_alive = |&id: &u64| bodies.find(id).is_some_and(|handle| handle.kind() == player.kind);
        current.filter(is_alive).or_else(|| bodies.of(player.kind).iter().map(|body| body.id).min())
    });
}

pub fn in_control(game: &Game, input: &PlayerInput) -> Option<Handle> {
    game.state.bodies.find(game.state.player.filter(|_| input.in_control)?)
}

pub fn obey(game: &mut Game, person: Option<Handle>, input: &PlayerInput, acts: &mut Vec<Act>) {
    let before = PlayerInput { buttons: std::mem::replace(&mut game.state.buttons, input.buttons), ..*input };
    let selection_box = game.state.selection_box.take();
    let Some((handle, player)) = person.zip(game.setup.player.as_ref()) else { return stand_idle(game) };
    let speed = game.measure(&game.kind(handle).speed, handle);
    // Lasts through the next tick, so it holds for as long as it is renewed.
    let until = game.state.tick + 1;
    let body = &mut game.state.bodies[handle];
    if body.value(AttributeId::HUMAN).is_some() {
        body.add_buff(Buff {
            name: "human".to_owned(),
            until,
            changes: vec![(AttributeId::HUMAN, Modifier::Set, 1.0)],
        });
    }
    let movement = Some(Vec2::from(input.movement)).filter(|movement| movement.is_finite()).unwrap_or_default();
    let aim = input.aim.and_then(|point| (Vec2::from(point) - body.position).try_normalize());
    if let Some(chassis) = &game.setup.kinds[player.kind].chassis {
        driving::work_pedals(game, handle, chassis, [-movement.y, movement.x].map(|pedal| pedal.clamp(-1.0, 1.0)));
    } else {
        body.drive = movement.clamp_length_max(1.0) * speed;
        body.facing = aim.filter(|_| player.aims).or(movement.try_normalize()).unwrap_or(body.facing);
    }
    player.selection.iter().for_each(|selection| selecting::select(game, handle, selection, input, selection_box));

    for (index, control) in player.controls.iter().enumerate().filter(|(_, control)| !control.action.is_empty()) {
        if input.is_pressed(index) && (control.repeats || !before.is_pressed(index)) {
            // The mouse points; a key goes the way that the player is walking, unless the player is a commander.
            let points = control.key.starts_with("Mouse") || player.selection.is_some();
            let walk = movement.try_normalize();
            let direction = if points { aim.or(walk) } else { walk };
            let point = input.aim.map(Vec2::from).filter(|point| points && point.is_finite());
            let values = Vec::from_iter(point.map(|point| ("target".to_owned(), Value::Vector(point.into()))));
            acts.push(Act {
                direction,
                point,
                cause: Cause { values, attempt: None },
                ..Act::new(handle, &control.action)
            });
        }
    }
}

/// A player with no behaviour or script stops when the person lets go.
fn stand_idle(game: &mut Game) {
    if let Some(handle) = game.state.player.and_then(|id| game.state.bodies.find(id))
        && !game.kind(handle).is_driven()
    {
        game.state.bodies[handle].drive = Vec2::ZERO;
    }
}
