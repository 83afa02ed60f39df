use bevy::prelude::*;

use crate::{Bots, Plane};

/// Draws a bot's steering terms, senses and targets with gizmos.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct ShowReasons {
    /// The length of the strongest term's arrow.
    pub arrow_length: f32,
}

pub(crate) fn draw(
    shown: Query<(Entity, &ShowReasons, &Transform)>,
    bots: Res<Bots>,
    plane: Res<Plane>,
    time: Res<Time<Fixed>>,
    mut gizmos: Gizmos,
) {
    for (entity, show, transform) in &shown {
        let Ok(explanation) = bots.explain(entity.to_bits(), time.timestep().as_secs_f32()) else { continue };
        let height = transform.translation - plane.lift(plane.flatten(transform.translation));
        for line in explanation.debug_lines(show.arrow_length) {
            let [from, to] = [line.from, line.to].map(|point| plane.lift(point.into()) + height);
            gizmos.line(from, to, Srgba::from_u8_array(line.colour));
        }
    }
}
