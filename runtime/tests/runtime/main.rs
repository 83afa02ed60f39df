//! The runtime, through its public API alone.

mod actions;
mod bundles;
mod claims;
mod contracts;
mod determinism;
mod explaining;
mod faults;
mod formulas;
mod inputs;
mod journeys;
mod layers;
mod levels;
mod likeness;
mod limits;
mod manual;
mod memory;
mod mistakes;
mod neighbours;
mod recording;
mod reloading;
mod routes;
mod scalar;
mod senses;
mod states;
mod support;
mod walls;
