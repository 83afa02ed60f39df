//! Ways through a level.
//!
//! The shortest way for a round body is made of straight lines that touch a circle round each corner, and of
//! arcs of those circles. Which corners see each other does not depend on the body, so one [`Ground`] serves
//! every radius. A [`Search`] finds a [`Route`] on it, and a bot's [`Journey`] follows that and says when it
//! needs another.

mod changes;
mod chart;
mod ground;
mod horizon;
mod journey;
mod network;
mod route;
mod search;
mod shore;
mod spots;
mod tangent;
mod view;
mod weights;

pub(crate) use changes::Change;
pub(crate) use ground::Ground;
pub(crate) use journey::{Journey, Order};
pub(crate) use route::{Outcome, Route};
pub(crate) use search::{Request, Search};
pub(crate) use weights::Weights;

use glam::Vec2;

use crate::graph::greater;
use crate::space::grain;

/// Counted effort. One is about as long as testing a box.
pub(crate) type Work = u64;

/// Of one look along a line.
const LOOK: Work = 60;

/// A body this many clearances from a point counts as there, as it can get no nearer in the corner of a room.
const TOUCHING: f32 = 1.5;

/// The clearance that is planned with. It is rounded up by at most 1.6%, so that bots of nearly one size share
/// a search, and is never so small that rounding could carry a route through a wall.
fn planned_clearance(clearance: f32, near: Vec2) -> f32 {
    let least = greater(1e-3, 16.0 * grain(near));
    if clearance >= least {
        f32::from_bits((clearance.to_bits() + 0x1_FFFF) & !0x1_FFFF)
    } else {
        f32::from_bits((least.to_bits() + 0x7F_FFFF) & !0x7F_FFFF)
    }
}

/// What a line that just touches the walls at that clearance is sure to keep from them.
fn margin(clearance: f32, near: Vec2) -> f32 {
    greater(clearance * 0.998 - 2.0 * grain(near), clearance * 0.5)
}
