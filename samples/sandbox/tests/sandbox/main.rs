//! The sandbox through its public API: each rule in a tiny arena, then the samples over whole runs.

mod ball;
mod ball_athlete;
mod ball_matches;
mod basics;
mod crowds;
mod effects;
mod games;
mod hashes;
mod levels;
mod limits;
mod mistakes;
mod orders;
mod poking;
mod population;
mod race;
mod reloading;
mod replay;
mod sheepdog;
mod sizes;
mod skirmish;
#[cfg(target_os = "linux")]
mod soak;
mod squad;
mod stealth;
mod support;
mod timed;
mod tuning;
mod walls;
mod zones;
