//! Routes beside polyanya's, a crowd that chases through a level, and loading large ones.
//!
//! They use generated dungeons, and every Moving AI map in the folder that `MAPS` names.

mod chase;
mod loading;
mod mesh;
mod queries;
mod tiles;

pub use chase::run as chase;
pub use loading::run as loading;
pub use queries::run as routes;

/// Of a bot, in tiles.
const RADIUS: f32 = 0.4;
