//! A person drags a box round the bodies that are to take orders.

use glam::Vec2;

use crate::PlayerInput;
use crate::format::Selection;
use crate::game::{Game, Handle};

pub fn select(game: &mut Game, person: Handle, selection: &Selection, input: &PlayerInput, before: Option<[Vec2; 2]>) {
    let aim = input.aim.map(Vec2::from).filter(|aim| aim.is_finite() && input.is_pressed(0));
    game.state.selection_box = aim.map(|aim| [before.map_or(aim, |[start, _]| start), aim]);
    let Some([from, to]) = game.state.selection_box else { return };
    for handle in game.state.bodies.living(&selection.kinds) {
        let body = &game.state.bodies[handle];
        // A click need not be exact.
        let is_inside = body.position.distance(body.position.clamp(from.min(to), from.max(to))) < 1.5 * body.radius;
        let is_selected = is_inside && body.is_friend_of(&game.state.bodies[person]);
        game.state.bodies[handle].set_base(selection.attribute, is_selected.into());
    }
}
